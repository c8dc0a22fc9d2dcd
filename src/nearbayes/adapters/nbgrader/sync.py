"""Opens a class, and brings its record and nbgrader's files into agreement.

Every step can be repeated, so the next command finishes whatever a killed one left.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress

from msgspec.structs import replace
from traitlets.config import Config

from nearbayes.adapters.nbgrader import edits, folders, tables
from nearbayes.adapters.nbgrader.adoption import adopt
from nearbayes.adapters.nbgrader.config import (
    exchange_folder,
    late_plugin,
    load_config,
    update_config,
)
from nearbayes.adapters.nbgrader.edits import Editable, Snapshot
from nearbayes.adapters.nbgrader.quizzes import write_quiz
from nearbayes.adapters.nbgrader.result_rows import write_results
from nearbayes.classroom.folder import ClassFolder, record_timezone
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.learning.results import Result
from nearbayes.locale import tr
from nearbayes.store.database import Database, back_up
from nearbayes.text import UserError

Scope = Mapping[str, Collection[str] | None]
"""Assignments, each with the students to bring up to date, or None for all of them."""

PRIVATE = ("private", "source", "submitted", "autograded", "feedback", "gradebook.db")

OLD_GRADEBOOK = tr(
    "{path} is an old copy, or has been made anew. Restore the latest one. Without it, "
    "`nearbayes class init {root} --rebuild` writes it again from the class's record."
)
OLD_RECORD = tr(
    "{path}, the class's record, is missing or an old copy. Restore the latest one. Without it, "
    "`nearbayes class init {root} --rebuild` takes what nbgrader's files still hold."
)


@contextmanager
def open_class(
    folder: ClassFolder, *assignments: str, students: Collection[str] | None = None
) -> Iterator[Gradebook]:
    """Yield the gradebook with nbgrader's changes taken in, and show ours there afterwards.

    Only the folders and scores of these `assignments` and `students` are brought up to date.
    """
    scope = dict.fromkeys(assignments, students)
    with open_record(folder) as book:
        sync(book, scope)
        changes_before = book.database.changes
        yield book
        if book.database.changes != changes_before:
            sync(book, scope)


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
    with folder.lock():
        update_config(folder)
        database = Database(path, create=not path.exists())
    with database:
        yield Gradebook(folder, database, plugin)


def keep_private(folder: ClassFolder, config: Config) -> None:
    """Close what every account can read, as after unpacking a zip, except to a shared group."""
    allowed = 0o7770 if config.CourseDirectory.get("groupshared") else 0o700
    for path in (folder.root / name for name in PRIVATE):
        if path.suffix != ".db":
            with suppress(FileExistsError):
                path.mkdir(mode=0o700)
        with suppress(OSError):
            if (mode := path.stat().st_mode) & 0o007:
                path.chmod(mode & allowed)


def sync(book: Gradebook, scope: Scope, by: str = edits.BY) -> None:
    """Take in what nbgrader has changed, and then write the results in `scope` to its files.

    The audit trail says that a release's changes were made `by` this person.
    """
    database, folder = book.database, book.folder
    config = load_config(folder)
    outbound = exchange_folder(config, "outbound")
    changes_before = database.changes
    with folder.lock():
        with tables.attached(book), database.transaction():
            old = database.record(Snapshot, "state", key="nbgrader")
            new = edits.snapshot(book, outbound)
            _require_same_age(folder, old or Snapshot(), new)
            scope = {**_take(book, old, new, scope, by), **_changed_quizzes(book, scope)}
            shown = _write_rows(book, scope, config.CourseDirectory.get("course_id", ""))
            new = edits.snapshot(book, outbound)
            if new != old or database.changes != changes_before:
                database.run(f"PRAGMA nb.user_version = {new.serial + 1}")
                database.put("state", key="nbgrader", value=replace(new, serial=new.serial + 1))
        for name, results, notebooks in shown:
            folders.write_folders(book, name, results, notebooks)


def _write_rows(
    book: Gradebook, scope: Scope, course_id: str
) -> list[tuple[str, dict[str, Result], list[str]]]:
    """Write the gradebook's rows. Return the name, results and notebooks of all but quizzes."""
    database, people, with_folders = book.database, book.people(), []
    tables.write_students(database, people)
    for name, students in scope.items():
        if not ((release := book.find_release(name)) and (release.points or release.visible)):
            continue
        if release.bank:
            write_quiz(database, course_id, release)
        if (row := tables.read_assignment(book, name)) and row.notebooks:
            chosen = people if students is None else people.keys() & students
            results = book.results(name, [people[student] for student in chosen])
            write_results(database, row, release, results)
            if not release.bank:
                with_folders.append((name, results, list(row.notebooks.values())))
    return with_folders


def _require_same_age(folder: ClassFolder, old: Snapshot, new: Snapshot) -> None:
    if new.serial < old.serial:
        raise UserError(OLD_GRADEBOOK.format(path=folder.gradebook_path, root=folder.root))
    if new.serial > old.serial:
        raise UserError(OLD_RECORD.format(path=folder.store_path, root=folder.root))


def _take(book: Gradebook, last: Snapshot | None, new: Snapshot, scope: Scope, by: str) -> Scope:
    """Take in every edit, and return the scope with the students whom they concern added."""
    old, wider = last or Snapshot(), dict(scope)
    edits.take_students(book, old, new)
    wider |= dict.fromkeys(edits.take_releases(book, old, new, by, first=not last))
    if not last:
        record_timezone(book.folder)
        if new.assignments:
            back_up(book.folder.gradebook_path, book.folder.private / "gradebook.db.bak")
        for release in book.releases().values():
            adopt(book, release)
    for name, now in new.assignments.items():
        changed = edits.take_marks(book, name, old.assignments.get(name, Editable()), now)
        if changed and (students := wider.get(name, ())) is not None:
            wider[name] = {*students, *changed}
    for name in wider.keys() & new.assignments.keys() - book.quizzes().keys():
        if new.assignments[name].points:
            folders.take_folders(book, name, wider[name])
    return {n: s for n, s in wider.items() if n in new.assignments or n in book.quizzes()}


def _changed_quizzes(book: Gradebook, scope: Scope) -> Scope:
    """Hand in what was left at closing, and return those quizzes: all, if the scope is whole."""
    if not (quizzes := book.quizzes()):
        return {}
    from nearbayes.classroom.papers import hand_in_closed

    closed = hand_in_closed(book)
    whole = all(scope.get(name, ()) is None for name in book.folder.course.names)
    return dict.fromkeys(quizzes if whole else closed)
