"""A Gradescope autograder: the zip, and the program that it runs (this module)."""

import json
import sys
import zipfile
from collections.abc import Iterator
from importlib.metadata import requires
from pathlib import Path

import msgspec
from msgspec import Struct

from nearbayes.classroom.sources import PACKAGE, course_files, engine_files
from nearbayes.course import Assignment, Course, private_seed
from nearbayes.report import Report
from nearbayes.text import Language, UserError

SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"

# An image that already has a recent Python with every requirement needs nothing.
if python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' &&
    python3 -m pip install --quiet --dry-run --no-index -r requirements.txt 2>/dev/null; then
    exit 0
fi
if ! python3 -m pip --version; then
    apt-get update
    apt-get install -y python3-pip
fi
# uv fetches a newer Python where the image's is too old.
python3 -m pip install --target tools uv
tools/bin/uv venv --python '>=3.11' env
tools/bin/uv pip install --python env --compile-bytecode -r requirements.txt
"""
RUN = """\
#!/usr/bin/env bash
set -euo pipefail
# Gradescope runs a copy of this file from the folder above source/.
root="$(cd "$(dirname "$0")" && pwd)"
[ -d "$root/source" ] || root="$(dirname "$root")"
python="$root/source/env/bin/python"
[ -x "$python" ] || python=python3
cd "$root/source/engine"
OPENBLAS_NUM_THREADS=1 exec "$python" -m nearbayes.adapters.gradescope "$root"
"""
UNCONFINED = (
    "Not graded: homework cannot be confined on this machine ({reason}), so it could read the "
    'solutions. To accept that, set "trust" to true in the zip\'s autograder.json.'
)


class Settings(Struct):
    assignment: str
    language: Language
    seed: int
    trust: bool = False


def export_gradescope(
    course: Course, assignment: Assignment, folder: Path, language: Language = "en"
) -> Path:
    """Write `<assignment>-gradescope.zip`. It holds the solution and a private seed of its own."""
    settings = Settings(assignment.name, language, private_seed())
    needed = [line for line in requires("nearbayes") or () if "extra ==" not in line]
    path = folder / f"{assignment.name}-gradescope.zip"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for name, script in (("setup.sh", SETUP), ("run_autograder", RUN)):
                executable = zipfile.ZipInfo(name)
                executable.create_system, executable.external_attr = 3, 0o100755 << 16
                archive.writestr(executable, script)
            archive.writestr("requirements.txt", "\n".join(needed) + "\n")
            archive.writestr("autograder.json", msgspec.json.format(msgspec.json.encode(settings)))
            for file, name in _carried(course, assignment):
                archive.write(file, name)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error}") from None
    return path


def _carried(course: Course, assignment: Assignment) -> Iterator[tuple[Path, str]]:
    """The engine itself, which no package index has, and this assignment's part of the course."""
    for file in engine_files():
        yield file, f"engine/nearbayes/{file.relative_to(PACKAGE).as_posix()}"
    for file in course_files(course, assignment.name):
        yield file, f"course/{file.relative_to(course.root).as_posix()}"


def results(report: Report, language: Language) -> dict[str, object]:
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
    ]
    notes = "\n".join(note[language] for note in report.notes)
    return {"score": report.score, "output": notes, "output_format": "text", "tests": tests}


def run_autograder(root: Path) -> None:
    """Grade `root/submission`. If that cannot be done there are no results, rather than a zero."""
    from nearbayes.grading.grader import Grader
    from nearbayes.sandbox.confinement import why_unconfinable
    from nearbayes.submission.folders import Upload, read_upload

    settings = msgspec.json.decode((root / "source/autograder.json").read_bytes(), type=Settings)
    if (reason := why_unconfinable()) and not settings.trust:
        sys.exit(UNCONFINED.format(reason=reason))
    course = Course(root / "source/course")
    assignment = course.assignment(settings.assignment)
    submission = read_upload(Upload("student", root / "submission"), assignment)
    with Grader(course, assignment, seed=settings.seed, confined=not reason) as grader:
        report = grader.grade(submission)
    (root / "results").mkdir(exist_ok=True)
    (root / "results/results.json").write_text(json.dumps(results(report, settings.language)))


if __name__ == "__main__":
    run_autograder(Path(sys.argv[1]))
