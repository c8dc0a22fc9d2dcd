"""Who handed in what: finds each student's work in a folder, and picks the file to grade."""

import errno
import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from nearbayes.course import Assignment, Course
from nearbayes.files.text import decode
from nearbayes.locale import tr
from nearbayes.submission.reader import (
    MAX_FILE_BYTES,
    SUFFIXES,
    Submission,
    parse_submission,
    source_suffix,
    unreadable,
)
from nearbayes.text import COMMA, Text, UserError

MAX_DEPTH = 8
MAX_FILES = 10_000
MAX_CANDIDATES = 30

_LITTER = re.compile(
    r"\..*|~\$.*|#.*#|.*~|__MACOSX|__pycache__|site-packages|node_modules|.*-checkpoint\.ipynb"
    r"|(?i:thumbs\.db|desktop\.ini)"
)
# Loose files of these kinds are somebody's homework, who must be told that it cannot be graded.
_DOCUMENTS = (".doc", ".docx", ".odt", ".pages", ".pdf", ".rtf", ".zip", ".rar", ".7z")
_WORK = ("function", "other")
_RENAMED = tr("Graded {file}; the usual name is {usual}.")
_PICKED = tr(
    "Graded {file}, not {others}. Among files with work in them, the exact name comes first, then "
    "the most tasks attempted, then the nearest folder, then the last name in order."
)
_NOTHING = tr(
    "There is no {name}.py or {name}.ipynb here, nor any file with its tasks. Found: {found}."
)


class Upload(Struct, frozen=True):
    """One student's file or folder."""

    student: str
    path: Path
    notes: tuple[Text, ...] = ()


def find_uploads(path: Path, assignment: Assignment) -> list[Upload]:
    """`path` is one file, or a folder with one subfolder or one file per student."""
    _require(path)
    if not path.is_dir():
        return [Upload(_owner(path, assignment), path.resolve())]
    entries = sorted(entry for entry in path.iterdir() if not _is_litter(entry.name, top=True))
    folders = [Upload(_printable(entry.name), entry) for entry in entries if entry.is_dir()]
    files = [entry for entry in entries if entry.is_file()]
    flat = any(map(_is_source, files))
    wrong_types = (*_DOCUMENTS, ".txt", ".html") if flat else _DOCUMENTS
    files = [f for f in files if _is_source(f) or f.suffix.lower() in wrong_types]
    if not flat and not any(_is_source(f) for u in folders for f in _files(u.path)):
        raise UserError(
            tr(
                "{path} holds no submissions. Give each student a subfolder with {name}.py or "
                "{name}.ipynb in it, or one such file named after them."
            ).format(path=path, name=assignment.name)
        )
    # Two entries must never share an id: where stems clash, the files keep their whole names.
    owners = [_owner(file, assignment) for file in files]
    counts = Counter([*owners, *(upload.student for upload in folders)])
    loose = [
        Upload(owner if counts[owner] == 1 else _printable(file.name), file)
        for owner, file in zip(owners, files, strict=True)
    ]
    return sorted(folders + loose, key=lambda upload: upload.student)


def read_upload(upload: Upload, assignment: Assignment) -> Submission:
    if upload.path.is_dir():
        submission = _pick(upload, assignment)
    else:
        submission = _read(upload.student, upload.path, upload.path.name, assignment)
    return replace(submission, notes=(*upload.notes, *submission.notes))


def own_files(folder: Path, course: Course) -> dict[Path, Assignment]:
    """The files in a learner's folder that bear an assignment's name, in teaching order."""
    named = ((folder / f"{a.name}{s}", a) for a in course.assignments.values() for s in SUFFIXES)
    return {path: assignment for path, assignment in named if path.is_file()}


def guess_assignment(path: Path, course: Course) -> Assignment:
    """The assignment that a file is named after or, failing that, whose tasks it defines."""
    _require(path)
    if path.stem in course.assignments:
        return course.assignments[path.stem]
    assignments = list(course.assignments.values())
    work = _read("", path, path.name, assignments[0])
    best = max(assignments, key=lambda a: (_defined(work, a), _is_named_for(path, a)))
    if _defined(work, best) or _is_named_for(path, best):
        return best
    raise UserError(
        tr("Cannot tell which assignment {path} is for. Name it after one of: {known}.").format(
            path=path, known=COMMA.join(f"{name}.py" for name in course.assignments)
        )
    )


