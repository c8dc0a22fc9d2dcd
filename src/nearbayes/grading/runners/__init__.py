"""Runs the tests of an assignment against one submission."""
