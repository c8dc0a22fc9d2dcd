"""What is saved about a learner, in the form that scheduling and standing read it."""

from datetime import datetime

from msgspec import Struct

from nearbayes.report import Status

Key = tuple[str, str]
"""A bank's id, and the id of one of its questions or cards."""

REVIEW = 0
"""The round of an answer given in review. Passes through a bank count from 1."""


class Answer(Struct, frozen=True):
    bank: str
    question: str
    round: int
    seed: int
    reply: str
    correct: bool
    at: datetime


class Memory(Struct, frozen=True):
    """An item's place in the schedule. `state` is the `fsrs` card, as JSON."""

    due: datetime
    state: str


class TaskMark(Struct, frozen=True):
    task: str
    score: float
    status: Status
    mistake: str | None
    at: datetime


class History(Struct, frozen=True):
    """The latest of everything. `mistakes` has the last time each was named in each task."""

    answers: dict[Key, Answer]
    memories: dict[Key, Memory]
    tasks: dict[str, TaskMark]
    mistakes: list[TaskMark]
