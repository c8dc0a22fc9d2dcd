"""The pages of a student, or of someone who learns alone."""
