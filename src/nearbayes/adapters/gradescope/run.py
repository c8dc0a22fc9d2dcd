"""Grades one submission on Gradescope: `python -m nearbayes.adapters.gradescope.run ROOT`."""

import json
import os
import sys
from pathlib import Path

import msgspec
from msgspec.structs import replace

from nearbayes.adapters.gradescope.settings import AutograderSettings
from nearbayes.course import Course
from nearbayes.course.notebooks.source import Source
from nearbayes.grading.opening import open_grader
from nearbayes.locale import tr
from nearbayes.report import Report, printable
from nearbayes.report.groups import held_lines
from nearbayes.sandbox import other_user
from nearbayes.sandbox.confinement import why_unconfinable
from nearbayes.text import Language, UserError
from nearbayes.uploads.folders import Upload, read_upload


def run_autograder(root: Path, settings: AutograderSettings) -> None:
    """Grade `root/submission`. If that cannot be done there are no results, rather than a zero."""
    course = Course(root / "source/course")
    assignment = course.assignment(settings.assignment)
    assignment = replace(assignment, megabytes=min(assignment.megabytes, settings.megabytes))
    submission = read_upload(Upload("student", root / "submission"), assignment)
    (root / "results").mkdir(exist_ok=True)
    reason = why_unconfinable()
    folder = course.source_folder(assignment.name)
    notebooks = Source(folder).notebooks.values() if assignment.runner == "cells" else ()
    if not all(notebook.is_python for notebook in notebooks):
        reason = "the notebook is not in Python"
    elif reason and os.geteuid() == 0:
        _close_to_others(root)
        os.environ[other_user.SWITCH] = "1"
    if reason and other_user.SWITCH not in os.environ and not settings.trust:
        message = tr(
            "Not graded: homework cannot be confined on this machine ({reason}), so it could read "
            'the solutions. To accept that, set "trust" to true in the zip\'s autograder.json.'
        )
        raise UserError(message.format(reason=reason))
    with open_grader(course, assignment, settings.seed, confined=not reason) as grader:
        report = grader.grade(submission)
    manual = {task.name for task in assignment.tasks if task.manual}
    report = replace(report, tasks=tuple(t for t in report.tasks if t.name not in manual))
    for line in held_lines([report]):  # only staff see what the autograder prints
        print(printable(line[settings.language]))
    (root / "results/results.json").write_text(json.dumps(results(report, settings.language)))


def results(report: Report, language: Language) -> dict[str, object]:
    """Return the report in Gradescope's form. Written questions are left to its rubric.

    A held task scores 0 there until staff adjust it. Students read this, so it has no evidence.
    """
    tests = [
        {
            "name": task.name,
            "score": task.score,
            "max_score": task.max_score,
            "status": "passed" if task.status == "passed" else "failed",
            "output": task.message(language),
            "output_format": "text",
        }
        for task in report.tasks
        if task.status != "unmarked" or task.is_held
    ]
    notes = "\n".join(note[language] for note in report.notes)
    return {"score": report.score, "output": notes, "output_format": "text", "tests": tests}


def _close_to_others(root: Path) -> None:
    """Let other users reach only the Python that runs here, and change nothing."""
    source = root / "source"
    needed = {source, source / "engine", source / "env", source / "python"}
    for path in (*root.iterdir(), *source.iterdir()):
        path.chmod(0o755 if path in needed else path.stat().st_mode & 0o700)
    root.chmod(0o755)


def main(root: Path) -> None:
    settings = msgspec.json.decode(
        (root / "source/autograder.json").read_bytes(), type=AutograderSettings
    )
    try:
        run_autograder(root, settings)
    except UserError as error:
        sys.exit(error.text[settings.language])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
