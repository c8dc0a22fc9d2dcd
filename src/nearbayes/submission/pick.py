"""Picks the file to grade among those that one student handed in."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from msgspec.structs import replace

from nearbayes.course import Assignment
from nearbayes.files.walk import is_safe_path
from nearbayes.locale import tr
from nearbayes.submission.reader import Submission, parse_submission, source_suffix
from nearbayes.text import COMMA, Text

MAX_CANDIDATES = 30

_ATTEMPTED = ("function", "other")
_RENAMED = tr("Graded {file}; the usual name is {usual}.")
_PICKED = tr(
    "Graded {file}, not {others}. Among files with work in them, the exact name comes first, then "
    "the most tasks attempted, then the nearest folder, then the last name in order."
)
_NOTHING = tr(
    "There is no {name}.py or {name}.ipynb here, nor any file with its tasks. Found: {found}."
)


def read_files(
    student: str,
    files: Mapping[str, bytes],
    assignment: Assignment,
    notes: Iterable[Text] = (),
    graded: str | None = None,
) -> Submission:
    """Make a submission of one student's files, which are keyed by paths with `/` in them.

    The file to grade is picked, unless `graded` names it. The others in its folder and below
    come along, so that the student's own modules and data are beside it when it runs.
    """
    usable = _writable(files)
    if assignment.runner == "cells":
        notebooks = (path for path in sorted(usable) if source_suffix(path) == ".ipynb")
        return Submission(student, graded or next(notebooks, ""), notes=(*notes,), files=usable)
    if graded is None:
        work = _pick(student, usable, assignment)
    else:
        work = parse_submission(student, graded, files[graded], assignment)
    folder = work.file[: work.file.rfind("/") + 1]
    beside = {
        path.removeprefix(folder): data
        for path, data in usable.items()
        if path.startswith(folder) and path != work.file and not work.problem
    }
    return replace(work, notes=(*notes, *work.notes), files=beside | work.files)


def defined_tasks(work: Submission, assignment: Assignment) -> int:
    """Count the assignment's tasks that the file defines, even as untouched stubs."""
    return len(work.tasks(assignment, "stub", *_ATTEMPTED))


def is_named_for(path: str, assignment: Assignment) -> bool:
    return assignment.name.lower() in re.sub(r"[\s-]", "_", PurePosixPath(path).stem.lower())


def name_order(path: PurePosixPath) -> str:
    """Return a key by which `knn (2)` comes after `knn`, and before `knn (10)`."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), path.stem)


def _imported_tasks(work: Submission, tasks: Mapping[str, set[str]]) -> set[str]:
    """Return the tasks that a file imports from the others. `tasks` has those of each, by path."""
    folder, found = work.file[: work.file.rfind("/") + 1], set[str]()
    for statement in work.statements:
        if statement.kind == "import" and statement.source.startswith("from "):
            module = statement.source.split()[1].replace(".", "/")
            theirs = tasks.get(f"{folder}{module}.py", set())
            found |= theirs if "*" in statement.assigns else theirs.intersection(statement.assigns)
    return found


def _writable(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Leave out unsafe paths, and those that lead through another file."""

    def is_writable(parts: tuple[str, ...]) -> bool:
        folders = ("/".join(parts[:depth]) for depth in range(1, len(parts)))
        return is_safe_path(parts) and not any(folder in files for folder in folders)

    return {path: data for path, data in files.items() if is_writable((*path.split("/"),))}


def _pick(student: str, files: dict[str, bytes], assignment: Assignment) -> Submission:
    paths = sorted(files, key=lambda path: (path.count("/"), path))
    sources = sorted(filter(source_suffix, paths), key=lambda p: not is_named_for(p, assignment))
    parsed = (parse_submission(student, p, files[p], assignment) for p in sources[:MAX_CANDIDATES])
    candidates = [
        work
        for work in parsed
        if defined_tasks(work, assignment) or is_named_for(work.file, assignment)
    ]
    if not candidates:
        found = COMMA.join(paths[:5]) if paths else tr("nothing")
        return Submission(student, "", problem=_NOTHING.format(name=assignment.name, found=found))

    own = {work.file: work.tasks(assignment, *_ATTEMPTED) for work in candidates}

    def preference(work: Submission) -> tuple[object, ...]:
        # A file that imports tasks counts them only if no single file has as many.
        path, joined = PurePosixPath(work.file), own[work.file] | _imported_tasks(work, own)
        attempted = len(joined if len(joined) > max(map(len, own.values())) else own[work.file])
        exact = path.stem == assignment.name
        return attempted > 0, exact, attempted, -len(path.parts), name_order(path), path

    chosen = max(candidates, key=preference) if candidates[1:] else candidates[0]
    usual = f"{assignment.name}{source_suffix(chosen.file)}"
    if others := [work.file for work in candidates if work is not chosen]:
        note = _PICKED.format(file=chosen.file, others=COMMA.join(others))
    elif chosen.file != usual:
        note = _RENAMED.format(file=chosen.file, usual=usual)
    else:
        return chosen
    return replace(chosen, notes=(note, *chosen.notes))
