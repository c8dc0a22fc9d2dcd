"""Keeps a class's secrets from other accounts, except those of a group that shares the course."""

import os
from contextlib import suppress

from traitlets.config import Config

from nearbayes.classroom.folder import ClassFolder

FOLDERS = ("private", "source", "release", "submitted", "autograded", "feedback")


def keep_private(folder: ClassFolder, config: Config) -> None:
    """Close what every account can read, as after unpacking a zip.

    With nbgrader's `groupshared`, the group can read and write these, and what we write later.
    """
    folders = [folder.root / name for name in FOLDERS]
    for path in folders:
        with suppress(OSError):
            path.mkdir(mode=0o700)
    if config.CourseDirectory.get("groupshared"):
        os.umask(os.umask(0o007) & ~0o070)
        for path in (*folders, folder.gradebook_path, *folder.private.glob("*")):
            with suppress(OSError):  # it is another member's
                path.chmod(0o2770 if path.is_dir() else 0o660)
        return
    for path in (*folders, folder.gradebook_path):
        with suppress(OSError):
            if (mode := path.stat().st_mode) & 0o007:
                path.chmod(mode & 0o700)
