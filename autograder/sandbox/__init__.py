"""Runs calls into student code, in a confined process, and says how each ended.

`host` is the grader's side. `guest` is what runs beside the student's code, `forkserver` starts
it quickly, and `isolation` confines it.
"""
