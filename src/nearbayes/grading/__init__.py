"""Runs the pytest graders against a confined submission and explains the result."""
