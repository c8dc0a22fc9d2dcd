"""A class in an nbgrader course folder.

`folder`, `extra`, `times`, `people` and `gradescope` work without nbgrader. Call
`extra.require_nbgrader()` before importing any other module.
"""
