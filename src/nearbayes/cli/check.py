"""`check`: grades a learner's own files, and keeps each as an attempt."""

import gc
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nearbayes.cli.settings import Settings
from nearbayes.course import PUBLIC_SEED, Assignment, Course
from nearbayes.locale import tr
from nearbayes.report import GraderError, Report
from nearbayes.text import UserError

if TYPE_CHECKING:
    from nearbayes.grading.opening import Grader
    from nearbayes.submission.reader import Submission

WATCH_SECONDS = 0.02

_NO_FILES = tr(
    "There are no assignment files in {folder}. Run `nearbayes start`, or name the file to check."
)
_ELSEWHERE = tr("{task} is a task of {name}. Check {name} instead.")
_WATCHING = tr("Watching for changes. Press Ctrl-C to stop.")
_GRADER_BROKE = tr("The course's grader is at fault, not your code. {cause}")
_NOT_SAVED = tr("This result was not saved. {cause}")


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path))
@click.option("--task", metavar="TASK", help="Only this task.")
@click.option("--watch", is_flag=True, help="Check again on every save.")
@click.option("--json", "as_json", is_flag=True, help="One JSON report per line.")
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=PUBLIC_SEED,
    help="The seed that the random inputs are drawn from.",
)
@click.pass_obj
def check(
    settings: Settings,
    paths: tuple[Path, ...],
    task: str | None,
    watch: bool,
    as_json: bool,
    seed: int,
) -> None:
    """Score and explain your work.

    PATH is a file, a folder or an assignment's name. Without it, checks the assignments here.
    Exits 0 only on full marks.
    """
    files = _files(settings.course, paths or (Path(),), task)
    with closing(Checker(settings, task, seed, as_json, watch)) as checker:
        if watch:
            for path in _saves(list(files)):
                checker.check(path, files[path])
        reports = [checker.check(path, assignment) for path, assignment in files.items()]
    if any(task.needs_work or task.is_held for report in reports for task in report.tasks):
        raise SystemExit(1)


class Checker:
    """Grades, saves and shows one file or folder after another, keeping its graders warm."""

    def __init__(
        self, settings: Settings, task: str | None, seed: int, as_json: bool, watching: bool
    ) -> None:
        self._settings, self._only, self._seed = settings, [task] if task else [], seed
        self._as_json, self._watching = as_json, watching
        self._graders: dict[str, Grader] = {}

    def check(self, path: Path, assignment: Assignment) -> Report:
        from nearbayes.cli.display import print_repairs
        from nearbayes.submission.pick import read_files
        from nearbayes.uploads.folders import Upload, files_of_learner, find_uploads, read_upload

        grader = self._grader(assignment)
        if path.is_dir():
            submission = read_upload(Upload(path.resolve().parent.name, path), assignment)
        else:
            student, files = (
                find_uploads(path, assignment)[0].student,
                files_of_learner(path, assignment),
            )
            submission = read_files(student, files, assignment, graded=path.name)
        try:
            report = grader.grade(submission, self._only)
        except GraderError as error:
            raise UserError(_GRADER_BROKE.format(cause=error)) from None
        self._show(report)
        saved = self._save(report, submission)
        if report.next_task and not self._as_json:
            located = grader.locate(submission, report)
            print_repairs(located, self._settings.language)
            if saved and located != report:
                self._save(located, submission)
        return report

    def close(self) -> None:
        for grader in self._graders.values():
            grader.close()

    def _grader(self, assignment: Assignment) -> "Grader":
        from nearbayes.grading.opening import open_grader
        from nearbayes.sandbox.confinement import why_unconfinable

        if assignment.name not in self._graders:
            course, confined = self._settings.course, not why_unconfinable()
            gc.disable()  # its imports make many objects to search, and no garbage
            try:
                self._graders[assignment.name] = open_grader(
                    course, assignment, self._seed, confined
                )
            finally:
                gc.freeze()
                gc.enable()
        return self._graders[assignment.name]

    def _show(self, report: Report) -> None:
        from nearbayes.cli import display

        language = self._settings.language
        if self._as_json:
            display.print_json(report, language)
        elif self._watching:
            click.clear()
            display.print_report(report, language, next_first=True)
            click.secho(f"\n{_WATCHING[language]}", dim=True)
        else:
            display.print_report(report, language)
            click.echo()

    def _save(self, report: Report, submission: "Submission") -> bool:
        from nearbayes.scoring import own_results
        from nearbayes.store import attempts
        from nearbayes.store.learner import open_store

        try:
            with open_store() as store:
                name, best = report.assignment, None
                if self._only:  # the other tasks keep the results that they have
                    best = own_results(self._settings.course, store.attempts(name))[name].attempt
                rest = attempts.report(store.database, best)
                modules = {m.path: m.text.encode(errors="replace") for m in submission.modules}
                store.record_check(report, submission.source, submission.files | modules, rest)
        except UserError as error:  # the verdict stands, even where progress cannot be kept
            click.echo(_NOT_SAVED.format(cause=error.text)[self._settings.language], err=True)
            return False
        return True


def _files(course: Course, paths: tuple[Path, ...], task: str | None) -> dict[Path, Assignment]:
    from nearbayes.uploads.folders import find_work

    files: dict[Path, Assignment] = {}
    for path in paths:
        if not (found := find_work(path, course)):
            raise UserError(_NO_FILES.format(folder=path.resolve()))
        files |= found
    if task:
        wanted, _ = course.task(task)
        files = {path: a for path, a in files.items() if task in a.task_names}
        if not files:
            raise UserError(_ELSEWHERE.format(task=task, name=wanted.name))
    return files


def _saves(paths: list[Path]) -> Iterator[Path]:
    """Yield the file or folder that was edited last, and from then on each that is saved."""
    from nearbayes.files.walk import listed

    def stamp(path: Path) -> tuple[int, int]:
        if not path.is_dir():
            return path.stat().st_mtime_ns, path.stat().st_size
        with listed(path) as entries:
            times = [(path / entry.name).lstat().st_mtime_ns for entry in entries]
            return max(times, default=0), sum(entry.size for entry in entries)

    def stamps() -> dict[Path, tuple[int, int]]:
        found = {}
        for path in paths:
            with suppress(OSError):  # an editor may save by replacing the file
                found[path] = stamp(path)
        return found

    seen = previous = stamps()
    # `start` writes all the stubs within a moment, and of those the first should come first.
    newest = max(modified for modified, _ in seen.values())
    yield next(path for path, (modified, _) in seen.items() if newest - modified < 10**9)
    while True:
        time.sleep(WATCH_SECONDS * (10 if any(map(Path.is_dir, paths)) else 1))
        current = stamps()
        for path, now in current.items():
            if now == previous.get(path) and now != seen.get(path):  # the write has settled
                seen = {**seen, path: now}
                yield path
        previous = current
