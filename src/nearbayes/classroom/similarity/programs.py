"""Turns a submission and its report into the features that are compared."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from nearbayes.classroom.similarity.shapes import Line, describe
from nearbayes.course import Assignment
from nearbayes.report import Report
from nearbayes.submission.reader import Submission, parse_submission, source_suffix

MAX_FILES = 20


@dataclass(frozen=True)
class PlacedLine:
    """A statement, with its lines in the `source` of one of the submission's `code_files`."""

    file: Submission
    first: int
    last: int
    features: list[int]


class Program:
    """One student's statements, and the ways in which their tasks fail.

    `parts` divides the features by function. The code outside functions is one more part, and so
    is each failure.
    """

    def __init__(self, work: Submission, report: Report | None, assignment: Assignment) -> None:
        self.lines: list[PlacedLine] = []
        parts: dict[object, set[int]] = defaultdict(set)
        for file in code_files(work, assignment):
            for statement in file.statements:
                above = statement.line - 1
                part = (file.file, above) if statement.kind == "function" else None
                for line in _described(statement.source, assignment.task_names):
                    first, last = above + line.first, above + line.last
                    self.lines.append(PlacedLine(file, first, last, line.features))
                    parts[part].update(line.features)
        self.failures = {
            hash((task.name, task.behaviour)): task.name
            for task in (report.tasks if report else ())
            if task.behaviour and task.needs_work and task.status != "missing"
        }
        self.features: set[int] = set()
        self.parts: list[set[int]] = []
        for features in (*parts.values(), *({failure} for failure in self.failures)):
            self.parts.append(features - self.features)  # what a student repeats counts once
            self.features |= features


def code_files(work: Submission, assignment: Assignment) -> list[Submission]:
    """Read each file with code that is graded: the notebooks, or the file and its own modules."""
    others = work.files if assignment.runner == "cells" else work.used_files
    names = sorted(filter(source_suffix, others))[:MAX_FILES]
    parsed = [parse_submission(work.student, name, others[name], assignment) for name in names]
    return [file for file in (work, *parsed) if file.source]


@lru_cache(maxsize=4096)  # the given code is the same in every submission
def _described(source: str, tasks: tuple[str, ...]) -> list[Line]:
    return describe(source, tasks)
