"""What a learner studies with: lessons, quizzes, labs and their own progress."""
