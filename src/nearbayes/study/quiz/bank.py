"""The records of a question bank, as its author wrote them."""

from typing import Annotated

from msgspec import Meta, Struct

from nearbayes.text import EMPTY, Text, UserError

MAX_ITEMS = 2000

Id = Annotated[str, Meta(pattern=r"^\w[\w.-]*\Z", max_length=80)]
Name = Annotated[str, Meta(pattern=r"^[^\W\d]\w*\Z")]
NameList = Annotated[tuple[str, ...], Meta(max_length=200)]
Expression = Annotated[str, Meta(min_length=1, max_length=500)]


class BankRecord(Struct, frozen=True, forbid_unknown_fields=True):
    """The base of every record in a bank's file. An unknown field is an error."""


class Choice(BankRecord, frozen=True):
    text: Text
    correct: bool = False
    why: Text = EMPTY


class WrongAnswer(BankRecord, frozen=True):
    """The number that a known mistake leads to."""

    answer: Expression
    why: Text


class BaseQuestion(BankRecord, frozen=True, kw_only=True, tag_field="type"):
    """What every question has.

    `draw` makes it parameterised, `treats` lists the code mistakes that it is about, and `lesson`
    is the section that teaches it.
    """

    id: Id
    prompt: Text
    explanation: Text = EMPTY
    draw: Annotated[dict[Name, Expression], Meta(max_length=50)] = {}
    require: Annotated[tuple[Expression, ...], Meta(max_length=20)] = ()
    treats: NameList = ()
    lesson: str = ""


class NumberQuestion(BaseQuestion, frozen=True, kw_only=True, tag="number"):
    answer: Expression
    tolerance: Annotated[float, Meta(ge=0, lt=1)] | None = None
    places: Annotated[int, Meta(ge=0, le=15)] | None = None
    mistakes: Annotated[tuple[WrongAnswer, ...], Meta(max_length=20)] = ()


class MultipleQuestion(BaseQuestion, frozen=True, kw_only=True, tag="multiple"):
    choices: Annotated[tuple[Choice, ...], Meta(min_length=2, max_length=10)]


class SingleQuestion(MultipleQuestion, frozen=True, kw_only=True, tag="single"):
    """A question with exactly one right choice."""


class ExplainQuestion(BaseQuestion, frozen=True, kw_only=True, tag="explain"):
    """A question that learners answer in words, and mark themselves against `explanation`."""


Question = NumberQuestion | SingleQuestion | MultipleQuestion | ExplainQuestion


class Card(BankRecord, frozen=True):
    id: Id
    front: Text
    back: Text


class Goal(BankRecord, frozen=True):
    """A line of the checklist, met by passing its tasks and answering its questions."""

    text: Text
    tasks: NameList = ()
    questions: NameList = ()
    lesson: str = ""


class BankFields(BankRecord, frozen=True):
    id: Id
    title: Text
    order: int = 0
    questions: Annotated[tuple[Question, ...], Meta(max_length=MAX_ITEMS)] = ()
    cards: Annotated[tuple[Card, ...], Meta(max_length=MAX_ITEMS)] = ()
    goals: Annotated[tuple[Goal, ...], Meta(max_length=MAX_ITEMS)] = ()


class Bank(BankFields, frozen=True, kw_only=True):
    """A bank with its file. `lines` maps a path such as `$.questions[2].id` to a line there."""

    file: str
    lines: dict[str, int]

    def where(self, path: str) -> str:
        return f"{self.file}:{line_of(self.lines, path)}"

    def error(self, path: str, cause: Text) -> UserError:
        return UserError(located(self.where(path), cause))

    def items(self) -> list[tuple[str, Question | Card]]:
        """Return every question and card, with its path."""
        questions = [(f"$.questions[{n}]", item) for n, item in enumerate(self.questions)]
        return [*questions, *((f"$.cards[{n}]", card) for n, card in enumerate(self.cards))]


def located(place: str, cause: Text) -> Text:
    """Return a message that starts with the file and line that it is about."""
    return Text.verbatim(": ").join([place, cause])


def line_of(lines: dict[str, int], path: str) -> int:
    """Return the line of a value or, for one inside an alias or a `draw`, of what holds it."""
    return next(lines[path[:end]] for end in range(len(path), 0, -1) if path[:end] in lines)