def _require(path: Path) -> None:
    if not path.exists():
        raise UserError(tr("{path} does not exist. Check the path.").format(path=path))


def _pick(upload: Upload, assignment: Assignment) -> Submission:
    files = list(islice(_files(upload.path), MAX_FILES))
    sources = sorted(filter(_is_source, files), key=lambda f: not _is_named_for(f, assignment))
    candidates: dict[Path, Submission] = {}
    for file in sources[:MAX_CANDIDATES]:
        work = _read(upload.student, file, file.relative_to(upload.path).as_posix(), assignment)
        if _defined(work, assignment) or _is_named_for(file, assignment):
            candidates[file] = work
    if not candidates:
        found = COMMA.join(_printable(f.name) for f in files[:5]) if files else tr("nothing")
        problem = _NOTHING.format(name=assignment.name, found=found)
        return Submission(upload.student, "", problem=problem)

    def preference(file: Path) -> tuple[object, ...]:
        attempted = candidates[file].count_tasks(assignment, *_WORK)
        in_order = re.sub(r"\d+", lambda number: number[0].zfill(20), file.stem)
        exact = file.stem == assignment.name
        return attempted > 0, exact, attempted, -len(file.parts), in_order, file

    chosen = candidates.pop(max(candidates, key=preference))
    usual = f"{assignment.name}{source_suffix(chosen.file)}"
    if candidates:
        others = COMMA.join(other.file for other in candidates.values())
        return replace(chosen, notes=(_PICKED.format(file=chosen.file, others=others),))
    if chosen.file != usual:
        return replace(chosen, notes=(_RENAMED.format(file=chosen.file, usual=usual),))
    return chosen


def _read(student: str, path: Path, name: str, assignment: Assignment) -> Submission:
    name = _printable(name)
    try:
        if path.is_symlink():  # it could point at the solution, or at a classmate's work
            raise OSError(errno.ELOOP, "it is a symbolic link")
        with path.open("rb") as file:
            data = file.read(min(path.stat().st_size, MAX_FILE_BYTES) + 1)
    except OSError as error:
        problem = tr("{file} cannot be read: {cause}.")
        return unreadable(student, name, problem.format(file="{file}", cause=error.strerror))
    return parse_submission(student, name, data, assignment)


def _files(folder: Path, depth: int = MAX_DEPTH) -> Iterator[Path]:
    """Regular files, nearest first, without following links."""
    try:
        with os.scandir(folder) as listing:
            entries = sorted((e for e in listing if not _is_litter(e.name)), key=lambda e: e.name)
    except OSError:
        return
    yield from (Path(entry) for entry in entries if entry.is_file(follow_symlinks=False))
    for entry in entries:
        if depth and entry.is_dir(follow_symlinks=False):
            yield from _files(Path(entry), depth - 1)


def _is_litter(name: str, top: bool = False) -> bool:
    """At the top, a name is a student's id, so only what no id looks like is passed over."""
    if top:
        return name.lower().startswith((".", "~$", "readme.", "__macosx", "__pycache__"))
    return _LITTER.fullmatch(name) is not None


def _is_source(path: Path) -> bool:
    return source_suffix(path.name) is not None


def _is_named_for(path: Path, assignment: Assignment) -> bool:
    return assignment.name.lower() in re.sub(r"[\s-]", "_", path.stem.lower())


def _defined(work: Submission, assignment: Assignment) -> int:
    return work.count_tasks(assignment, "stub", *_WORK)


def _owner(file: Path, assignment: Assignment) -> str:
    """`alice.py` is Alice's, and so is `alice/knn.py`."""
    stem = re.sub(r"(?i)\.(py|ipynb)$", "", file.stem)
    owner = file.absolute().parent.name if stem == assignment.name else stem
    return _printable(owner)


def _printable(name: str) -> str:
    """Under a legacy locale, or from an old zip, Python hands us a name as escaped bytes."""
    return decode(os.fsencode(name)) if re.search("[\udc80-\udcff]", name) else name
