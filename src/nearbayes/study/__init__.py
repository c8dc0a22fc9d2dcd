"""Quizzes, review, lessons and progress."""
