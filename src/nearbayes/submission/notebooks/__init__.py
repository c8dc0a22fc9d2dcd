"""Reads a student's notebooks against the source notebooks, without running them."""
