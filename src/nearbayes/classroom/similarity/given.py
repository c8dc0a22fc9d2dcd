"""Reads the two programs that are not a student's: the stub and the model answer."""

import json

from nearbayes.course import Assignment, Course, read_course_file
from nearbayes.course.handout import stub_source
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
        graded = f"{assignment.name}.py"
        stub = course.handout_files(assignment.name)
        stub[graded] = stub_source(course, assignment, "en").encode()
        model = {graded: read_course_file(course.solution_path(assignment.name)).encode()}
    given, solved = (read_files("", files, assignment, graded=graded) for files in (stub, model))
    return given, solved


def _notebook(cells: list[tuple[str, str]]) -> bytes:
    return json.dumps({"cells": [{"cell_type": k, "source": text} for k, text in cells]}).encode()
