"""Takes a submission from the site, after the checks that need no grader."""

import io
import re
from datetime import datetime
from pathlib import PurePosixPath, PureWindowsPath
from typing import NamedTuple

from nearbayes.classroom.intake import is_same_work, mix_up, take_work
from nearbayes.course import Assignment
from nearbayes.files.notebook import read_notebook
from nearbayes.files.text import decode
from nearbayes.files.walk import Entry, is_safe_name
from nearbayes.locale import tr
from nearbayes.scoring import Outlook, Result, outlook
from nearbayes.scoring.policy import LateRule, days_late
from nearbayes.store import attempts
from nearbayes.store.records import Attempt
from nearbayes.submission.reader import MAX_CODE_BYTES, script_problem, source_suffix
from nearbayes.text import COMMA, Text
from nearbayes.uploads.archive import Contents, read_entries
from nearbayes.web.request.context import RequestContext
from nearbayes.web.request.refusal import Refusal
from nearbayes.web.student.own_files import own_files, with_earlier_files

MAX_WAITING = 3

WRONG_TYPE = tr("Choose a .py file, an .ipynb notebook or a zip. Nothing was submitted.")
BROKEN_NOTEBOOK = tr("That is not a whole notebook. Save it again from Jupyter.")
WHICH_MODULE = tr("Name the file as one of {modules}, or upload the whole folder as a zip.")
NONE_LEFT = tr("You have no attempts left.")
UNUSABLE = tr("{problem} Nothing was submitted.")
STILL_WAITING = tr(
    "{count} of your submissions are still being graded. Send this one when they are done."
).format(count=MAX_WAITING)


class Consent(NamedTuple):
    """What a form says: whether its box was ticked, and the `cost_summary` that its page stated."""

    to_replace: bool
    cost: str


def cost_summary(ahead: Outlook) -> str:
    """Return a text that changes whenever the page's warning about submitting now would."""
    return f"{ahead.closed} {ahead.days_late} {ahead.percent:.0f} {ahead.attempts_left == 1}"


def needs_consent(result: Result, ahead: Outlook, late_rule: LateRule) -> bool:
    """Whether a submission now would take the place of one that is fewer days late."""
    due, at = result.policy.due, result.submitted
    earlier = days_late(due, at, late_rule.zone) if due and at else 0
    return ahead.replaces and ahead.days_late > earlier


def hand_in(
    context: RequestContext,
    name: str,
    filename: str,
    data: bytes,
    consent: Consent,
    from_editor: bool = False,
    beside: Contents | None = None,
) -> tuple[Attempt, bool] | None:
    """Store and queue the work, with any files `beside` it. Return its attempt, and if that is new.

    Return None if the learner must first be told what it costs. Their latest work costs nothing.
    """
    site, learner, at = context.site, context.learner, context.received
    assignment, database = context.assignment(name), context.database
    site.rates.count("submission", learner)
    site.rates.count("megabyte", learner, len(data) >> 20)
    files, notes = _files(assignment, filename, data)
    if problem := mix_up(site.course, assignment, files, context.assignment_names):
        raise Refusal(400, UNUSABLE.format(problem=problem))
    main = next(iter(files))
    if from_editor or (assignment.modules and source_suffix(filename) == ".py"):
        files = own_files(context, name, decode(data)) | files
    with site.mode.changing(database, learner, name):  # so two tabs cannot both take a last attempt
        result = context.result(name)
        if assignment.runner == "cells" and result.attempts and source_suffix(filename):
            earlier = attempts.files(database, result.attempts[-1])
            files = with_earlier_files(site.course.source_folder(name), earlier, files)
        if beside:
            files, notes = _with_neighbours(assignment, files, main, beside), beside.notes
        latest = max(result.attempts, key=Attempt.position, default=None)
        if latest and latest.at and is_same_work(attempts.files(database, latest), files):
            taken = latest, False
        elif _is_agreed(result, site.mode.late_rule, at, consent):
            taken = take_work(database, learner, name, files, at, "site", notes=notes)
        else:
            return None
    site.queue.request(learner, name)
    return taken


def read_zip(data: bytes, assignment: Assignment | None = None) -> Contents:
    return read_entries([Entry(("work.zip",), len(data), lambda: io.BytesIO(data))], assignment)


def _is_agreed(result: Result, late_rule: LateRule, at: datetime, consent: Consent) -> bool:
    """Whether the learner has agreed to what new work costs. Refuse it if the rules allow none."""
    ahead = outlook(result, late_rule, at)
    if ahead.attempts_left == 0:
        raise Refusal(403, UNUSABLE.format(problem=NONE_LEFT))
    if consent.cost not in ("", cost_summary(ahead)):
        return False
    if needs_consent(result, ahead, late_rule) and not consent.to_replace:
        return False
    waiting = [a for a in result.attempts if a.origin == "site" and not (a.report or a.fault)]
    if len(waiting) >= MAX_WAITING:
        raise Refusal(429, STILL_WAITING)
    return True


def _with_neighbours(
    assignment: Assignment, files: dict[str, bytes], main: str, beside: Contents
) -> dict[str, bytes]:
    """Put files in the folder of the `main` one, except any that could be graded in its place."""
    main = main if main in files else list(files)[-1]  # it has gone into an earlier copy's folder
    placed = {str(PurePosixPath(main).parent / p): data for p, data in beside.by_path.items()}
    rivals = () if assignment.modules else (assignment.file, f"{assignment.name}.ipynb")
    return files | {path: placed[path] for path in placed if path not in (main, *rivals)}


def _files(
    assignment: Assignment, filename: str, data: bytes
) -> tuple[dict[str, bytes], tuple[Text, ...]]:
    """Return the files to keep, and notes on any that a zip holds and we leave out."""
    if filename.lower().endswith(".zip"):
        contents = read_zip(data, assignment)
        if not (sources := list(filter(source_suffix, contents.by_path))):
            raise Refusal(400, WRONG_TYPE)
        problems = (_evident_problem(path, contents.by_path[path]) for path in sources)
        if (problem := next(problems)) and all(problems):
            raise Refusal(400, UNUSABLE.format(problem=problem))
        return contents.by_path, contents.notes
    if not (suffix := source_suffix(filename)):
        raise Refusal(400, WRONG_TYPE)
    own = PureWindowsPath(filename).name
    own = own if is_safe_name(own) and len(own) < 100 else assignment.name + suffix
    if problem := _evident_problem(own, data):
        raise Refusal(400, UNUSABLE.format(problem=problem))
    own = re.sub(r" ?\(\d+\)(?=\.\w+$)", "", own)
    if assignment.runner == "cells":
        return {own: data}, ()
    if suffix == ".ipynb":
        return {assignment.name + suffix: data}, ()
    paths = [path for path in assignment.modules if PurePosixPath(path).name == own]
    if assignment.modules[1:] and len(paths) != 1:
        problem = WHICH_MODULE.format(modules=COMMA.join(assignment.modules))
        raise Refusal(400, UNUSABLE.format(problem=problem))
    return {paths[0] if paths else assignment.file: data}, ()


def _evident_problem(filename: str, data: bytes) -> Text | None:
    """Say why this cannot be anyone's homework."""
    if source_suffix(filename) == ".py":
        return script_problem(filename, decode(data)[:MAX_CODE_BYTES])
    try:
        read_notebook(data)
    except ValueError:
        return BROKEN_NOTEBOOK
    return None
