"""Finds each student's files in a folder, a zip or an LMS's download."""
