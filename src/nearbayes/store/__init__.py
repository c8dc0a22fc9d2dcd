"""All of our SQL: one SQLite file for a learner, or one for a whole class."""
