"""A learner's progress, worked out from their answers and results, and what to do next."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Literal

from msgspec import Struct

from nearbayes.course import Assignment, Course
from nearbayes.locale import tr
from nearbayes.report import Status
from nearbayes.scoring import Result, own_results
from nearbayes.store.history import History, ItemKey, QuizAnswer
from nearbayes.study.quiz.bank import Bank, Goal
from nearbayes.study.quiz.schedule import due_now, review_items
from nearbayes.text import Text

REVIEW = tr("Review what is due ({count}).")
TASK = tr("Work on {task} in “{title}”.")
QUIZ = tr("Take the quiz “{title}”.")
CARDS = tr("Learn the new cards ({count}).")


class TaskProgress(Struct, frozen=True):
    """A task's result. Its `status` is None until it has been checked."""

    name: str
    score: float
    max_score: float
    status: Status | None


class AssignmentProgress(Struct, frozen=True):
    name: str
    title: Text
    score: float
    max_score: float
    tasks: tuple[TaskProgress, ...]

    @property
    def begun(self) -> bool:
        """Whether some task was attempted. An untouched stub begins nothing."""
        return any(task.status not in (None, "missing") for task in self.tasks)


class BankProgress(Struct, frozen=True):
    """A learner's state in a bank, or in one pass through it. A question's last answer counts."""

    id: str
    title: Text
    right: int
    answered: int
    total: int

    @property
    def missed(self) -> int:
        return self.answered - self.right

    @property
    def score(self) -> Text:
        said = tr("{title}: {right} of {total} right.")
        return said.format(title=self.title, right=self.right, total=self.total)


class GoalProgress(Struct, frozen=True):
    """How many of a goal's tasks and questions are done, and which are still open."""

    bank: str
    text: Text
    done: int
    total: int
    open_tasks: tuple[str, ...]
    open_questions: tuple[str, ...]

    @property
    def met(self) -> bool:
        return self.done == self.total


class Suggestion(Struct, frozen=True):
    """Something to do. `target` is an assignment's name, a bank's id, or empty for review."""

    kind: Literal["review", "task", "quiz"]
    target: str
    text: Text


class Progress(Struct, frozen=True):
    """All that a learner has done, and the `steps` to take next, the most pressing first."""

    assignments: tuple[AssignmentProgress, ...]
    banks: tuple[BankProgress, ...]
    goals: tuple[GoalProgress, ...]
    due: int
    new_cards: int
    next_due: datetime | None
    steps: tuple[Suggestion, ...]


def progress(
    course: Course,
    banks: Sequence[Bank],
    history: History,
    now: datetime,
    results: Mapping[str, Result] | None = None,
) -> Progress:
    """Sum up a learner's work. In a class, pass the `results` of the released assignments."""
    if results is None:
        results = own_results(course, history.attempts)
    assignments = tuple(_assignment(course.assignment(name), results[name]) for name in results)
    quizzes = tuple(bank_progress(bank, history.answers) for bank in banks if bank.questions)
    passed = _passed(course, assignments)
    goals = tuple(_goal(bank, goal, history, passed) for bank in banks for goal in bank.goals)
    entries = review_items(banks, history)
    new_cards = sum(entry.at is None for entry in entries)
    due = len(due_now(entries, now)) - new_cards
    next_due = next((entry.at for entry in entries if entry.at and entry.at > now), None)
    waiting = {name for name, result in results.items() if not result.can_be_improved(now)}
    steps = _steps(assignments, quizzes, due, new_cards, waiting)
    return Progress(assignments, quizzes, goals, due, new_cards, next_due, steps)


def bank_progress(bank: Bank, given: Mapping[ItemKey, QuizAnswer]) -> BankProgress:
    answers = [a for q in bank.questions if (a := given.get((bank.id, q.id)))]
    right = sum(answer.correct for answer in answers)
    return BankProgress(bank.id, bank.title, right, len(answers), len(bank.questions))


def _assignment(assignment: Assignment, result: Result) -> AssignmentProgress:
    known = result.has_score
    tasks = tuple(
        TaskProgress(t.name, (known and t.score) or 0, t.max_score, t.status if known else None)
        for t in result.tasks
    )
    score = result.score if known else 0
    return AssignmentProgress(assignment.name, assignment.title, score, result.max_score, tasks)


def _passed(course: Course, assignments: Sequence[AssignmentProgress]) -> set[str]:
    """Return the passed tasks as goals name them: `assignment/task`, or `task` for all so named."""
    full = {(a.name, t.name) for a in assignments for t in a.tasks if t.status == "passed"}
    every = ((a.name, task) for a in course.assignments.values() for task in a.task_names)
    still_open = {task for name, task in every if (name, task) not in full}
    return {f"{name}/{task}" for name, task in full} | ({task for _, task in full} - still_open)


def _goal(bank: Bank, goal: Goal, history: History, passed: set[str]) -> GoalProgress:
    answers = {name: history.answers.get((bank.id, name)) for name in goal.questions}
    right = {name for name, answer in answers.items() if answer and answer.correct}
    tasks = tuple(name for name in goal.tasks if name not in passed)
    questions = tuple(name for name in goal.questions if name not in right)
    total = len(goal.tasks) + len(goal.questions)
    return GoalProgress(bank.id, goal.text, total - len(tasks + questions), total, tasks, questions)


def _steps(
    assignments: Sequence[AssignmentProgress],
    banks: Sequence[BankProgress],
    due: int,
    new_cards: int,
    waiting: set[str],
) -> tuple[Suggestion, ...]:
    steps = [Suggestion("review", "", REVIEW.format(count=due))] if due else []
    steps += [
        Suggestion("task", assignment.name, TASK.format(task=task.name, title=assignment.title))
        for assignment in sorted(assignments, key=lambda assignment: not assignment.begun)
        for task in assignment.tasks
        if task.status != "passed" and assignment.name not in waiting
    ][:1]
    unfinished = [bank for bank in banks if bank.answered < bank.total]
    if unfinished:
        bank = next((bank for bank in unfinished if bank.answered), unfinished[0])
        steps.append(Suggestion("quiz", bank.id, QUIZ.format(title=bank.title)))
    if new_cards and not due:
        steps.append(Suggestion("review", "", CARDS.format(count=new_cards)))
    return tuple(steps)
