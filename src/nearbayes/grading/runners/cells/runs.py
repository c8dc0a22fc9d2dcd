"""What running a whole notebook leaves: an outcome for each cell, and the files in its folder."""

from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from nearbayes.files.walk import listed
from nearbayes.grading.runners.cells.outcome import Outcome


class NotebookRun(Struct, frozen=True):
    """One run of a notebook. As in nbgrader, the next notebook finds its `files`."""

    outcomes: list[Outcome]
    files: dict[str, bytes]


def files_in(folder: Path) -> dict[str, bytes]:
    files = {}
    with listed(folder) as entries:
        for entry in entries:
            if entry.open:
                with suppress(OSError), entry.open() as file:  # homework can make it unreadable
                    files[entry.name] = file.read()
    return files
