"""Each runtime finds a problem's code in an upload, and makes its calls in the sandbox.

`seam` says what one has to offer. A runtime knows no rubric and no answer.
"""
