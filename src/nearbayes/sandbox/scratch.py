"""Makes, measures and removes the folders that workers may write in."""

import os
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

from nearbayes.sandbox.protocol import SCRATCH_BYTES, SCRATCH_ENTRIES


class Scratch:
    """A new folder that holds the `given` files, which do not count towards its limits.

    An empty folder is dated back, so that one `stat` shows that nothing has been made in it since.
    A confined worker cannot set that date.
    """

    def __init__(self, parent: str | None, given: Mapping[str, bytes]) -> None:
        self._folder = tempfile.TemporaryDirectory(
            "", "nearbayes-", parent, ignore_cleanup_errors=True
        )
        self.path = self._folder.name
        for name, data in given.items():
            file = Path(self.path, name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data)
        self._given_bytes = sum(map(len, given.values()))
        paths = (accumulate(name.split("/"), "{}/{}".format) for name in given)
        self._given_entries = len({path for with_parents in paths for path in with_parents})
        self._empty_since = None if given else int(time.time()) - 60
        if self._empty_since:
            os.utime(self.path, (self._empty_since, self._empty_since))

    def is_full(self) -> bool:
        try:  # after every call, so without pathlib
            if os.stat(self.path).st_mtime == self._empty_since:  # noqa: PTH116
                return False
        except OSError:
            pass
        size, entries = -self._given_bytes, -self._given_entries
        folders = [self.path]
        while folders:
            try:
                with os.scandir(folders.pop()) as listing:
                    for entry in listing:
                        entries += 1
                        size += entry.stat(follow_symlinks=False).st_size
                        if entries > SCRATCH_ENTRIES or size > SCRATCH_BYTES:
                            return True
                        if entry.is_dir(follow_symlinks=False):
                            folders.append(entry.path)
            except FileNotFoundError:  # removed while we looked
                continue
            except OSError:  # a folder that cannot be measured could hold anything
                return True
        return False

    def remove(self) -> None:
        with suppress(RecursionError):  # folders nested deeper than Python can follow
            self._folder.cleanup()
