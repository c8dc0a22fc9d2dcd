"""Picks the file to grade among those that one student handed in."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from msgspec.structs import replace

from nearbayes.course import Assignment
from nearbayes.course.layout import Layout, is_test_file, is_tooling
from nearbayes.files.walk import is_safe_path
from nearbayes.locale import tr
from nearbayes.submission.reader import Submission, parse_submission, script_problem, source_suffix
from nearbayes.submission.statements import MAX_STATEMENTS
from nearbayes.text import COMMA, Text, UserError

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
    # A package's `__init__.py` may well be empty, where any other empty file is a mistake.
    usable |= {p: b"\n#" for p in usable if _is_package(p, assignment) and not usable[p].strip()}
    if graded is None:
        work = _pick(student, usable, assignment)
    else:
        work = parse_submission(student, graded, files[graded], assignment)
    if work.modules:
        work = _with_other_files(work, usable, assignment)
    if work.modules and not (work.code or work.cell_starts):  # as a script's untouched stub is
        work = replace(work, problem=script_problem(work.file, ""))
    return replace(work, notes=(*notes, *work.notes))


def read_solution(layout: Layout, assignment: Assignment) -> Submission:
    """Return the model answer as a submission."""
    if assignment.file not in layout.solution:
        problem = tr("The course has no solution {path}. Write it, or check --course.")
        raise UserError(problem.format(path=layout.root / "solutions" / assignment.file))
    return read_files("", layout.solution, assignment, graded=assignment.file)


def _with_other_files(
    work: Submission, files: dict[str, bytes], assignment: Assignment
) -> Submission:
    """Place a student's files as the solution's are placed, and read the other modules among them.

    If the graded file lies at another depth, its neighbours come to lie beside the main module.
    """
    is_package = _is_package(work.file, assignment)
    main = f"{assignment.file[:-3]}/__init__.py" if is_package else assignment.file
    theirs, ours = _folder(work.file), _folder(main)
    if f"/{theirs}".endswith(f"/{ours}"):
        theirs, ours = theirs.removesuffix(ours), ""
    handed_in = {ours + p.removeprefix(theirs): p for p in files if p.startswith(theirs)}
    handed_in = {
        path: file for path, file in handed_in.items() if work.file != file and path != main
    }
    work = replace(work, modules=(replace(work.modules[0], path=main),))
    for path in sorted(handed_in):
        is_member = is_package and path.startswith(_folder(main)) and path.endswith(".py")
        if path in assignment.modules or (is_member and len(work.modules) < MAX_CANDIDATES):
            file = handed_in.pop(path)
            other = parse_submission("", file, files[file], assignment)
            if other.modules and len(work.statements) + len(other.statements) <= MAX_STATEMENTS:
                work = work.joined(replace(other, modules=(replace(other.modules[0], path=path),)))
            else:
                handed_in[path] = file
    # Beside the tests, a student's `__init__.py` would be run, and change how they are imported.
    tests = {_folder(path) for path in assignment.test_files if is_test_file(path)}
    tests -= set(map(_folder, assignment.modules))
    beside = {
        path: files[file]
        for path, file in handed_in.items()
        if not (path.endswith("/__init__.py") and _folder(path) in tests)
    }
    return replace(work, files=beside, is_folder=bool(assignment.modules) or is_package)


def _folder(path: str) -> str:
    return path[: path.rfind("/") + 1]


def _is_package(path: str, assignment: Assignment) -> bool:
    """Whether it is the `__init__.py` of a package that takes the place of the main module."""
    return f"/{path}".endswith(f"/{PurePosixPath(assignment.file).stem}/__init__.py")


def _is_main(path: str, assignment: Assignment) -> bool:
    """Whether a file has the main module's own name, or the assignment's."""
    stems = (assignment.name, PurePosixPath(assignment.file).stem)
    return PurePosixPath(path).stem in stems or _is_package(path, assignment)


def defined_tasks(work: Submission, assignment: Assignment) -> int:
    """Count the assignment's tasks that the file defines, even as untouched stubs."""
    return len(work.tasks(assignment, "stub", *_ATTEMPTED))


