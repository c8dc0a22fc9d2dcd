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

from nearbayes.adapters.nbgrader.config import HAS_EXCHANGE, exchange_folder, load_config
from nearbayes.adapters.nbgrader.mirror import tables
from nearbayes.adapters.nbgrader.mirror.sync import sync
from nearbayes.adapters.nbgrader.source import source_notebook
from nearbayes.classroom import changes
from nearbayes.classroom.actions import action
from nearbayes.classroom.actions.rules import set_rules, with_rules
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.grading import OnProgress
from nearbayes.classroom.lines import closing_lines, policy_lines, unfinished_lines
from nearbayes.classroom.locating import locate_class
from nearbayes.classroom.quizzes import READY, release_quiz
from nearbayes.classroom.sources import digest_of, paths_under
from nearbayes.course.handout import fits_a_notebook, starter_files
from nearbayes.course.notebooks.config import config_files
from nearbayes.files.write import cannot_write, write_file
from nearbayes.locale import tr
from nearbayes.scoring.policy import feedback_shown
from nearbayes.store import revisions
from nearbayes.store.database import back_up
from nearbayes.store.records import Release, now
from nearbayes.text import Text, UserError, command

DIFFERS = tr(
    "{path} differs from what the course gives now, and has been left as it is. To take the "
    "course's version, delete it and release again."
)
RETURNED = tr("Feedback returned: {count}. Students fetch it from nbgrader's exchange.")
WITHHELD = tr("Withheld from {count}, for whom it has not closed yet. Return it again when it has.")


class _Written(Struct, frozen=True):
    """A digest of the source notebook as we last wrote it."""

    digest: str


def release(
    book: Gradebook, name: str, by: str, section: str = "", bank: str = "", **rules: Any
) -> list[Text]:
    """Publish an assignment, or a `bank` as a quiz, or change the `rules` of one that is out.

    Changing rules publishes nothing. If publishing fails, the earlier release stays as it was.
    """
    folder, old = book.folder, book.find_release(name) or Release(name, {}, visible=False)
    if old.visible and rules:
        return set_rules(book, name, by, section, **rules)
    if bank := bank or old.bank:
        return release_quiz(book, bank, by, section, **rules)
    with folder.lock():
        with_rules(book, old, section, **rules)  # refuse bad rules before any work
        sync(book)  # publishing needs nbgrader's gradebook
        old = book.find_release(name) or old
        is_open = with_rules(book, old, section, **rules).policy.has_opened(now())
        warnings = refresh_source(book, name)
        source = digest_of([*config_files(folder.root), *paths_under(folder.source(name))])
        with tables.attached(book):
            row = tables.read_assignment(book, name)
        current = old.source == source and old.visible and folder.released(name).is_dir()
        if not (current and row and row.notebooks):
            _publish(book, name, is_open)
            old = replace(old, unlisted=not is_open)
        with tables.attached(book), action(book, by, name) as moves:
            new = replace(book.find_release(name) or old, source=source, visible=True)
            new = replace(new, unlisted=old.unlisted)
            if row := tables.read_assignment(book, name):
                new = replace(new, points=row.points, manual=row.manual)
            changes.save_release(book, new := with_rules(book, new, section, **rules), by)
    done = (tr("Released {name}. Students can see it now.") if is_open else READY).format(name=name)
    return [done, *policy_lines(book, new.policy), *warnings, *moves]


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
    book: Gradebook, name: str, by: str, progress: OnProgress = lambda done, total: None
) -> list[Text]:
    """Close an assignment that has no closing time, and put its feedback into the exchange.

    The lines of the mistakes are searched for first, which is the slow part. A student gets their
    feedback there only if the site shows it to them.
    """
    from nearbayes.adapters.nbgrader import commands

    if not book.release(name).policy.has_opened(now()):
        raise UserError(tr("{name} has not opened yet.").format(name=name))
    if not (is_quiz := book.release(name).bank):
        sync(book)  # without nbgrader's gradebook nothing can be returned, so nothing is closed
        locate_class(book, name, progress)
    with action(book, by, name) as moves:
        release, at = book.release(name), now()
        # Never before work that is already in, even if its clock or time zone ran ahead of ours.
        times = [a.at for result in book.results(name).values() for a in result.attempts if a.at]
        policy = replace(release.policy, closes=release.policy.closes or max([at, *times]))
        release = replace(release, policy=policy, returned=release.returned or at)
        changes.save_release(book, release, by)
    results = book.results(name).values()
    lines = [*unfinished_lines(name, (r.status for r in results)), *closing_lines(book, policy)]
    if is_quiz:
        return [tr("The answers are shown once the quiz has closed for everyone."), *lines, *moves]
    graded = [result for result in results if result.attempt and not result.waiting]
    students = [r.student for r in graded if feedback_shown(r.policy, now()) == "full"]
    with book.folder.lock():
        sync(book, {name: None})
        behind = set(revisions.unmirrored(book.database))
        if HAS_EXCHANGE:
            ready = (student for student in students if (name, student) not in behind)
            commands.release_feedback(book.folder, name, ready)
    if withheld := len(graded) - len(students):
        lines.append(WITHHELD.format(count=withheld))
    count = sum((name, student) not in behind for student in students)
    how = command(f"nbgrader fetch_feedback {name}")
    return [RETURNED.format(count=count), how, *lines, *moves]


def _publish(book: Gradebook, name: str, is_open: bool) -> None:
    """Generate the students' version into `release/` and, if it is open, the exchange.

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
                if HAS_EXCHANGE and is_open:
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
