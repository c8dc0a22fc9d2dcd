"""Says which results have changed. Triggers note every write of a row that a result depends on.

A revision is for one assignment and one learner, and an empty name in either stands for all.
"""

from collections.abc import Collection

from nearbayes.store.database import Database

Key = tuple[str, str]
"""An assignment and a learner."""


def latest(database: Database) -> int:
    return int(database.run("SELECT coalesce(max(id), 0) FROM revisions")[0][0])


def of_assignment(database: Database, name: str) -> dict[str, int]:
    """Return the latest revision of each learner's own rows."""
    return dict(database.run("SELECT learner, id FROM revisions WHERE assignment = ?", name))


def unmirrored(database: Database) -> list[Key]:
    """List what has changed since nbgrader's files were last written."""
    return database.run("SELECT assignment, learner FROM revisions WHERE NOT mirrored")


def set_mirrored(database: Database, up_to: int, failed: Collection[Key]) -> None:
    """Note that nbgrader's files show every revision `up_to` this one, but for those `failed`."""
    with database.transaction():
        database.run("UPDATE revisions SET mirrored = 1 WHERE NOT mirrored AND id <= ?", up_to)
        database.run_many(
            "INSERT INTO revisions (assignment, learner) VALUES (?, ?)"
            " ON CONFLICT (assignment, learner) DO UPDATE SET mirrored = 0",
            failed,
        )
