"""Where a learner stands, derived from the latest answers and checks, and what to do next."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from msgspec import Struct

from nearbayes.course import Assignment, Course
from nearbayes.learning.quiz.bank import Bank, Goal
from nearbayes.learning.quiz.schedule import agenda, due_now
from nearbayes.locale import tr
from nearbayes.report import Status
from nearbayes.store.history import History
from nearbayes.text import Text

REVIEW = tr("Review what is due ({count}).")
TASK = tr("Work on {task} in “{title}”.")
QUIZ = tr("Take the quiz “{title}”.")
CARDS = tr("Learn the new cards ({count}).")


class TaskStanding(Struct, frozen=True):
    """`status` is None until the task has been checked."""

    name: str
    score: float
    max_score: float
    status: Status | None


class AssignmentStanding(Struct, frozen=True):
    name: str
    title: Text
    score: float
    max_score: float
    tasks: tuple[TaskStanding, ...]

    @property
    def begun(self) -> bool:
        return any(task.status for task in self.tasks)


class BankStanding(Struct, frozen=True):
    """`right` counts the questions whose latest answer was right."""

    id: str
    title: Text
    right: int
    answered: int
    total: int


class GoalStanding(Struct, frozen=True):
    """`done` of the goal's `total` tasks and questions; the rest are listed."""

    bank: str
    text: Text
    done: int
    total: int
    open_tasks: tuple[str, ...]
    open_questions: tuple[str, ...]

    @property
    def met(self) -> bool:
        return self.done == self.total


class Step(Struct, frozen=True):
    """Something to do. `target` is an assignment's name, a bank's id, or empty for review."""

    kind: Literal["review", "task", "quiz"]
    target: str
    text: Text


class Progress(Struct, frozen=True):
    """`next_due` is when the next item falls due. `steps` start with the most pressing."""

    assignments: tuple[AssignmentStanding, ...]
    banks: tuple[BankStanding, ...]
    goals: tuple[GoalStanding, ...]
    due: int
    new_cards: int
    next_due: datetime | None
    steps: tuple[Step, ...]


def progress(course: Course, banks: Sequence[Bank], history: History, now: datetime) -> Progress:
    assignments = tuple(_assignment(a, history) for a in course.assignments.values())
    quizzes = tuple(bank_standing(bank, history) for bank in banks if bank.questions)
    goals = tuple(_goal(bank, goal, history) for bank in banks for goal in bank.goals)
    entries = agenda(banks, history)
    new_cards = sum(entry.at is None for entry in entries)
    due = len(due_now(entries, now)) - new_cards
    next_due = next((entry.at for entry in entries if entry.at and entry.at > now), None)
    steps = _steps(assignments, quizzes, due, new_cards)
    return Progress(assignments, quizzes, goals, due, new_cards, next_due, steps)


def bank_standing(bank: Bank, history: History) -> BankStanding:
    answers = [a for q in bank.questions if (a := history.answers.get((bank.id, q.id)))]
    right = sum(answer.correct for answer in answers)
    return BankStanding(bank.id, bank.title, right, len(answers), len(bank.questions))


def _assignment(assignment: Assignment, history: History) -> AssignmentStanding:
    tasks = []
    for task in assignment.tasks:
        mark = history.tasks.get(task.name)
        score, status = (mark.score, mark.status) if mark else (0, None)
        tasks.append(TaskStanding(task.name, score, task.points, status))
    total = round(sum(task.score for task in tasks), 2)
    return AssignmentStanding(
        assignment.name, assignment.title, total, assignment.points, (*tasks,)
    )


def _goal(bank: Bank, goal: Goal, history: History) -> GoalStanding:
    passed = {name for name, mark in history.tasks.items() if mark.status == "passed"}
    right = {q for (b, q), answer in history.answers.items() if b == bank.id and answer.correct}
    tasks = tuple(name for name in goal.tasks if name not in passed)
    questions = tuple(name for name in goal.questions if name not in right)
    total = len(goal.tasks) + len(goal.questions)
    return GoalStanding(bank.id, goal.text, total - len(tasks + questions), total, tasks, questions)


def _steps(
    assignments: Sequence[AssignmentStanding],
    banks: Sequence[BankStanding],
    due: int,
    new_cards: int,
) -> tuple[Step, ...]:
    steps = [Step("review", "", REVIEW.format(count=due))] if due else []
    steps += [
        Step("task", assignment.name, TASK.format(task=task.name, title=assignment.title))
        for assignment in sorted(assignments, key=lambda assignment: not assignment.begun)
        for task in assignment.tasks
        if task.status != "passed"
    ][:1]
    unfinished = [bank for bank in banks if bank.answered < bank.total]
    if unfinished:
        bank = next((bank for bank in unfinished if bank.answered), unfinished[0])
        steps.append(Step("quiz", bank.id, QUIZ.format(title=bank.title)))
    if new_cards and not due:
        steps.append(Step("review", "", CARDS.format(count=new_cards)))
    return tuple(steps)
