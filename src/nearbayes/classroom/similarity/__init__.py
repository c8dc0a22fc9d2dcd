"""Finds pairs of submissions that have unusual things in common. It never judges them."""
