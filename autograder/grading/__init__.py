"""From an upload to a result: plan the calls, have them run, and judge what came back."""
