"""Writes a file in one step, so that a reader or a crash never finds half of it."""

import os
from contextlib import suppress
from pathlib import Path

from nearbayes.locale import tr
from nearbayes.text import UserError


def cannot_write(path: Path | str, error: OSError) -> UserError:
    message = tr("Cannot write {path}: {cause}.")
    return UserError(message.format(path=path, cause=error.strerror or error))


def write_file(path: Path, data: bytes, *, private: bool = False) -> None:
    """Make `path` hold `data`, or raise a `UserError` and leave it as it was.

    Missing folders are made. Only its owner can read a `private` file. A file that already
    holds `data` keeps its modification time.
    """
    try:
        if not _holds(path, data):
            _replace(path, data, 0o600 if private else 0o666)
        elif private:
            path.chmod(0o600)
    except OSError as error:
        raise cannot_write(path, error) from None


def remove_drafts(folder: Path) -> None:
    """Remove what a kill has left of `write_file`'s work in a folder that nobody is writing to."""
    for draft in folder.glob(f".{'[0-9a-f]' * 16}.part"):
        draft.unlink()


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def _replace(path: Path, data: bytes, mode: int) -> None:
    folder = path.parent
    if not folder.is_dir():
        folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f".{os.urandom(8).hex()}.part"
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
        draft.replace(path)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise
