"""Shows the record in nbgrader's gradebook and folders, and takes in what was edited there."""
