"""Finds each student's work in a plain folder, and reads it."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from msgspec import Struct

from nearbayes.course import Assignment, Course
from nearbayes.course.layout import is_tooling
from nearbayes.files.walk import Entry, file_entry, is_hidden, listed, readable_name
from nearbayes.locale import tr
from nearbayes.submission.pick import defined_tasks, is_named_for, read_files
from nearbayes.submission.reader import (
    SUFFIXES,
    WRONG_TYPE,
    Submission,
    parse_submission,
    source_suffix,
)
from nearbayes.text import COMMA, Text, UserError
from nearbayes.uploads.archive import Contents, may_be_work, read_entries
from nearbayes.uploads.beside import read_with_neighbours

# Loose files of these kinds are somebody's homework, who must be told that it cannot be graded.
_DOCUMENTS = (".doc", ".docx", ".odt", ".pages", ".pdf", ".rtf", ".zip", ".rar", ".7z")


class Upload(Struct, frozen=True):
    """One student's file or folder. With `modules`, a file brings those that it imports."""

    student: str
    path: Path
    notes: tuple[Text, ...] = ()
    modules: bool = False


def find_uploads(path: Path, assignment: Assignment) -> list[Upload]:
    """List the work in `path`: one file, or a folder with one subfolder or file per student."""
    _require(path)
    if _is_package(path, assignment):
        return [Upload(readable_name(path.resolve().parent.name), path.resolve())]
    if not path.is_dir():
        if top := _folder_around(path, assignment):
            return [Upload(readable_name(top.name), top)]
        # `alice/knn.py` lies in Alice's own folder, but `alice.py` lies among her classmates.
        own = file_owner(path.name) in (assignment.name, PurePosixPath(assignment.file).stem)
        student = readable_name(path.absolute().parent.name if own else file_owner(path.name))
        return [Upload(student, path.resolve(), modules=own)]
    tops = {readable_name(top.name): top for top in path.iterdir() if not is_hidden(top.name)}
    folders = {name for name, top in tops.items() if top.is_dir()}
    owners = student_ids(folders, tops.keys() - folders)
    if not any(_holds_work(tops[name]) for name in owners):
        raise UserError(
            tr(
                "{path} holds no submissions. Give each student a subfolder with {name}.py or "
                "{name}.ipynb in it, or one such file named after them."
            ).format(path=path, name=assignment.file.removesuffix(".py"))
        )
    has_own = any(_is_own(name, assignment) for name in tops.keys() - folders)
    if has_own or _has_modules(path, assignment):
        with listed(path) as entries:
            if is_one_submission(entries, assignment):
                return [Upload(readable_name(path.resolve().name), path)]
    return sorted((Upload(owners[name], tops[name]) for name in owners), key=lambda u: u.student)


def is_one_submission(entries: list[Entry], assignment: Assignment) -> bool:
    """Whether these files are one student's, and not a class's.

    One student has the assignment's files where the solution has them, and beside them only
    modules, tests, data and other versions whose names begin alike. Any further answer or zip is a
    classmate's.
    """
    package = f"{assignment.file.removesuffix('.py')}/"
    has_package = any(entry.name == f"{package}__init__.py" for entry in entries)

    def is_anothers(entry: Entry) -> bool:
        name = entry.name
        if _is_own(name, assignment) or name in assignment.test_files or not may_be_work(entry):
            return False
        if is_tooling(name) or (has_package and name.startswith(package)):
            return False
        if not entry.parts[1:] and name.casefold().startswith(assignment.name.casefold()):
            return False
        if entry.is_zip or assignment.runner == "cells":
            return source_suffix(name) != ".py"
        if name.endswith(f"/{assignment.file}"):  # a script defines no task
            return True
        return defined_tasks(parse_submission("", name, _read(entry), assignment), assignment) > 0

    has_own = has_package or any(_is_own(entry.name, assignment) for entry in entries)
    return has_own and not any(map(is_anothers, entries))


def _is_own(path: str, assignment: Assignment) -> bool:
    """Whether a module has this path, or it is at the top and named as the assignment's file is."""
    notebooks = (task.partition("/")[0] for task in assignment.task_names if "/" in task)
    stems = (assignment.name, PurePosixPath(assignment.file).stem, *notebooks)
    is_named = source_suffix(path) and file_owner(path).casefold() in map(str.casefold, stems)
    return path in assignment.modules or bool(is_named and "/" not in path)


def _has_modules(folder: Path, assignment: Assignment) -> bool:
    """Whether it has a module of a solution that is a folder, or a package for the main one."""
    package = f"{assignment.file.removesuffix('.py')}/__init__.py"
    return any((folder / path).is_file() for path in (*assignment.modules, package))


def _is_package(path: Path, assignment: Assignment) -> bool:
    """Whether this folder is a package that takes the place of the main module."""
    return (path / "__init__.py").is_file() and f"{path.resolve().name}.py" == assignment.file


def _folder_around(file: Path, assignment: Assignment) -> Path | None:
    """Return the student's folder, if the file is a module that is not the whole homework."""
    if len(assignment.modules) > 1 or "/" in assignment.file:
        for module in assignment.modules:
            if file.resolve().as_posix().endswith(f"/{module}"):
                return file.resolve().parents[module.count("/")]
    return None


