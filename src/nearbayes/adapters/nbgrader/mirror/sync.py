"""Opens a class, takes in what was changed in nbgrader, and mirrors the record to its files.

Every step can be repeated, so the next command finishes whatever a killed one left.
"""

import logging
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from types import MappingProxyType

from msgspec.structs import replace
from traitlets.config import Config

from nearbayes.adapters.nbgrader.config import (
    HAS_EXCHANGE,
    exchange_folder,
    late_plugin,
    load_config,
    update_config,
)
from nearbayes.adapters.nbgrader.mirror import edits, folders, tables
from nearbayes.adapters.nbgrader.mirror.adoption import adopt
from nearbayes.adapters.nbgrader.mirror.edits import Editable, Snapshot
from nearbayes.adapters.nbgrader.mirror.quizzes import write_quiz
from nearbayes.adapters.nbgrader.mirror.result_rows import renew_ids, write_results
from nearbayes.adapters.nbgrader.permissions import keep_private
from nearbayes.classroom.actions import action
from nearbayes.classroom.changes import save_release
from nearbayes.classroom.folder import ClassFolder, record_timezone
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.papers import hand_in_closed
from nearbayes.classroom.quizzes import keep_banks_open
from nearbayes.files.write import cannot_write
from nearbayes.locale import tr
from nearbayes.scoring import Result
from nearbayes.store import revisions
from nearbayes.store.database import Database, back_up
from nearbayes.store.records import Release, now
from nearbayes.text import Text, UserError

SyncScope = Mapping[str, Collection[str] | None]
"""Assignments, each with the students to bring up to date, or None for all of them."""

NOTHING: SyncScope = MappingProxyType({})

PROBLEMS_SHOWN = 5

OLD_GRADEBOOK = tr(
    "{path} is an old copy, or has been made anew. Restore the latest one. Without it, "
    "`nearbayes class init {root} --rebuild` writes it again from the class's record."
)
OLD_RECORD = tr(
    "{path}, the class's record, is missing or an old copy. Restore the latest one. Without it, "
    "`nearbayes class init {root} --rebuild` takes what nbgrader's files still hold."
)
BEHIND = tr("nbgrader's files are out of step with the class's record, which is whole. {cause}")


class _OldRecord(UserError):
    """nbgrader's gradebook has seen changes that the record has lost."""


@contextmanager
def open_class(
    folder: ClassFolder,
    *assignments: str,
    students: Collection[str] | None = None,
    warn: Callable[[Text], None] = lambda text: logging.warning("%s", text.en),
) -> Iterator[Gradebook]:
    """Yield the gradebook with nbgrader's changes taken in, and mirror ours afterwards.

    The folders of these `assignments` and `students` are looked at even if no result has changed.
    """
    with open_record(folder) as book:
        keep_banks_open(book)
        hand_in_closed(book)
        for problem in (problems := try_sync(book, dict.fromkeys(assignments, students))):
            warn(problem)
        revision = revisions.latest(book.database)
        yield book
        for problem in try_sync(book) if revisions.latest(book.database) != revision else ():
            if problem not in problems:
                warn(problem)


@contextmanager
def open_record(folder: ClassFolder) -> Iterator[Gradebook]:
    """Yield the gradebook as it is. A missing seed or record stops it, and is never made anew."""
    folder.settings, folder.seed  # noqa: B018
    config = load_config(folder)
    keep_private(folder, config)
    path, plugin = folder.store_path, late_plugin(config)
    # Version 0.1 made the record only when the class was first served.
    if not path.exists() and (serial := tables.read_serial(folder.gradebook_path)) != 0:
        message = tables.UNUSABLE if serial is None else OLD_RECORD
        missing = folder.gradebook_path if serial is None else path
        raise UserError(message.format(path=missing, root=folder.root))
    with Database(path, create=not path.exists()) as database:
        yield Gradebook(folder, database, plugin)


def try_sync(book: Gradebook, scope: SyncScope = NOTHING, write: bool = True) -> list[Text]:
    """Sync as far as nbgrader's files allow, and say what is left. The next sync tries again."""
    try:
        return sync(book, scope, write=write)
    except (UserError, OSError) as error:
        is_adopted = book.database.run("SELECT 1 FROM state WHERE key = 'nbgrader'")
        if isinstance(error, _OldRecord) or not is_adopted:  # nbgrader has what the record lacks
            raise
        cause = error if isinstance(error, UserError) else cannot_write(book.folder.root, error)
        return [BEHIND.format(cause=cause.text)]


