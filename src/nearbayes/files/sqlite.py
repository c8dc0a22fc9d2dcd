"""Names a file for SQLite."""

import re
from pathlib import PurePath


def sqlite_uri(path: PurePath, mode: str = "rw") -> str:
    """Return an absolute path's URI. SQLite refuses a host, so that goes into the path."""
    return f"{re.sub('^file://(?!/)', 'file:////', path.as_uri())}?mode={mode}"
