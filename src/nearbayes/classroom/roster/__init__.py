"""Reads the people in a registrar's or an LMS's sheet, and matches work to them."""
