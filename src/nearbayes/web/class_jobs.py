"""The slow actions on a class, as `jobs` runs them. Each does what its `class` command does."""

from pathlib import Path
from typing import Any

from nearbayes.adapters.nbgrader import release as releasing
from nearbayes.adapters.nbgrader.sync import open_class, sync
from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.grading import grade_class
from nearbayes.classroom.lines import closing_lines, grading_lines, policy_lines, unfinished_lines
from nearbayes.classroom.similarity.report import compared_code, describe_pair, pairs_in_class
from nearbayes.locale import tr
from nearbayes.text import Text
from nearbayes.web.jobs import Outcome, ShownPair

PAIRS_SHOWN = 30


def release(root: Path, name: str, by: str, rules: dict[str, Any]) -> Outcome:
    with open_class(ClassFolder(root), name) as book:
        warnings = releasing.release(book, name, by, **rules)
        policy = book.release(name).policy
        return Outcome([tr("Students can see it now."), *policy_lines(book, policy), *warnings])


def grade(root: Path, name: str, force: bool) -> Outcome:
    with open_class(ClassFolder(root), name) as book:
        run = grade_class(book, name, force=force, meanwhile=lambda done: sync(book, {name: done}))
        lines = list(grading_lines(book, name, run))
    if not run.moved:
        lines.append(tr("No earlier score moved."))
    for fault in run.faults:
        lines.append(tr("{student} was not graded:").format(student=fault.student))
        lines.append(Text.verbatim(fault.detail))
    return Outcome(lines)


def return_feedback(root: Path, name: str, by: str) -> Outcome:
    with open_class(ClassFolder(root), name) as book:
        count = releasing.return_feedback(book, name, by)
        lines = [tr("Feedback returned: {count}.").format(count=count)]
        lines += unfinished_lines(name, (result.status for result in book.results(name).values()))
        lines += closing_lines(book, book.release(name).policy)
    return Outcome(lines)


def similar(root: Path, name: str) -> Outcome:
    with open_class(ClassFolder(root), name) as book:
        pairs = [
            ShownPair(p.students, p.passages, *describe_pair(p, book), compared_code(book, name, p))
            for p in pairs_in_class(book, name, PAIRS_SHOWN)
        ]
    return Outcome(pairs=pairs)
