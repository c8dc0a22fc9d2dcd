"""`progress`: shows tasks, quizzes, the checklist and what to do next, on one screen."""

from __future__ import annotations

import json
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nearbayes.cli import layout
from nearbayes.cli.quiz import next_review, open_study
from nearbayes.cli.settings import Settings
from nearbayes.locale import tr
from nearbayes.study.lessons import Link
from nearbayes.study.quiz.formulas import plain
from nearbayes.text import Language, Text

if TYPE_CHECKING:
    from nearbayes.course import Course
    from nearbayes.study.practice import Study
    from nearbayes.study.progress import AssignmentProgress, GoalProgress, Progress, Suggestion

TASKS = tr("Tasks")
QUIZZES = tr("Quizzes (right)")
CHECKLIST = tr("Checklist (`progress --goals` says what to read for each)")
NEXT = tr("Next")
ALL_DONE = tr("Everything is done.")
CONFIRM = tr("Erase every saved answer, review, check and hint? Your code stays as it is. [y/N] ")
ERASED = tr("Your progress has been reset.")
KEPT = tr("Nothing was erased.")

DONE, FAILED, OPEN = click.style("✓", fg="green"), click.style("✗", fg="red"), "·"
SIGNS = {"passed": DONE, "unmarked": click.style("?", fg="cyan"), None: OPEN}


@click.command()
@click.option("--json", "as_json", is_flag=True, help="All of it, as JSON.")
@click.option(
    "--goals", is_flag=True, help="The checklist, with the section to read for each unmet goal."
)
@click.option("--reset", is_flag=True, help="Erase your progress, if you confirm.")
@click.pass_obj
def progress(settings: Settings, as_json: bool, goals: bool, reset: bool) -> None:
    """Show where you stand and what to do next."""
    with open_study(settings) as study:
        if reset:
            _reset(study, settings.language)
        elif as_json:
            click.echo(json.dumps(study.as_json(settings.language)))
        elif goals:
            click.echo("\n".join(_checklist(study, settings)))
        else:
            click.echo("\n".join(_screen(study, settings)))


def _reset(study: Study, language: Language) -> None:
    click.echo(CONFIRM[language], nl=False)
    agreed = sys.stdin.readline().strip().lower() in ("y", "yes", "是")
    if agreed:
        study.store.reset()
    click.echo((ERASED if agreed else KEPT)[language])
    click.get_current_context().exit(0 if agreed else 1)


def _screen(study: Study, settings: Settings) -> list[str]:
    language = settings.language

    def section(title: Text, lines: list[str]) -> list[str]:
        return [click.style(title[language], bold=True), *lines] if lines else []

    summary = study.progress()
    columns, height = shutil.get_terminal_size()
    tasks = layout.table([_assignment(assignment) for assignment in summary.assignments])
    quizzes = layout.table(
        [(_tick(b.right == b.total), b.id, f"{b.right}/{b.total}") for b in summary.banks], gap=1
    )
    goals = [_goal(goal, language) for goal in summary.goals]
    half = (len(goals) + 1) // 2
    checklist = layout.beside(layout.table(goals[:half], 1), layout.table(goals[half:], 1), columns)
    blocks = (
        layout.beside(section(TASKS, tasks), section(QUIZZES, quizzes), columns),
        section(CHECKLIST, checklist),
        section(NEXT, _next(study, summary, settings)),
    )
    spaced = [line for block in blocks if block for line in (*block, "")][:-1]
    return spaced if len(spaced) < height else list(filter(None, spaced))


def _checklist(study: Study, settings: Settings) -> list[str]:
    rows = []
    for goal in study.progress().goals:
        link = None if goal.met else study.goal_link(goal)
        rows.append(
            (*_goal(goal, settings.language), _styled(link.command, settings) if link else "")
        )
    return layout.table(rows, 1)


def _assignment(assignment: AssignmentProgress) -> tuple[str, ...]:
    marks = (SIGNS.get(task.status, FAILED) for task in assignment.tasks)
    return assignment.name, " ".join(marks), f"{assignment.score:g}/{assignment.max_score:g}"


def _goal(goal: GoalProgress, language: Language) -> tuple[str, ...]:
    return _tick(goal.met), plain(goal.text[language]), f"{goal.done}/{goal.total}"


def _next(study: Study, summary: Progress, settings: Settings) -> list[str]:
    language = settings.language
    if not summary.steps:
        later = [next_review(summary.next_due)] if summary.next_due else []
        return [text[language] for text in (ALL_DONE, *later)]
    rows = [(_command(step, summary, settings.course), step.text) for step in summary.steps]
    if reading := _reading(study, summary):
        rows.insert(0, (reading[0].command, reading[1]))
    return layout.table([(_styled(run, settings), plain(why[language])) for run, why in rows])


def _reading(study: Study, summary: Progress) -> tuple[Link, Text] | None:
    """Return the current lesson if it is unread, or else the section for its first unmet goal."""
    from nearbayes.study.lessons import path

    lessons, visits = study.library.lessons, study.store.visits()
    steps = {name: path.steps_of(one, (), summary, visits) for name, one in lessons.by_name.items()}
    if (name := path.current(steps)) is None:
        return None
    if path.next_step(steps[name]) == steps[name][0]:
        return Link(name), tr("Read the lesson.")
    for goal in summary.goals:
        if not goal.met and goal.bank in lessons.by_name[name].quizzes:
            link = study.goal_link(goal)
            return (link, goal.text) if link else None
    return None


def _command(step: Suggestion, summary: Progress, course: Course) -> str:
    if step.kind != "task":
        return f"nearbayes {step.kind} {step.target}".strip()
    script, notebook = (Path(step.target + suffix) for suffix in (".py", ".ipynb"))
    usual = Path(step.target) if course.assignment(step.target).modules else script
    file = notebook if notebook.is_file() else usual
    begun = file.exists() or any(assignment.begun for assignment in summary.assignments)
    return f"nearbayes check {file}" if begun else "nearbayes start"


def _styled(command: str, settings: Settings) -> str:
    return click.style(settings.with_options(command), fg="cyan")


def _tick(done: bool) -> str:
    return DONE if done else OPEN
