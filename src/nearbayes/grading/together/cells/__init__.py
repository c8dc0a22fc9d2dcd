"""The cells runner, which grades an ordinary nbgrader assignment by running its notebooks.

`shell`, `capture`, `comparisons`, `figures` and `plots` run inside the worker.
The rest runs in the grader.
"""
