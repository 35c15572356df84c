"""An autograder for numerical homework.

Data moves one way: course -> bundle; bundle + upload -> calls -> outputs -> result -> report.
Authors of problems import from `autograder.kit`, and programs that grade from `autograder.api`.
"""
