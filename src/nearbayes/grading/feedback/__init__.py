"""Explains a failed task. Nothing here changes a score."""
