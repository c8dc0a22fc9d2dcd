"""The one record that grading returns and every interface renders."""

from typing import Any, Literal

from msgspec import Struct

from nearbayes.locale import tr
from nearbayes.text import EMPTY, Language, Text

Status = Literal["passed", "failed", "missing", "error", "timeout"]

RETURNED = tr("returned")
RAISED = tr("raised")
EXPECTED = tr("expected")


class Example(Struct, frozen=True):
    """A call that went wrong, written as Python."""

    call: str
    returned: str | None = None
    raised: str | None = None
    expected: str | None = None
    printed: str = ""

    def outcomes(self) -> list[tuple[Text, str]]:
        """The labelled parts that follow the call."""
        parts = ((RETURNED, self.returned), (RAISED, self.raised), (EXPECTED, self.expected))
        return [(label, value) for label, value in parts if value is not None]


class TaskResult(Struct, frozen=True):
    """The score of one task, and the reason for it.

    `line` is the `location` as a line of the submission's source. `answer` is a digest of the
    student's code or text for this task. Failures that behave alike have the same `behaviour`.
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

    def message(self, language: Language) -> str:
        """The explanation, the example and the place, as plain text."""
        lines = [self.explanation[language]]
        if self.example:
            outcomes = (f"{label[language]} {value}" for label, value in self.example.outcomes())
            lines.append("   ".join([self.example.call, *outcomes]))
        lines.append(self.location[language])
        return "\n".join(filter(None, lines))


class Report(Struct, frozen=True):
    """The result of grading one submission.

    `msgspec.json` stores it whole, in both languages, and `as_json` is its public form.
    `missing_packages` are those that the homework imports and this machine lacks. `notebooks` has,
    by file name, each notebook as the cells runner left it, with sanitised outputs.
    """

    student: str
    assignment: str
    tasks: tuple[TaskResult, ...]
    notes: tuple[Text, ...] = ()
    file: str = ""
    missing_packages: tuple[str, ...] = ()
    notebooks: dict[str, str] = {}

    @property
    def score(self) -> float:
        return round(sum(task.score for task in self.tasks), 2)

    @property
    def max_score(self) -> float:
        return sum(task.max_score for task in self.tasks)

    @property
    def next_task(self) -> TaskResult | None:
        """The first task without full marks."""
        return next((task for task in self.tasks if task.status != "passed"), None)

    def as_json(self, language: Language) -> dict[str, Any]:
        return {
            "student": self.student,
            "assignment": self.assignment,
            "score": float(self.score),
            "max_score": self.max_score,
            "file": self.file,
            "notes": [note[language] for note in self.notes],
            "tasks": [
                {
                    "name": task.name,
                    "score": float(task.score),
                    "max_score": task.max_score,
                    "status": task.status,
                    "mistake": task.mistake,
                    "message": task.message(language),
                }
                for task in self.tasks
            ],
        }


class Fault(Struct, frozen=True):
    """A grader broke on this student's work. The instructor is told; there is no score."""

    student: str
    assignment: str
    detail: str


class GraderError(Exception):
    """A check broke, as opposed to failing."""
