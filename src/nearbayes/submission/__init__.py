"""A .py file, a notebook, a folder or a zip becomes source text."""