def student_ids(folders: Collection[str], files: Collection[str]) -> dict[str, str]:
    """Say whose each folder and loose file is, at the top of a class's folder or zip.

    Files that are nobody's homework are left out. No two share an id: where stems clash, the
    files keep their whole names.
    """
    sources = [name for name in files if source_suffix(name)]
    with_work = {*folders, *map(file_owner, sources)}
    documents = (*_DOCUMENTS, ".txt", ".html") if sources else _DOCUMENTS
    others = [
        name
        for name in files
        if name.lower().endswith(documents) and not source_suffix(name)
        if name.lower().endswith(".zip") or file_owner(name) not in with_work
    ]
    loose = {n: file_owner(n) for n in (*sources, *others) if not n.lower().startswith("readme.")}
    counts = Counter([*loose.values(), *folders])
    unique = {name: owner if counts[owner] == 1 else name for name, owner in loose.items()}
    return {name: name for name in folders} | unique


def file_owner(name: str) -> str:
    """Return a file's name without its suffix: `alice.py` and `alice.py.txt` are Alice's."""
    return re.sub(r"(?i)\.(py|ipynb)$", "", PurePosixPath(name).stem)


def upload_files(upload: Upload, assignment: Assignment) -> Contents:
    if upload.path.is_dir():
        above = [upload.path.name] if _is_package(upload.path, assignment) else []
        with listed(upload.path) as entries:
            return read_entries((e.at(*above, *e.parts) for e in entries), assignment)
    if upload.modules:
        return read_with_neighbours(upload.path, assignment, data_files=False)
    return read_entries([file_entry(upload.path)], assignment)


def read_upload(upload: Upload, assignment: Assignment) -> Submission:
    contents = upload_files(upload, assignment)
    files, name = contents.by_path, readable_name(upload.path.name)
    if not files and contents.notes and not upload.path.is_dir() and source_suffix(name):
        return Submission(upload.student, name, notes=upload.notes, problem=contents.notes[0])
    graded = name if name in files and not upload.path.is_dir() else None
    return read_files(upload.student, files, assignment, (*upload.notes, *contents.notes), graded)


def files_of_learner(path: Path, assignment: Assignment) -> dict[str, bytes]:
    """Read a learner's own file, with the modules that it imports and the data that it names."""
    contents = read_with_neighbours(path.resolve(), assignment, data_files=True)
    files = contents.by_path
    if (name := readable_name(path.resolve().name)) not in files:
        raise UserError(contents.notes[0] if contents.notes else WRONG_TYPE.format(file=path))
    return {path.name: files.pop(name), **files}


def find_work(path: Path, course: Course) -> dict[Path, Assignment]:
    """List a learner's files and folders that `path` stands for, in teaching order.

    It is one of them, a place inside one, the folder that holds them, or an assignment's name.
    """
    for folder in (path.resolve(), *path.resolve().parents):
        if path.exists() and (found := _named_folder(folder, course)):
            return found
    if path.is_file():
        assignment = guess_assignment(path, course)
        return {_folder_around(path, assignment) or path: assignment}
    found, folder = {}, path if path.is_dir() else path.parent
    for name in course.names if path.is_dir() else {path.name}.intersection(course.names):
        files = (folder / f"{name}{suffix}" for suffix in SUFFIXES)
        found |= {file: course.assignment(name) for file in files if file.is_file()}
        found |= _named_folder(folder / name, course)
    if found:
        return dict(sorted(found.items(), key=lambda pair: course.teaching_order(pair[1])))
    _require(path)
    layouts = (course.layout(name) for name in course.names)
    names = [each.name for each in layouts if each.is_folder and (path / each.modules[0]).is_file()]
    return {path.resolve(): course.assignment(names[0])} if len(names) == 1 else {}


def _named_folder(folder: Path, course: Course) -> dict[Path, Assignment]:
    """Return the folder with the assignment that it is named after, if it holds that homework."""
    if folder.name in course.names and folder.is_dir():
        assignment = course.assignment(folder.name)
        is_folder = assignment.modules and _has_modules(folder, assignment)
        if is_folder or _is_package(folder, assignment):
            return {folder: assignment}
    return {}


def guess_assignment(path: Path, course: Course) -> Assignment:
    """Return the assignment that a file is named after or, failing that, whose tasks it defines."""
    _require(path)
    if path.stem in course.names:
        return course.assignment(path.stem)
    assignments = list(course.assignments.values())
    work = parse_submission("", path.name, _read(file_entry(path.resolve())), assignments[0])

    def fit(assignment: Assignment) -> tuple[int, bool]:
        is_module = bool(_folder_around(path, assignment))
        return defined_tasks(work, assignment), is_module or is_named_for(path.name, assignment)

    if any(fit(best := max(assignments, key=fit))):
        return best
    raise UserError(
        tr("Cannot tell which assignment {path} is for. Name it after one of: {known}.").format(
            path=path, known=COMMA.join(f"{name}.py" for name in course.assignments)
        )
    )


def _read(entry: Entry) -> bytes:
    """Return a file's contents, which are empty if it cannot be read."""
    return b"".join(read_entries([entry], unzip=False).files.values())


def _require(path: Path) -> None:
    if not path.exists():
        raise UserError(tr("{path} does not exist. Check the path.").format(path=path))


def _holds_work(top: Path) -> bool:
    if not top.is_dir():
        return may_be_work(file_entry(top))
    with listed(top) as entries:
        return any(map(may_be_work, entries))
