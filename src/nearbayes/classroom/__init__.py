"""A class: its people, releases, attempts and marks. Nothing here imports nbgrader."""
