"""Tools for whoever writes a course: start an assignment, build its stub and verify it."""
