"""Runs the experiments of a course, and the code that a learner tries out in the site."""
