"""What running a whole notebook leaves: an outcome for each cell, and the files in its folder."""

import os
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from nearbayes.files.walk import MAX_DEPTH
from nearbayes.grading.together.cells.outcome import Outcome


class NotebookRun(Struct, frozen=True):
    """One run of a notebook. As in nbgrader, the next notebook finds its `files`."""

    outcomes: list[Outcome]
    files: dict[str, bytes]


def files_in(folder: Path) -> dict[str, bytes]:
    """Read every regular file that can be read, by its path from the folder."""
    files, folders = {}, [(str(folder), "")]
    for path, above in folders:
        with suppress(OSError), os.scandir(path) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False) and above.count("/") < MAX_DEPTH:
                    folders.append((entry.path, f"{above}{entry.name}/"))
                elif entry.is_file(follow_symlinks=False):
                    with suppress(OSError):
                        files[above + entry.name] = Path(entry).read_bytes()
    return files
