"""The code that shares a process with the student's. It knows nothing of the course's answers."""
