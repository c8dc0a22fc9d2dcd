"""Keeps a class's secrets from other accounts, except those of a group that shares the course."""

import os
import stat
from contextlib import suppress

from traitlets.config import Config

from nearbayes.adapters.nbgrader.config import exchange_folder
from nearbayes.classroom.folder import ClassFolder

FOLDERS = ("private", "source", "release", "submitted", "autograded", "feedback")


def keep_private(folder: ClassFolder, config: Config) -> None:
    """Close what every account can read, as after unpacking a zip.

    With nbgrader's `groupshared`, the group can read and write these, and what we write later.
    """
    _restore_exchange(folder, config)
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


def _restore_exchange(folder: ClassFolder, config: Config) -> None:
    """Give nbgrader's modes back to an exchange inside the class, if unpacking has lost them."""
    inbound = exchange_folder(config, "inbound") if "root" in config.Exchange else None
    if not (inbound and inbound.is_relative_to(folder.root) and inbound.is_dir()):
        return
    if inbound.stat().st_mode & (stat.S_ISGID | stat.S_IROTH) == stat.S_ISGID:
        return
    course, shared = inbound.parent, 0o2070 if config.CourseDirectory.get("groupshared") else 0
    modes = {course.parent: 0o777, course: 0o755, course / "outbound": 0o755}
    for path, mode in (modes | {course / "feedback": 0o711, inbound: 0o2733}).items():
        with suppress(OSError):
            path.chmod(mode | shared)
