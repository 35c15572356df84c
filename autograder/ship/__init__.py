"""What leaves the course's repository: the stubs, the students' handout and the Gradescope zip."""
