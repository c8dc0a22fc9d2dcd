"""Question banks: reading, drawing, marking and scheduling. Nothing here prints or saves."""
