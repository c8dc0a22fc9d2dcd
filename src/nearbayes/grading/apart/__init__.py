"""Checks that use the `student` fixture. They run in the grader, apart from the homework."""
