"""Runs the experiments in a course's `labs/` folder."""
