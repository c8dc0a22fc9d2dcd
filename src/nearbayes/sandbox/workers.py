"""Starts workers. This imports no NumPy, so the fork server can start while the owner does that."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from nearbayes.sandbox.processes import ForkServer, Spawned, can_fork
from nearbayes.sandbox.protocol import Setup, Start
from nearbayes.sandbox.scratch import Scratch

if TYPE_CHECKING:
    from nearbayes.sandbox.client import Worker


class Sandbox:
    """A source of workers that have the `preload` modules imported already.

    Confined workers can read Python and its packages and nothing else. `hidden` names files that
    must stay unreadable even if they lie among those.
    """

    def __init__(
        self,
        preload: Iterable[str] = (),
        *,
        confined: bool = True,
        hidden: Iterable[Path] = (),
        landlock_abi: int | None = None,
    ) -> None:
        secrets = tuple(str(path.resolve()) for path in hidden)
        self._scratch = Scratch(None)
        self._setup = Setup(tuple(preload), confined, secrets, self._scratch.path, landlock_abi)
        self._fork_server = ForkServer(self._setup) if can_fork() else None

    def folder(self) -> Scratch:
        """Make a folder that one worker after another can use. It goes with the sandbox."""
        return Scratch(self._scratch.path)

    def worker(
        self,
        *,
        megabytes: int = 1024,
        files: Mapping[str, bytes] | None = None,
        folder: Scratch | None = None,
        **options: Any,
    ) -> "Worker":
        """Start a worker in a new folder, or in this one. The other `options` are those of `Start`.

        The folder holds only the `files`, if any are given. Their paths must be safe and relative.
        """
        from nearbayes.sandbox.client import Worker

        scratch = folder or self.folder()
        if files is not None:
            scratch.lay(files)
        start = Start(scratch.path, megabytes, **options)
        process = (
            self._fork_server.fork(start) if self._fork_server else Spawned(self._setup, start)
        )
        return Worker(process, scratch, megabytes, owns=not folder)

    def close(self) -> None:
        if self._fork_server:
            self._fork_server.close()
        self._scratch.remove()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
