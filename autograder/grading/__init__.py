"""From a submission to a result: plan the calls, run them, and judge what came back."""
