"""Auto-graded exercises and self-test quizzes."""
