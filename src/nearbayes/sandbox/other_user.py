"""Runs each worker under a user id of its own, in a throwaway container that lacks Landlock.

This needs root, and it protects only files that other users may not read or change.
"""

import os
import sysconfig
from pathlib import Path

SWITCH = "NEARBAYES_WORKERS_AS_OTHER_USERS"
"""The environment variable that turns this on for unconfined workers."""

_USER_IDS = range(20_000, 60_000)
_PROCESSES = 64


def leave_root(scratch: str) -> None:
    """If `SWITCH` is set, give this process and its folder to a user that has nothing else."""
    if not os.environ.get(SWITCH):
        return
    import resource

    user = _USER_IDS[os.getpid() % len(_USER_IDS)]
    folder = Path(scratch)
    folder.parent.chmod(0o711)
    folder.chmod(0o700)
    for path in (folder, *folder.rglob("*")):
        os.lchown(path, user, user)
    resource.setrlimit(resource.RLIMIT_NPROC, (_PROCESSES, _PROCESSES))
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)
    # If this user could not import libraries, right homework would lose marks. Better to stop.
    for libraries in ("stdlib", "purelib"):
        next(Path(sysconfig.get_path(libraries)).iterdir())
