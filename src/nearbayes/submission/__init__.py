"""One student's code: which file is graded, and the statements that it holds."""
