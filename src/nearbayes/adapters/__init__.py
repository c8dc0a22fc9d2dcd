"""Connects nearbayes to other grading systems, and is the only package that imports them."""
