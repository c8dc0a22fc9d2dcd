"""What is saved about a learner, in the form that the review schedule and progress read it."""

from datetime import datetime

from msgspec import Struct

from nearbayes.store.records import Attempt

ItemKey = tuple[str, str]
"""A bank's id, and the id of one of its questions or cards."""

REVIEW = 0
"""The round of an answer given in review. Passes through a bank count from 1."""


class QuizAnswer(Struct, frozen=True):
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


class NamedMistake(Struct, frozen=True):
    """A mistake that was named in a task, and when it was last made."""

    task: str
    mistake: str
    at: datetime


class History(Struct, frozen=True):
    """The latest answer to each question, the schedule, every attempt and the named mistakes."""

    answers: dict[ItemKey, QuizAnswer]
    memories: dict[ItemKey, Memory]
    attempts: list[Attempt]
    mistakes: list[NamedMistake]
