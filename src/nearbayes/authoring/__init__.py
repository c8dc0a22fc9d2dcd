"""Tools for whoever writes a course: scaffold it, build its stubs, prove it."""
