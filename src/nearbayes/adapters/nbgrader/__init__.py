"""Keeps an nbgrader course folder in step with the class's record.

Only `commands` and `plugin` import nbgrader, which takes seconds. The rest read and write its
database and folders directly.
"""
