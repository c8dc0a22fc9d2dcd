"""Hands out an assignment, and later its feedback."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from nearbayes.adapters.nbgrader import tables
from nearbayes.adapters.nbgrader.config import HAS_EXCHANGE, exchange_folder, load_config
from nearbayes.adapters.nbgrader.source import source_notebook
from nearbayes.adapters.nbgrader.sync import sync
from nearbayes.classroom import changes
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.grading import Progress
from nearbayes.classroom.lines import moved_lines
from nearbayes.classroom.locating import locate_class
from nearbayes.classroom.sources import digest_of, files_under
from nearbayes.course.handout import fits_a_notebook, starter_files
from nearbayes.files.write import cannot_write, write_file
from nearbayes.locale import tr
from nearbayes.store import attempts
from nearbayes.store.database import back_up
from nearbayes.store.records import Release, now
from nearbayes.text import Text

DIFFERS = tr(
    "{path} differs from what the course gives now, and has been left as it is. To take the "
    "course's version, delete it and release again."
)


class _Written(Struct, frozen=True):
    """A digest of the source notebook as we last wrote it."""

    digest: str


def release(book: Gradebook, name: str, by: str, section: str = "", **rules: Any) -> list[Text]:
    """Release an assignment or change its `rules`, and say what staff should know.

    If that fails, the earlier release stays as it was.
    """
    folder = book.folder
    with folder.lock():
        old = book.find_release(name) or Release(name, {}, visible=False)
        if old.bank:
            from nearbayes.classroom.quizzes import release_quiz

            return release_quiz(book, old.bank, by, section, **rules)
        changes.with_policy(book, old, section, **rules)  # refuse bad rules before any work
        before = book.results(name) if old.points else {}
        warnings = refresh_source(book, name)
        source = digest_of([folder.config_path, *files_under(folder.source(name))])
        with tables.attached(book):
            row = tables.read_assignment(book, name)
        current = old.source == source and old.visible and folder.released(name).is_dir()
        if not (current and row and row.notebooks):
            _publish(book, name)
            # The rules come first, since the sync would show the assignment without them.
            shown = replace(old, visible=True)
            changes.save_release(book, changes.with_policy(book, shown, section, **rules), by)
            sync(book, {}, by)
        with book.database.transaction():
            new = replace(book.find_release(name) or old, source=source, visible=True)
            changes.save_release(book, changes.with_policy(book, new, section, **rules), by)
    return [*warnings, *moved_lines(before, book.results(name) if before else {})]


def refresh_source(book: Gradebook, name: str) -> list[Text]:
    """Write a pytest assignment's source notebook from the course, unless someone has edited it."""
    folder, assignment = book.folder, book.folder.course.assignment(name)
    if assignment.runner == "cells":
        if (source := folder.course.source_folder(name)) != folder.source(name):
            shutil.copytree(source, folder.source(name), dirs_exist_ok=True)
        return []
    files = starter_files(folder.course, assignment, book.settings.language)
    if fits_a_notebook(folder.course, assignment):
        del files[assignment.file]
    for file, data in files.items():
        write_file(folder.source(name) / file, data)
    path, key = folder.source(name) / f"{name}.ipynb", f"source/{name}"
    fresh = source_notebook(folder.course, assignment, book.settings.language)
    written = book.database.records(_Written, "state", key=key)
    if path.exists() and _digest(path.read_bytes()) not in (*written, _digest(fresh)):
        return [] if written == [_digest(fresh)] else [DIFFERS.format(path=path)]
    write_file(path, fresh)
    book.database.put("state", key=key, value=_digest(fresh))
    return []


def return_feedback(
    book: Gradebook, name: str, by: str, progress: Progress = lambda done, total: None
) -> int:
    """Put the feedback where `nbgrader fetch_feedback` finds it, and count the students.

    The lines of their mistakes are searched for first, which is the slow part. An assignment that
    has no closing time closes now.
    """
    from nearbayes.adapters.nbgrader import commands

    if not (is_quiz := book.release(name).bank):
        locate_class(book, name, progress)
    with book.folder.lock():
        sync(book, {name: None})
        policy = book.release(name).policy
        if HAS_EXCHANGE and not is_quiz:
            commands.release_feedback(book.folder, name)
        # Never before work that is already in, even if its clock or time zone ran ahead of ours.
        times = [a.at for a in attempts.select(book.database, assignment=name) if a.at]
        changes.set_policy(book, name, by, returned=policy.returned or max([now(), *times]))
    return sum(bool(r.attempt and not r.waiting) for r in book.results(name).values())


def _publish(book: Gradebook, name: str) -> None:
    """Generate the students' version, and put it into `release/` and the exchange.

    It is tried on a copy of the gradebook first, since nbgrader does not undo a failed run.
    """
    from nearbayes.adapters.nbgrader import commands

    folder, outbound = book.folder, exchange_folder(load_config(book.folder), "outbound")
    try:
        with TemporaryDirectory(dir=folder.private) as scratch:
            trial, staged = Path(scratch, "gradebook.db"), Path(scratch, "release")
            back_up(folder.gradebook_path, trial)
            commands.generate(folder, name, trial, staged)
            folder.released(name).parent.mkdir(exist_ok=True)
            with _put_back_on_failure(folder.released(name), outbound and outbound / name):
                shutil.move(staged / name, folder.released(name))
                if HAS_EXCHANGE:
                    commands.put_in_exchange(folder, name)
                commands.generate(folder, name, folder.gradebook_path, staged)
    except OSError as error:
        raise cannot_write(error.filename or folder.root, error) from None


@contextmanager
def _put_back_on_failure(*folders: Path | None) -> Iterator[None]:
    """Set folders aside while new ones are written in their places."""
    aside = {path: path.with_name(f".{path.name}.old") for path in folders if path}
    done = []
    try:
        for path, old in aside.items():
            if path.exists():
                shutil.rmtree(old, ignore_errors=True)
                path.rename(old)
            done.append(path)
        yield
    except BaseException:
        for path in done:
            shutil.rmtree(path, ignore_errors=True)
            if aside[path].exists():
                aside[path].rename(path)
        raise
    for old in aside.values():
        shutil.rmtree(old, ignore_errors=True)


def _digest(data: bytes) -> _Written:
    return _Written(hashlib.sha256(data).hexdigest())
