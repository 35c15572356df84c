"""Carries out an order in a confined process, step by step, and says how each step ended.

`host` is the grader's side. `guest` is what runs beside the student's code, `forkserver` starts
it quickly, and `isolation` confines it. What a step does is up to a runtime.
"""
