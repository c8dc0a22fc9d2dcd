"""The pages of all staff: the overview, grades, a student's work, marks and extensions."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from fastapi import APIRouter
from fastapi.responses import Response
from msgspec import UNSET

from nearbayes.classroom import marks
from nearbayes.classroom.actions import marking, rules, totals
from nearbayes.classroom.feedback import attempt_report, final_report
from nearbayes.classroom.gradebook import person_of
from nearbayes.classroom.mark_sheet import parse_points
from nearbayes.classroom.regrade_requests import requests
from nearbayes.classroom.summary import counted_reports, held_reports, summary
from nearbayes.classroom.times import parse_time
from nearbayes.locale import tr
from nearbayes.report.groups import missing_tests, mistake_groups
from nearbayes.scoring import Result, scorer_of
from nearbayes.store import attempts, overview
from nearbayes.store.records import Attempt, Extension, Mark
from nearbayes.study.quiz.bank import Bank
from nearbayes.study.quiz.draw import Asked
from nearbayes.text import Text, UserError
from nearbayes.web.request.context import CurrentContext, RequestContext
from nearbayes.web.request.forms import Field, Flag
from nearbayes.web.request.refusal import Refusal
from nearbayes.web.staff.shared import StaffGradebook, address, author, done, number, released
from nearbayes.web.student.own_files import listings

router = APIRouter()

QUESTIONS_SHOWN = 10
UNNAMED_SHOWN = 10
OTHER_WORK = tr(
    "This student has handed in work since the page was opened, so nothing was saved. Open the "
    "page again, and look at that work."
)
OTHER_MARK = tr(
    "The mark or the answer of {task} has changed since the page was opened, so nothing was saved. "
    "Open the page again."
)


@router.get("/class")
def dashboard(context: CurrentContext, book: StaffGradebook) -> Response:
    people = book.people()
    summaries = [summary(book, name, people) for name in book.graded_assignments()]
    results = [result for each in summaries for result in each.results]
    return context.page(
        "class.html",
        book=book,
        summaries=summaries,
        waiting=[attempt for result in results for attempt in result.waiting],
        size=len(people),
        requests=sum(not request.answered for request in requests(book)),
    )


@router.get("/class/questions")
def missed_questions(context: CurrentContext, book: StaffGradebook) -> Response:
    missed = list(islice(_missed_questions(context), QUESTIONS_SHOWN))
    return context.page("missed.html", book=book, missed=missed)


@router.get("/class/grades/{name}")
def grades(context: CurrentContext, book: StaffGradebook, name: str) -> Response:
    figures = summary(book, released(book, name))
    scored = (result for result in figures.results if result.has_score)
    tasks = [task for result in scored for task in result.tasks if not task.by_hand]
    heat = Counter(
        (t.mistake, t.name) for t in tasks if t.status not in ("passed", "unmarked", None)
    )
    groups = mistake_groups(reports := list(counted_reports(book, figures.results)))
    alike = [group for group in groups if not group.mistake and len(group.students) > 1]
    for place, group in enumerate(alike := alike[:UNNAMED_SHOWN]):
        for task in group.tasks:
            heat[f"#{place}", task] = len(group.students)
            heat[None, task] -= len(group.students)
    return context.page(
        "grades.html",
        book=book,
        name=name,
        summary=figures,
        task_names=list(book.release(name).points),
        heat=+heat,
        alike=alike,
        missing_tests=missing_tests(reports),
    )


@router.get("/class/grades/{name}/{student}")
def work(
    context: CurrentContext, book: StaffGradebook, name: str, student: str, attempt: str = ""
) -> Response:
    """Show a student's attempts, with the form to mark this one, or else the one that counts."""
    released(book, name)
    database, user = book.database, book.user(student)
    if not user or user.role != "student":
        raise Refusal(404)
    person = person_of(user)
    result = book.results(name, [person])[student]
    report = attempts.report(database, result.attempt)
    shown, scorer = _attempt(result, attempt) or result.work, scorer_of(result)
    elsewhere = marks.answered_elsewhere(result, _named(result, shown))
    grades = [grade for grade in scorer.grades(shown) if grade.name not in elsewhere]
    extension = database.record(Extension, "extensions", assignment=name, learner=student)
    return context.page(
        "student.html",
        book=book,
        name=name,
        person=person,
        dropped=user.dropped,
        version=marks.version,
        held=held_reports(book, [result]),
        extension=extension or Extension(student),
        result=result,
        shown=shown,
        grades=[(grade, scorer.mark(grade.name, shown)) for grade in grades],
        report=final_report(result, report, context.language, book.zone),
        attempts=[
            (
                attempt,
                attempt_report(result, attempt, attempts.report(database, attempt)),
                listings(database, attempt),
            )
            for attempt in reversed(result.attempts)
        ],
    )


