"""How SQLite names a file, and how it says that one is damaged."""

import re
import sqlite3
from pathlib import PurePath

DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
"""The errors by which SQLite says that a file is damaged, or lacks the expected tables."""


def sqlite_uri(path: PurePath, mode: str = "rw") -> str:
    """Return an absolute path's URI. SQLite refuses a host, so that goes into the path."""
    return f"{re.sub('^file://(?!/)', 'file:////', path.as_uri())}?mode={mode}"
