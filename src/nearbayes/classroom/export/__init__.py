"""Grades as a table of our own, or filled into an LMS's sheet."""

from collections.abc import Sequence
from pathlib import Path

from nearbayes.classroom.export.table import Value as Value
from nearbayes.classroom.export.table import rows_bytes
from nearbayes.classroom.standings import Standing
from nearbayes.files.write import write_file


def grade_rows(results: Sequence[Standing]) -> list[list[Value]]:
    """One row per student and assignment. Missing work scores 0, and ungraded work nothing."""
    tasks = list(dict.fromkeys(mark.name for standing in results for mark in standing.marks))
    header = ["student_id", "name", "email", "assignment", "status", "score", "max_score"]
    rows: list[list[Value]] = [[*header, "raw_score", "late_penalty", "submitted", "due", *tasks]]
    for s in results:
        known = s.status != "ungraded"
        score, raw, penalty = (v if known else None for v in (s.score, s.raw_score, s.penalty))
        times = [
            t.astimezone().isoformat(" ", "seconds") if t else None for t in (s.submitted, s.due)
        ]
        scores = {mark.name: mark.score for mark in s.marks}
        who = s.student.id, s.student.name, s.student.email
        row = [*who, s.assignment, s.status, score, s.max_score, raw, penalty, *times]
        rows.append([*row, *map(scores.get, tasks)])
    return rows


def write_rows(path: Path, rows: list[list[Value]]) -> None:
    write_file(path, rows_bytes(rows, path.suffix), private=True)
