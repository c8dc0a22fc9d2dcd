"""The helpers that a course imports in its lab scripts."""