@router.post("/class/grades/{name}/{student}/mark")
def mark(
    context: CurrentContext, book: StaffGradebook, name: str, student: str, attempt: Field = ""
) -> Response:
    """Save the scores and comments that were edited. An emptied score is automatic again.

    The button of a held task sends its name as `accept`, and from the queue it sends `queue` too.
    """
    edited, edits = context.edited, {}
    with book.database.transaction():
        result = book.result(released(book, name), student)
        if not (shown := _attempt(result, attempt)) and result.work:
            raise UserError(OTHER_WORK)
        for task in book.release(name).points:
            old = scorer_of(result).mark(task, shown) or Mark(student, task, None, None)
            typed, comment = edited.get(f"score:{task}"), edited.get(f"comment:{task}", old.comment)
            score = old.score if typed is None else parse_points(typed)
            edit = marks.Edit(
                score=UNSET if score == old.score else score,
                comment=UNSET if comment == old.comment else comment,
                accept=task == edited.get("accept"),
            )
            if edit != marks.Edit():  # or it is saved already, as after a double click
                if context.form.get(f"seen:{task}") != marks.version(result, task, shown):
                    raise UserError(OTHER_MARK.format(task=task))
                edits[task] = edit
        lines = marking.mark(book, name, student, author(context), edits, _named(result, shown))
    return _saved(context, name, student, lines)


@router.post("/class/grades/{name}/{student}/choose")
def choose(
    context: CurrentContext, book: StaffGradebook, name: str, student: str, attempt: Field = ""
) -> Response:
    chosen = _attempt(book.result(released(book, name), student), attempt)
    return _saved(
        context, name, student, marking.choose(book, name, student, author(context), chosen)
    )


@router.post("/class/grades/{name}/{student}/extend")
def extend(
    context: CurrentContext,
    book: StaffGradebook,
    name: str,
    student: str,
    days: Field = "",
    until: Field = "",
    minutes: Field = "",
) -> Response:
    """Set an extension by days or by its end, or more minutes. An emptied field removes its own."""
    released(book, name)
    time, dates = None, context.edited.keys() & {"days", "until"}
    if days and until and len(dates) == 1:  # the new kind replaces the old
        days, until = (days, "") if "days" in dates else ("", until)
    if days and until:
        raise UserError(tr("Give either a number of days or a time, and leave the other empty."))
    if dates:
        time = parse_time(until, book.zone) if until else number(days or "0", tr("Days"))
    more = number(minutes or "0", tr("More minutes")) if "minutes" in context.edited else None
    lines = rules.extend(book, name, student, author(context), time, more)
    return _saved(context, name, student, lines)


@router.post("/class/grades/{name}/{student}/excuse")
def excuse(
    context: CurrentContext, book: StaffGradebook, name: str, student: str, undo: Flag
) -> Response:
    lines = totals.excuse(book, released(book, name), student, author(context), undo)
    return _saved(context, name, student, lines)


def _named(result: Result, shown: Attempt | None) -> Attempt | None:
    """Return the attempt of a page, unless the page is about the work that counts."""
    return None if shown == (result.attempt or result.work) else shown


def _attempt(result: Result, number: str) -> Attempt | None:
    """Return the student's attempt with this id, if a form or an address names one."""
    found = next((attempt for attempt in result.attempts if str(attempt.id) == number), None)
    if number and not found:
        raise Refusal(404)
    return found


def _saved(context: RequestContext, name: str, student: str, lines: list[Text]) -> Response:
    page = address("marking", name) if "queue" in context.form else address("grades", name, student)
    return done(context, page, tr("Saved."), *lines)


def _missed_questions(context: RequestContext) -> Iterator[tuple[overview.Misses, Bank, Asked]]:
    """Yield those that are still in their banks, each with one draw of its numbers."""
    known = {(bank.id, q.id): (bank, q) for bank in context.study.banks for q in bank.questions}
    for misses in overview.most_missed(context.database):
        if found := known.get((misses.bank, misses.question)):
            yield misses, found[0], context.site.library.ask(*found, seed=0)
