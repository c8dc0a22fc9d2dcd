"""Reads the two programs that are not a student's: the stub and the model answer."""

import json

from nearbayes.course import Assignment, Course
from nearbayes.course.handout import starter_files
from nearbayes.course.notebooks.source import Source
from nearbayes.submission.pick import read_files
from nearbayes.submission.reader import Submission


def stub_and_model(course: Course, assignment: Assignment) -> tuple[Submission, Submission]:
    """Return what students were given, with its modules, and the instructor's solution."""
    if assignment.runner == "cells":
        source, graded = Source(course.source_folder(assignment.name)), None
        stub, model = dict(source.files), {}
        for name, cells in source.cells.items():
            stub[name] = _notebook([(cell.kind, cell.restored) for cell in cells])
            model[name] = _notebook([(cell.kind, cell.solved) for cell in cells])
    else:
        layout, graded = course.layout(assignment.name), assignment.file
        stub, model = starter_files(course, assignment, "en"), layout.solution
        # Students' folders often have copies of the tests' helper modules.
        stub |= {path: data for path, data in layout.tests.items() if path.endswith(".py")}
    given, solved = (read_files("", files, assignment, graded=graded) for files in (stub, model))
    return given, solved


def _notebook(cells: list[tuple[str, str]]) -> bytes:
    return json.dumps({"cells": [{"cell_type": k, "source": text} for k, text in cells]}).encode()
