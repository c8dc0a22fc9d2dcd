"""The numbered steps that make the tables, from an empty file to the present format.

Times are ISO 8601 in UTC. `learner` is a user's id, or empty for whoever owns the file. A
`value` column holds one record of `store.records` as JSON. A step imports nothing of ours, so that
no later change can alter what it does. Never change a step that has been released: add another.
"""

from nearbayes.store.migrations import format_1, format_2, format_3, format_4

APPLICATION_ID = 0x4E424159  # "NBAY"

MIGRATIONS = (format_1.migrate, format_2.migrate, format_3.migrate, format_4.migrate)
