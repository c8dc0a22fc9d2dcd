"""`class grade`: grade in parallel what has changed, and record it as it comes."""

from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from time import monotonic

from nearbayes.classroom.folder import ClassFolder
from nearbayes.classroom.gradebook import opened_book
from nearbayes.classroom.graded import Graded, read_graded
from nearbayes.classroom.recording import grader_fingerprint, record
from nearbayes.classroom.submitted import fingerprint, read_left_out, read_timestamp
from nearbayes.grading.pool import grade_uploads
from nearbayes.report import Fault
from nearbayes.sandbox.confinement import require_confinement
from nearbayes.submission.folders import Upload
from nearbayes.text import UserError

BATCH_SIZE = 200
BATCH_SECONDS = 5


@dataclass
class Run:
    """`overtaken` students handed in again while their work was being graded."""

    graded: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    overtaken: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)


def upload_of(folder: ClassFolder, student: str, assignment: str) -> Upload:
    work = folder.submitted(student, assignment)
    return Upload(student, work, read_left_out(work))


def grade_class(
    folder: ClassFolder,
    assignment: str,
    *,
    students: Collection[str] = (),
    force: bool = False,
    jobs: int | None = None,
    trust: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Run:
    """Unchanged work keeps its report, but its penalty and feedback are brought up to date."""
    with opened_book(folder) as book:
        book.page(assignment)
    confined = require_confinement(trust or folder.settings.trust)
    submitters = folder.submitters(assignment)
    if absent := set(students) - set(submitters):
        raise UserError(f"No {assignment} has been collected from {', '.join(sorted(absent))}.")
    grader, run = grader_fingerprint(folder, assignment), Run()
    kept: list[Graded] = []
    pending: dict[str, str] = {}
    for student in students or submitters:
        try:
            read_timestamp(folder.submitted(student, assignment))
        except UserError as error:
            run.faults.append(Fault(student, assignment, str(error)))
            continue
        work = fingerprint(folder.submitted(student, assignment))
        before = read_graded(folder.graded_notebook(student, assignment))
        if (
            before
            and not force
            and (before.work, before.grader, before.report.student) == (work, grader, student)
        ):
            kept.append(before)
        else:
            pending[student] = work

    def results() -> Generator[Graded]:
        uploads = [upload_of(folder, student, assignment) for student in pending]
        spec = folder.course.assignment(assignment)
        outcomes = grade_uploads(
            folder.course, spec, uploads, seed=folder.seed, jobs=jobs, confined=confined
        )
        for done, outcome in enumerate(outcomes, 1):
            progress(done, len(uploads))
            if isinstance(outcome, Fault):
                run.faults.append(outcome)
            else:
                yield Graded(outcome, pending[outcome.student], grader)

    with closing(results()) as fresh:  # so that an interruption ends the graders at once
        for source, recorded in ((kept, run.unchanged), (fresh, run.graded)):
            for batch in _batches(source):
                done = record(folder, assignment, batch)
                recorded += done
                run.overtaken += sorted({graded.report.student for graded in batch} - set(done))
    return run


def _batches(results: Iterable[Graded]) -> Iterator[list[Graded]]:
    """Large enough to make a commit cheap, and frequent enough that a kill loses little."""
    batch, started = [], monotonic()
    for graded in results:
        batch.append(graded)
        if len(batch) >= BATCH_SIZE or monotonic() - started > BATCH_SECONDS:
            yield batch
            batch, started = [], monotonic()
    if batch:
        yield batch
