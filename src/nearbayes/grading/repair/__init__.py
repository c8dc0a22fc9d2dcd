"""Finds the line of a mistake by trying small edits of the student's own code until it passes.

The solution supplies values only. They are compared outside the student's worker.
"""
