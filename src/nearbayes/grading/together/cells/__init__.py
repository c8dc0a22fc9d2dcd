"""The cells runner, which grades an assignment by running and scoring its notebooks.

`shell`, `capture`, `figures`, `plots` and `stand_in` run inside the worker.
The rest runs in the grader.
"""
