"""Makes, fills, measures and removes the folders that workers may write in."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import accumulate, count
from pathlib import Path
from time import monotonic, thread_time

from nearbayes.sandbox.protocol import SCRATCH_BYTES, SCRATCH_ENTRIES

# Between quick requests, measuring a folder of many files takes at most a twentieth of the time.
_PAUSE_MULTIPLE, _LEAST_PAUSE = 20, 0.005


class Scratch:
    """A new folder. The files that are laid in it do not count towards its limits.

    Each of those gets a date of its own, long ago. A confined worker cannot set a date, so a file
    that still has its own is unchanged, and need not be written again for the next worker.
    """

    def __init__(self, parent: str | None) -> None:
        self._folder = tempfile.TemporaryDirectory(
            "", "nearbayes-", parent, ignore_cleanup_errors=True
        )
        self.path = self._folder.name
        self._laid: dict[str, tuple[bytes, int]] = {}
        self._folders: set[str] = set()
        self._dates, self._owner = count(10**9), Path(self.path).stat().st_uid
        self._given_bytes, self._next_measure = 0, 0.0

    def lay(self, files: Mapping[str, bytes]) -> None:
        """Make the folder hold these files and nothing else. No worker may be using it."""
        above = (accumulate(name.split("/")[:-1], "{}/{}".format) for name in files if "/" in name)
        self._folders = {folder for folders in above for folder in folders}
        try:
            self._laid = dict(self._unchanged(files))
        except (OSError, RecursionError):  # such as a folder that cannot be listed
            self.remove()
            Path(self.path).mkdir(0o700)
            self._laid = {}
        for folder in sorted(self._folders):
            Path(self.path, folder).mkdir(exist_ok=True)
        for name in files.keys() - self._laid.keys():
            file, date = Path(self.path, name), next(self._dates)
            file.write_bytes(files[name])
            os.utime(file, (date, date))
            self._laid[name] = files[name], date
        self._given_bytes, self._next_measure = sum(map(len, files.values())), 0.0

    def has_filled(self) -> bool:
        """Say whether it is full after a request, unless it was measured so only a moment ago."""
        if monotonic() < self._next_measure:
            return False
        started, is_full = thread_time(), self.is_full()
        pause = max(_PAUSE_MULTIPLE * (thread_time() - started), _LEAST_PAUSE)
        self._next_measure = 0 if is_full else monotonic() + pause
        return is_full

    def is_full(self) -> bool:
        size, entries = -self._given_bytes, -len(self._laid) - len(self._folders)
        try:
            for _, status, _ in self._entries():
                size, entries = size + status.st_size, entries + 1
                if entries > SCRATCH_ENTRIES or size > SCRATCH_BYTES:
                    return True
        except OSError:  # a folder that cannot be measured could hold anything
            return True
        return False

    def remove(self) -> None:
        with suppress(RecursionError):  # folders nested deeper than Python can follow
            self._folder.cleanup()

    def _unchanged(self, files: Mapping[str, bytes]) -> Iterator[tuple[str, tuple[bytes, int]]]:
        """Yield those of the files that are there already, and delete everything else."""
        if Path(self.path).stat().st_uid != self._owner:
            raise PermissionError  # a worker had it as another user, who can set dates
        for name, status, is_folder in reversed(list(self._entries())):
            if is_folder and name in self._folders and status.st_mode & 0o700 == 0o700:
                continue
            if name in files and self._laid.get(name) == (files[name], status.st_mtime):
                yield name, self._laid[name]
            else:
                (os.rmdir if is_folder else os.unlink)(f"{self.path}/{name}")

    def _entries(self) -> Iterator[tuple[str, os.stat_result, bool]]:
        """Yield each entry's path and status, and whether it is a folder. No link is followed."""
        folders = [""]
        for folder in folders:
            with suppress(FileNotFoundError), os.scandir(f"{self.path}/{folder}") as listing:
                for entry in listing:
                    if is_folder := entry.is_dir(follow_symlinks=False):
                        folders.append(f"{folder}{entry.name}/")
                    yield folder + entry.name, entry.stat(follow_symlinks=False), is_folder
