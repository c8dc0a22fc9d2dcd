"""Runs untrusted Python in a separate, limited process. Knows nothing of grading."""
