"""Lists and runs a course's experiments. Their scripts import `kit`."""
