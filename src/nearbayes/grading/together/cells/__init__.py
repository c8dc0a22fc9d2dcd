"""The cells runner, which grades an assignment by running and scoring its notebooks.

`shell`, `capture`, `comparisons`, `figures` and `plots` run inside the worker.
The rest runs in the grader.
"""