def is_named_for(path: str, assignment: Assignment) -> bool:
    stem = re.sub(r"[\s-]", "_", PurePosixPath(path).stem.lower())
    names = (assignment.name.replace("-", "_"), PurePosixPath(assignment.file).stem)
    return any(name.lower() in stem for name in names) or _is_package(path, assignment)


def name_order(path: PurePosixPath) -> str:
    """Return a key by which `knn (2)` comes after `knn`, and before `knn (10)`."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), path.stem)


def _imported_tasks(work: Submission, tasks: Mapping[str, set[str]]) -> set[str]:
    """Return the tasks that a file imports from the others. `tasks` has those of each, by path."""
    folder, found = _folder(work.file), set[str]()
    for statement in work.statements:
        if statement.kind == "import" and statement.source.startswith("from "):
            module = folder + statement.source.split()[1].lstrip(".").replace(".", "/")
            inside = (tasks[p] for p in tasks if p == f"{module}.py" or p.startswith(f"{module}/"))
            theirs = set[str]().union(*inside)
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
    others = tuple(f"/{path}" for path in assignment.modules[1:])
    sources = [p for p in paths if source_suffix(p) and not f"/{p}".endswith(others)]
    packages = tuple(_folder(path) for path in sources if _is_package(path, assignment))
    sources = [p for p in sources if _is_main(p, assignment) or not p.startswith(packages)]
    sources = [p for p in sources if not (assignment.modules and is_tooling(p))]
    sources.sort(key=lambda path: not is_named_for(path, assignment))
    parsed = (parse_submission(student, p, files[p], assignment) for p in sources[:MAX_CANDIDATES])
    candidates = [
        work
        for work in parsed
        if defined_tasks(work, assignment) or is_named_for(work.file, assignment)
        # A class's notebook has no code if the homework is a folder or a script.
        if work.statements or not (work.cell_starts and paths[1:])
    ]
    if not candidates and (begun := [p for p in paths if f"/{p}".endswith(others)]):
        top = next(f"/{begun[0]}".removesuffix(o) for o in others if f"/{begun[0]}".endswith(o))
        return parse_submission(student, f"{top}/{assignment.file}"[1:], b"pass", assignment)
    if not candidates:
        found = COMMA.join(paths[:5]) if paths else tr("nothing")
        name = assignment.file.removesuffix(".py")
        return Submission(student, "", problem=_NOTHING.format(name=name, found=found))

    own = {work.file: work.tasks(assignment, *_ATTEMPTED) for work in candidates}

    def preference(work: Submission) -> tuple[object, ...]:
        # A file that imports tasks counts them only if no single file has as many.
        path, joined = PurePosixPath(work.file), own[work.file] | _imported_tasks(work, own)
        attempted = len(joined if len(joined) > max(map(len, own.values())) else own[work.file])
        exact = _is_main(work.file, assignment) + f"/{path}".endswith(f"/{assignment.file}") * bool(
            assignment.modules
        )
        return (
            attempted > 0 or _is_package(work.file, assignment),
            exact,
            attempted,
            -len(path.parts),
            name_order(path),
            path,
        )

    chosen = max(candidates, key=preference) if candidates[1:] else candidates[0]
    usual = f"{assignment.file[:-3]}{source_suffix(chosen.file)}"
    if rivals := [work.file for work in candidates if work is not chosen]:
        note = _PICKED.format(file=chosen.file, others=COMMA.join(rivals))
    elif chosen.file != usual and not (
        (_is_main(chosen.file, assignment) and assignment.modules)
        or _is_package(chosen.file, assignment)
    ):
        note = _RENAMED.format(file=chosen.file, usual=usual)
    else:
        return chosen
    return replace(chosen, notes=(note, *chosen.notes))