def sync(book: Gradebook, scope: SyncScope = NOTHING, write: bool = True) -> list[Text]:
    """Take in what nbgrader has changed, and then `write` each result that has changed.

    The folders in `scope` are looked at in any case. Returns why any folder is out of step.
    """
    database, folder = book.database, book.folder
    config = load_config(folder)
    outbound = exchange_folder(config, "outbound")
    changes_before, failed = database.changes, dict[revisions.Key, Text]()
    with folder.lock():
        update_config(folder)
        with tables.attached(book):
            old = database.record(Snapshot, "state", key="nbgrader")
            new = edits.snapshot(book, outbound)
            _require_same_age(folder, old or Snapshot(), new)
            if new != old:
                _take_edits(book, old, new)
            scope = _with_changed(book, scope) if write else scope
            for name in scope.keys() & new.assignments.keys() - book.quizzes().keys():
                if new.assignments[name].points:
                    unread = folders.take_folders(book, name, scope[name])
                    failed |= {(name, student): why for student, why in unread.items()}
            revision = revisions.latest(database)
            shown = _write_rows(book, scope, config) if write else []
            if new != old or database.changes != changes_before:
                new = edits.snapshot(book, outbound)
                database.run(f"PRAGMA nb.user_version = {new.serial + 1}")
                database.put("state", key="nbgrader", value=replace(new, serial=new.serial + 1))
        for name, results, notebooks in shown:
            readable = {s: result for s, result in results.items() if (name, s) not in failed}
            unwritten = folders.write_folders(book, name, readable, notebooks)
            failed |= {(name, student): why for student, why in unwritten.items()}
        if write:
            revisions.set_mirrored(database, revision, failed)
            failed |= _update_exchange(book)
    return [BEHIND.format(cause=why) for why in list(failed.values())[:PROBLEMS_SHOWN]]


def out_of_place(database: Database) -> list[Release]:
    """Return the assignments that have opened but are unlisted, or are listed but have not."""
    released = (each for each in database.records(Release, "releases") if each.visible)
    return [each for each in released if not each.bank and each.unlisted == each.is_shown(now())]


def _update_exchange(book: Gradebook) -> dict[revisions.Key, Text]:
    """Put in or take out what is out of place, and say why any of it stays so."""
    failed = {}
    for release in out_of_place(book.database):
        from nearbayes.adapters.nbgrader import commands

        move = commands.put_in_exchange if release.unlisted else commands.take_from_exchange
        try:
            if HAS_EXCHANGE:
                move(book.folder, release.name)
        except UserError as error:
            failed[release.name, ""] = error.text
            continue
        with book.database.transaction():
            latest = book.find_release(release.name) or release
            save_release(book, replace(latest, unlisted=not release.unlisted), folders.BY)
        sync(book, write=False)  # so that the next change in the exchange is seen as an edit
    return failed


def _with_changed(book: Gradebook, scope: SyncScope) -> SyncScope:
    """Return the scope with every result that has changed since it was last mirrored."""
    releases = book.release_names()
    wanted = {name: {""} if scope[name] is None else set(scope[name] or ()) for name in scope}
    for changed, student in revisions.unmirrored(book.database):
        for name in releases & {changed} if changed else releases:
            wanted.setdefault(name, set()).add(student)
    return {name: None if "" in students else students for name, students in wanted.items()}


def _write_rows(
    book: Gradebook, scope: SyncScope, config: Config
) -> list[tuple[str, dict[str, Result], list[str]]]:
    """Write the gradebook's rows. Return the name, results and notebooks of all but quizzes."""
    database, people, with_folders = book.database, book.people(), []
    tables.write_students(database, people)
    released = book.release_names()
    for name, students in scope.items():
        if name not in released:
            continue
        release = book.release(name)
        if release.bank:
            write_quiz(database, config.CourseDirectory.get("course_id", ""), release)
        if (row := tables.read_assignment(book, name)) and row.notebooks:
            chosen = people if students is None else people.keys() & students
            results = book.results(name, [people[student] for student in chosen])
            write_results(database, row, release, results)
            if not release.bank:
                renew_ids(database, row, folders.outdated(book, name, results))
                with_folders.append((name, results, list(row.notebooks.values())))
    return with_folders


def _require_same_age(folder: ClassFolder, old: Snapshot, new: Snapshot) -> None:
    if new.serial < old.serial:
        raise UserError(OLD_GRADEBOOK.format(path=folder.gradebook_path, root=folder.root))
    if new.serial > old.serial:
        raise _OldRecord(OLD_RECORD.format(path=folder.store_path, root=folder.root))


def _take_edits(book: Gradebook, last: Snapshot | None, new: Snapshot) -> None:
    old = last or Snapshot()
    edits.take_students(book, old, new)
    if not last:
        record_timezone(book.folder)
        if new.assignments:
            back_up(book.folder.gradebook_path, book.folder.private / "gradebook.db.bak")
    for name in old.assignments.keys() - new.assignments.keys():
        if release := book.find_release(name):
            save_release(book, replace(release, visible=False), folders.BY)
    for name, after in new.assignments.items():
        if after != (before := old.assignments.get(name)):
            with action(book, folders.BY, name):
                edits.take_release(book, name, before or Editable(), after, first=not last)
                if not last and name in book.releases():
                    adopt(book, book.release(name))
                edits.take_marks(book, name, before or Editable(), after)
