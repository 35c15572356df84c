"""An autograder for numerical homework.

Data moves one way: course + upload -> sandbox -> grading -> report.
Authors of problems import from `autograder.kit`.
"""
