"""Writes grades as a table of our own, or into an LMS's sheet."""
