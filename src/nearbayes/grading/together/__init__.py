"""Tests that run in the confined worker, together with the homework, under their own framework."""
