"""The one record that grading returns and every interface renders."""

from typing import Any, Literal

from msgspec import Struct

from nearbayes.locale import tr
from nearbayes.text import COMMA, EMPTY, Language, Text

# An `unmarked` task waits for staff to mark it by hand, and scores 0 until then.
Status = Literal["passed", "failed", "missing", "error", "timeout", "unmarked"]

RETURNED = tr("returned")
RAISED = tr("raised")
EXPECTED = tr("expected")
PRINTED = tr("printed")
MISSING_PACKAGE = tr(
    "This machine lacks the package {package}, which these students import: {students}. "
    "Install it and grade again to regrade them."
)


class Example(Struct, frozen=True):
    """A call that went wrong, written as Python, and the start of what it printed."""

    call: str
    returned: str | None = None
    raised: str | None = None
    expected: str | None = None
    printed: str = ""

    def outcomes(self) -> list[tuple[Text, str]]:
        """Return the labelled parts that follow the call."""
        parts = ((RETURNED, self.returned), (RAISED, self.raised), (EXPECTED, self.expected))
        return [(label, value) for label, value in parts if value is not None]

    def printed_lines(self) -> list[str]:
        """Return what the call printed, with its control codes written as escapes."""
        return [printable(line.expandtabs(4)) for line in self.printed.rstrip().splitlines()]


class Repair(Struct, frozen=True):
    """A small change of the student's own code that was seen to make a task pass.

    `lines` are lines of the submission's source, and `places` names each for the student.
    `change` has the old lines after a minus sign and the new ones after a plus sign.
    """

    lines: tuple[int, ...]
    places: tuple[Text, ...]
    change: str

    @property
    def message(self) -> Text:
        """Where to look. It does not give the change away."""
        if len(self.places) == 1:
            said = tr("The mistake is at {places}: one small change there passes every check.")
        else:
            said = tr("Look at {places}: small changes there pass every check.")
        return said.format(places=COMMA.join(self.places))

    @property
    def hint(self) -> Text:
        """The last hint, which shows the change."""
        said = tr("This change to your code at {place} passes every check:\n{change}")
        return said.format(place=self.places[0], change=self.change)


class TaskResult(Struct, frozen=True):
    """The score of one task, and the reason for it.

    `line` is the `location` as a line of the submission's source. `answer` is a digest of the
    student's code or text for this task. Failures that behave alike have the same `behaviour`.

    A task whose pass is not confirmed is `unmarked`, with the `evidence` and the score that its
    tests `claimed`. A confirmed one may have `gaps`: new calls on which it differs from the
    solution. Evidence and gaps can show a hidden test's inputs, so they are in no `message`.
    A `comment` is by staff.
    """

    name: str
    score: float
    max_score: float
    status: Status
    mistake: str | None = None
    explanation: Text = EMPTY
    example: Example | None = None
    location: Text = EMPTY
    line: int | None = None
    answer: str = ""
    behaviour: str = ""
    repair: Repair | None = None
    evidence: Text = EMPTY
    claimed: float = 0.0
    gaps: tuple[Example, ...] = ()
    comment: str = ""

    @property
    def needs_work(self) -> bool:
        return self.status not in ("passed", "unmarked")

    @property
    def is_penalty(self) -> bool:
        """Whether it is the line that a class adds for lateness, and no task to work on."""
        return self.score < 0

    @property
    def is_held(self) -> bool:
        """Whether it waits for staff because its pass is not confirmed."""
        return self.status == "unmarked" and bool(self.evidence.en)

    def message(self, language: Language) -> str:
        """Return the explanation, the example and the place, as plain text."""
        lines = [self.explanation[language]]
        if self.example:
            outcomes = (f"{label[language]} {value}" for label, value in self.example.outcomes())
            lines.append("   ".join([self.example.call, *outcomes]))
            if printed := self.example.printed_lines():
                lines += [PRINTED[language], *(f"| {line}" for line in printed)]
        lines.append((self.repair.message if self.repair else self.location)[language])
        return "\n".join(filter(None, lines))

    def as_json(self, language: Language) -> dict[str, Any]:
        printed = self.example and self.example.printed
        return {
            "name": self.name,
            "score": float(self.score),
            "max_score": self.max_score,
            "status": self.status,
            "mistake": self.mistake,
            "message": self.message(language),
            **({"printed": printed} if printed else {}),
            **({"repair_lines": list(self.repair.lines)} if self.repair else {}),
            **(
                {"evidence": self.evidence[language], "claimed": self.claimed}
                if self.is_held
                else {}
            ),
        }


class Report(Struct, frozen=True):
    """The result of grading one submission.

    `msgspec.json` stores it whole, in both languages, and `as_json` is its public form.
    `missing_packages` are those that the homework imports and this machine lacks. `notebooks` has,
    by file name, each notebook as the cells runner left it, with sanitised outputs. `repair` is the
    student's source with a few lines mended, if that makes every task that was attempted pass.
    """

    student: str
    assignment: str
    tasks: tuple[TaskResult, ...]
    notes: tuple[Text, ...] = ()
    file: str = ""
    missing_packages: tuple[str, ...] = ()
    notebooks: dict[str, str] = {}
    repair: str | None = None

    @property
    def score(self) -> float:
        return round(sum(task.score for task in self.tasks), 2)

    @property
    def max_score(self) -> float:
        return sum(task.max_score for task in self.tasks)

    @property
    def next_task(self) -> TaskResult | None:
        """The first task that the student still has to work on."""
        return next((task for task in self.tasks if task.needs_work), None)

    def as_json(self, language: Language) -> dict[str, Any]:
        return {
            "student": self.student,
            "assignment": self.assignment,
            "score": float(self.score),
            "max_score": self.max_score,
            "file": self.file,
            "notes": [note[language] for note in self.notes],
            "tasks": [task.as_json(language) for task in self.tasks],
            **({"repair": self.repair} if self.repair else {}),
        }


class Fault(Struct, frozen=True):
    """A grader broke on this student's work. The instructor is told; there is no score."""

    student: str
    assignment: str
    detail: str


class GraderError(Exception):
    """A check broke, as opposed to failing."""


def printable(text: str) -> str:
    """Return the text with its control codes written as escapes."""
    return "".join(c if c.isprintable() or c == "\u3000" else repr(c)[1:-1] for c in text)
