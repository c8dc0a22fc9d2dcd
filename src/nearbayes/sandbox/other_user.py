"""Runs each worker under a user id of its own, in a throwaway container that lacks Landlock.

This needs root, and it protects only files that other users may not read or change.
"""

import os
import stat
import sys
from pathlib import Path
from types import ModuleType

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
    for prefix in {Path(sys.base_prefix), Path(sys.prefix)}:
        if not all(parent.stat().st_mode & stat.S_IXOTH for parent in prefix.resolve().parents):
            _import_through_descriptor(prefix)
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)
    # If this user could not import libraries, right homework would lose marks. Better to stop.
    for package in ("collections", "numpy"):
        next(Path(sys.modules[package].__path__[0]).iterdir())


def _import_through_descriptor(prefix: Path) -> None:
    """Keep a Python that lies in a private folder, such as /root, within reach of imports."""
    alias = f"/proc/self/fd/{os.open(prefix, os.O_PATH)}"
    packages = (vars(m).get("__path__") for m in sys.modules.values() if isinstance(m, ModuleType))
    for paths in (sys.path, *packages):
        if isinstance(paths, list):
            paths[:] = [
                alias + path.removeprefix(str(prefix)) if path.startswith(f"{prefix}/") else path
                for path in paths
            ]
