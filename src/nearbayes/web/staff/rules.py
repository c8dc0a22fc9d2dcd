"""What is open, and the form that releases an assignment or changes its rules."""

from concurrent.futures import wait
from datetime import datetime, tzinfo
from typing import Any
from urllib.parse import unquote

from fastapi import APIRouter, Depends
from fastapi.responses import Response
from msgspec.structs import replace

from nearbayes.adapters.nbgrader.release import release as publish
from nearbayes.classroom.actions.rules import set_rules, with_rules
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.quizzes import (
    open_for_practice,
    possible_quizzes,
    release_quiz,
    withheld_banks,
)
from nearbayes.classroom.times import parse_time
from nearbayes.locale import tr
from nearbayes.scoring.policy import feedback_shown, is_closed, own_policy
from nearbayes.store.records import Dates, Policy, Release, now
from nearbayes.text import UserError
from nearbayes.web.request.context import CurrentContext, RequestContext
from nearbayes.web.request.refusal import UNREADABLE, Refusal
from nearbayes.web.staff.shared import (
    InstructorGradebook,
    StaffGradebook,
    address,
    author,
    class_mode,
    done,
    number,
)

router = APIRouter(prefix="/class/rules")

PATIENCE_SECONDS = 15
CHOICES = {"counts": ("best", "last"), "feedback": ("full", "score", "none")}


def _find_new_assignments(context: CurrentContext) -> None:
    if context.is_staff:
        class_mode(context).mirror.find_new_assignments()


@router.get("", dependencies=[Depends(_find_new_assignments)])
def what_is_open(context: CurrentContext, book: StaffGradebook) -> Response:
    releases, people, at = book.releases(), book.people().values(), now()
    rows = []
    for name, release in releases.items():
        own = [r.policy for r in book.results(name, people).values() if r.extended]
        dates = {
            section: own_policy(release.policy, section, None, book.zone)
            for section in ("", *release.policy.sections)
        }
        rows.append((release, dates, len(own), sum(not is_closed(each, at) for each in own)))
    return context.page(
        "open.html",
        book=book,
        rows=[row for row in rows if row[0].visible],
        hidden=[each for each in _releasable(context, book).values() if not each.visible],
        withheld=withheld_banks(book, context.library),
        now=at,
        is_closed=is_closed,
        feedback_shown=feedback_shown,
    )


@router.get("/{name}")
def rules(context: CurrentContext, book: InstructorGradebook, name: str) -> Response:
    release = _current(context, book, name)
    sections = {person.section for person in book.people().values()} - {""}
    dates = {
        section: release.policy.sections.get(section, Dates())
        for section in sorted(sections | release.policy.sections.keys())
    }
    return context.page("rules.html", book=book, name=name, release=release, sections=dates)


@router.post("/{name}")
def save(context: CurrentContext, book: InstructorGradebook, name: str) -> Response:
    by, page = author(context), address("rules", name)
    with book.database.transaction():
        release = _current(context, book, name)
        new = _read_rules(context.edited, release.policy, book.zone)
        with_rules(book, release, **new)
        if release.visible:
            lines = set_rules(book, name, by, **new)
        elif release.bank:
            lines = release_quiz(book, release.bank, by, **new)
    if release.visible or release.bank:
        return done(context, page, *lines)
    page = address("work", name)
    job = class_mode(context).jobs.start(page, tr("Release"), publish, name, by=by, **new)
    if wait([job], PATIENCE_SECONDS).done and (error := job.result().error):
        raise UserError(error)
    return done(context, page)


@router.post("/{name}/practice")
def practice(context: CurrentContext, book: InstructorGradebook, name: str) -> Response:
    bank, opens = _current(context, book, name).bank, context.form.get("opens", "")
    lines = open_for_practice(book, bank, author(context), _time(opens, book.zone))
    return done(context, "/class/rules", *lines)


def _releasable(context: RequestContext, book: Gradebook) -> dict[str, Release]:
    """Return every assignment and bank, as it has been released or else as it would start."""
    every = {name: Release(name, {}, visible=False) for name in book.folder.course.assignments}
    every |= {n: quiz for n, quiz in possible_quizzes(context.library).items() if n not in every}
    return {name: book.find_release(name) or new for name, new in (every | book.quizzes()).items()}


def _current(context: RequestContext, book: Gradebook, name: str) -> Release:
    if not (release := _releasable(context, book).get(name)):
        raise Refusal(404)
    return release


def _read_rules(edited: dict[str, str], policy: Policy, zone: tzinfo) -> dict[str, Any]:
    """Turn the form's fields into those of a policy. A section's are named like `due:A`."""
    rules: dict[str, Any] = {}
    sections = dict(policy.sections)
    for field, text in edited.items():
        match field.split(":", 1):
            case ["due" | "closes" as which, quoted]:
                section, time = unquote(quoted), {which: _time(text, zone)}
                sections[section] = replace(sections.get(section, Dates()), **time)
                rules["sections"] = {s: dates for s, dates in sections.items() if dates != Dates()}
            case ["opens" | "due" | "closes"]:
                rules[field] = _time(text, zone)
            case ["counts" | "feedback"]:
                if text not in CHOICES[field]:
                    raise Refusal(400, UNREADABLE)
                rules[field] = text
            case ["attempts"]:
                limit = number(text or "0", tr("Attempts allowed"))
                if limit not in range(10_000):
                    raise UserError(tr("A limit on attempts is a whole number, or empty for none."))
                rules[field] = int(limit) or None
            case ["weight"]:
                rules[field] = number(text, tr("Weight"))
            case ["minutes"]:
                rules[field] = number(text or "0", tr("Minutes from Begin")) or None
            case ["category"]:
                rules[field] = text
            case ["late_percent"]:
                rules[field] = number(text, tr("Late penalty")) if text else None
    return rules


def _time(text: str, zone: tzinfo) -> datetime | None:
    return parse_time(text, zone) if text else None
