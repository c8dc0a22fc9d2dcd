"""The records that the store keeps about homework. Every time in them is in UTC."""

from datetime import UTC, datetime
from typing import Any, Literal

from msgspec import Struct, field

from nearbayes.report import Status
from nearbayes.text import EMPTY, Text

OWNER = ""
"""The user id of whoever owns the file: the learner who works alone, or the instructor."""

Origin = Literal["site", "check", "exchange", "download", "folder"]
Role = Literal["student", "assistant"]

EARLIEST = datetime.min.replace(tzinfo=UTC)


def now() -> datetime:
    return datetime.now(UTC)


class TaskScore(Struct, frozen=True, array_like=True, gc=False):
    """The part of a report's `TaskResult` that tables and totals need.

    Only a task that is held, because its pass is not confirmed, has a `claimed` score.
    """

    name: str
    score: float
    max_score: float
    status: Status
    mistake: str | None = None
    answer: str = ""
    behaviour: str = ""
    claimed: float = 0


class Attempt(Struct, frozen=True, omit_defaults=True, gc=False):
    """One set of files from one learner, with a summary of its latest report.

    `at` is the hand-in time that lateness is counted from, if it is known, and `times` are all
    the times at which these files were handed in. `report` is 0 until it has been graded, and
    `grader` is the version of the grader that made the report. `fault` says why grading broke.
    `notes` name files that were left out. nbgrader finds returned feedback by the `secret`.
    `located` is the last report in which the lines of the mistakes were searched for. Work with no
    hand-in time has the time at which it was `collected`, unless it was stored before format 3.
    """

    id: int
    learner: str
    assignment: str
    origin: Origin
    at: datetime | None = None
    times: tuple[datetime, ...] = ()
    time_corrected: bool = False
    late_in_lms: bool = False
    collected: datetime | None = None
    notes: tuple[Text, ...] = ()
    secret: str = ""
    report: int = 0
    located: int = 0
    grader: str = ""
    scores: tuple[TaskScore, ...] = ()
    missing_packages: tuple[str, ...] = ()
    fault: str = ""

    @property
    def is_blank(self) -> bool:
        """Whether it answers no task, as an untouched stub or another assignment's file."""
        for score in self.scores:
            if score.status != "missing" and (
                score.answer or score.claimed or score.status != "unmarked"
            ):
                return False
        return bool(self.scores)

    def position(self, closes: datetime | None = None) -> tuple[datetime, int]:
        """Return a key that sorts attempts by their last hand-in up to `closes`."""
        times = [time for time in self.times if time <= closes] if closes else self.times
        return times[-1] if times else EARLIEST, self.id


class Answer(Struct, frozen=True, gc=False):
    """An answer to a question that staff mark: in an `attempt`, or else saved on the site."""

    learner: str
    task: str
    digest: str
    at: datetime | None
    attempt: int | None = None


class RubricItem(Struct, frozen=True):
    """A remark with its points, which may be negative."""

    id: int
    text: str
    points: float


class Rubric(Struct, frozen=True):
    """The items that one task is marked with. No id is used twice."""

    items: tuple[RubricItem, ...] = ()
    last_id: int = 0


class Mark(Struct, frozen=True, omit_defaults=True):
    """What staff gave one task of an attempt, an `answer` from the site, or work on paper.

    With rubric `items`, the score is their sum plus the `adjustment`. A newer
    mark has a higher `id`. If its score was given in the attempt that `counted`, that is its id.
    """

    learner: str
    task: str
    attempt: int | None
    score: float | None
    comment: str = ""
    bonus: float = field(default=0, name="extra")
    answer: str = ""
    items: tuple[RubricItem, ...] = ()
    adjustment: float = 0
    by: str = ""
    id: int = 0
    counted: int = 0

    @property
    def is_empty(self) -> bool:
        return self.score is None and not (self.comment or self.bonus)


class ChosenAttempt(Struct, frozen=True):
    """The attempt that staff chose to count, among those with ids up to `newest`."""

    learner: str
    attempt: int
    newest: int


class Extension(Struct, frozen=True, omit_defaults=True):
    """A student's own due date: a fixed time, or calendar days after the usual one.

    `minutes` are more time in a timed quiz.
    """

    learner: str
    until: datetime | None = None
    days: float = 0
    minutes: float = 0


class Dates(Struct, frozen=True):
    """A section's own dates. One that is None follows the class's."""

    due: datetime | None = None
    closes: datetime | None = None


class Policy(Struct, frozen=True):
    """An assignment's rules. `attempts` is a limit.

    `late_percent` is what each late day costs, where that is not the class's usual rate. A timed
    quiz runs for `minutes` from Begin. In a `category`, the `weight` is among that category's work.
    """

    due: datetime | None = None
    closes: datetime | None = None
    counts: Literal["best", "last"] = "best"
    attempts: int | None = None
    feedback: Literal["full", "score", "none"] = "full"
    weight: float = 1
    sections: dict[str, Dates] = {}
    late_percent: float | None = None
    opens: datetime | None = None
    minutes: float | None = None
    category: str = ""

    def has_opened(self, at: datetime) -> bool:
        return not self.opens or self.opens <= at


class Category(Struct, frozen=True):
    """Assignments that share one `weight` in the total, without the `drop` lowest of them."""

    name: str
    weight: float
    drop: int = 0


class Release(Struct, frozen=True):
    """An assignment as the class has it. It is `visible` once it has been released.

    `points` are each task's, and staff mark the `manual` tasks. `source` is a digest of the
    files that it was generated from. A graded quiz has a `bank` and a `title`, and its tasks are
    that bank's questions. By question, staff may have `accepted` further answers, which are named
    as the bank writes them. `returned` is when feedback first went back. An `unlisted` assignment
    is kept out of the exchange until it opens.
    """

    name: str
    points: dict[str, float]
    manual: frozenset[str] = frozenset()
    policy: Policy = Policy()
    visible: bool = True
    source: str = ""
    bank: str = ""
    title: Text = EMPTY
    returned: datetime | None = None
    accepted: dict[str, tuple[str, ...]] = {}
    unlisted: bool = False

    def is_shown(self, at: datetime) -> bool:
        """Whether students can see it at this time."""
        return self.visible and self.policy.has_opened(at)


class RegradeRequest(Struct, frozen=True):
    """A student's question about the `score` of one task, in the `attempt` that counted then.

    `answer` is a digest of the work in question. Once staff have `answered`, it has their `reply`
    and the `new_score`.
    """

    id: int
    learner: str
    assignment: str
    task: str
    attempt: int | None
    answer: str | None
    score: float | None
    reason: str
    at: datetime
    answered: datetime | None = None
    by: str = ""
    reply: str = ""
    new_score: float | None = None


class User(Struct, frozen=True):
    """Someone in a class. `person` holds the fields of their row in the roster."""

    id: str
    person: dict[str, Any] = {}
    role: Role = "student"
    dropped: bool = False


class Change(Struct, frozen=True):
    """One line of the audit trail: who changed what, and when."""

    at: datetime
    by: str
    assignment: str
    learner: str
    what: str
    old: Any
    new: Any
