"""Errors that are told to the user in a sentence, without a traceback."""


class StaffError(Exception):
    """A wrong command, or a fault in the course's own files. Never the student's doing."""


class UploadError(Exception):
    """What the student handed in cannot be graded. The message names the cause and the fix."""
