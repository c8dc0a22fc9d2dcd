"""Draws a question's numbers and shuffles its choices. The same seed gives the same draw."""

import math
import re
from collections.abc import Callable
from itertools import combinations
from random import Random
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from nearbayes.locale import tr
from nearbayes.study.quiz.bank import (
    Bank,
    Choice,
    ExplainQuestion,
    NumberQuestion,
    Question,
    SingleQuestion,
)
from nearbayes.study.quiz.expressions import BadExpression, Function, Scope
from nearbayes.study.quiz.numbers import Unreadable, parse_number, round_half_up, show_number
from nearbayes.text import EMPTY, LANGUAGES, SPACE, Text, UserError

Kind = Literal["single", "multiple", "number", "explain"]

MAX_DRAWS = 500
TOLERANCE = 1e-3  # by default, for an answer that is neither whole nor to be rounded
NOISE = 1e-11  # the relative error of floats that is forgiven
LETTERS = "ABCDEFGHIJ"
PLACEHOLDER = re.compile(r"<<([^\n]{1,500}?)>>")

PICK_ONE = tr("Choose one.")
PICK_ALL = tr("Choose all that apply.")
ANY_FORM = tr("Type a number or a fraction.")
OWN_WORDS = tr("Explain it in your own words, then compare with the model answer.")
ROUNDINGS = {
    0: tr("Round to a whole number."),
    1: tr("Round to 1 decimal place."),
}
PLACES = tr("Round to {n} decimal places.")
WITHIN = tr("Answer to within {percent}%.")


class NumberKey(Struct, frozen=True):
    """A number, how far from it a reply may be, and its expression as it is `written`."""

    value: float
    margin: float
    why: Text = EMPTY
    written: str = ""

    def admits(self, number: float) -> bool:
        return abs(number - self.value) <= self.margin


class Asked(Struct, frozen=True):
    """A question ready to show. Texts may hold formulas: pass them through `formulas`.

    Choices with drawn numbers keep their English as it is `written` in the bank. On a graded paper,
    staff may have `accepted` the choices at some positions, or `also` other numbers.
    """

    bank: str
    id: str
    seed: int
    kind: Kind
    prompt: Text
    explanation: Text
    choices: tuple[Choice, ...] = ()
    answer: NumberKey | None = None
    mistakes: tuple[NumberKey, ...] = ()
    precision: Text = EMPTY
    solution: str = ""
    lesson: str = ""
    written: tuple[str, ...] = ()
    accepted: tuple[int, ...] = ()
    also: tuple[NumberKey, ...] = ()

    @property
    def choice_names(self) -> tuple[str, ...]:
        """A name for each choice, which is the same in every draw."""
        return self.written or tuple(choice.text.en for choice in self.choices)

    @property
    def instruction(self) -> Text:
        """The sentence after the prompt that says how to reply."""
        if self.precision != EMPTY:
            return SPACE.join([ANY_FORM, self.precision])
        how = {"single": PICK_ONE, "multiple": PICK_ALL, "number": ANY_FORM, "explain": OWN_WORDS}
        return how[self.kind]


class _Rejected(UserError):
    """These numbers would make an unfair question."""


def draw(
    bank: Bank,
    question: Question,
    seed: int,
    reference: Callable[[str], Function | None],
    *,
    shuffle: bool = True,
    tries: int = MAX_DRAWS,
) -> Asked:
    """Return one draw. Numbers are redrawn until they meet `require` and no two answers overlap."""
    random = Random(seed)
    scope = Scope(random, reference)
    for _ in range(tries if question.draw else 1):
        try:
            drawn = _Draw(bank, question, seed, scope)
            if isinstance(question, NumberQuestion):
                return drawn.number(question)
            if isinstance(question, ExplainQuestion):
                return drawn.asked("explain")
            choices = question.choices
            return drawn.choice(random.sample(choices, len(choices)) if shuffle else [*choices])
        except _Rejected as error:
            cause = error.text
        except BadExpression as error:
            cause = error.text
            break
    cause = tr("in {id!r}, {cause}").format(id=question.id, cause=cause)
    raise bank.error(f"$.questions[{bank.questions.index(question)}]", cause)


class _Draw:
    def __init__(self, bank: Bank, question: Question, seed: int, scope: Scope) -> None:
        self.question = question
        self.scope = scope
        self.identity = (bank.id, question.id, seed)
        for name, expression in question.draw.items():
            scope.values[name] = scope.evaluate(expression)
        for condition in question.require:
            if not scope.evaluate(condition):
                cause = tr("`{condition}` rarely or never holds. Loosen it.")
                raise _Rejected(cause.format(condition=condition))

    def asked(self, kind: Kind) -> Asked:
        prompt, explanation = self.fill(self.question.prompt), self.fill(self.question.explanation)
        return Asked(*self.identity, kind, prompt, explanation, lesson=self.question.lesson)

    def choice(self, written: list[Choice]) -> Asked:
        choices = tuple(Choice(self.fill(c.text), c.correct, self.fill(c.why)) for c in written)
        if any(len({c.text[language] for c in choices}) < len(choices) for language in LANGUAGES):
            raise _Rejected(tr("two choices read the same. Change one."))
        single = isinstance(self.question, SingleQuestion)
        return replace(
            self.asked("single" if single else "multiple"),
            choices=choices,
            written=tuple(choice.text.en for choice in written if self.question.draw),
            solution=", ".join(LETTERS[n] for n, choice in enumerate(choices) if choice.correct),
        )

    def number(self, question: NumberQuestion) -> Asked:
        value = self.value(question.answer)
        self.scope.values["answer"] = value
        places = _places(question, value)
        answer = _target(question, value, question.answer)
        mistakes = [
            _target(question, self.value(s.answer), s.answer, s.why) for s in question.mistakes
        ]
        for one, other in combinations([answer, *mistakes], 2):
            if abs(one.value - other.value) <= one.margin + other.margin:
                cause = tr("a mistake's answer cannot be told from another answer. Change one.")
                raise _Rejected(cause)
        return replace(
            self.asked("number"),
            precision=_precision(places, question.tolerance),
            answer=answer,
            mistakes=tuple(replace(wrong, why=self.fill(wrong.why)) for wrong in mistakes),
            solution=show_number(value if places is None else round_half_up(value, places), 15),
        )

    def value(self, written: str) -> float:
        """Read an author's answer as a learner's number, or else as an expression."""
        try:
            return parse_number(written)
        except Unreadable:
            value = self.scope.evaluate(written)
        if not isinstance(value, int | float) or not abs(value) < 1e300:
            cause = tr("the answer `{written}` gives {value!r}. It must be one number.")
            raise BadExpression(cause.format(written=written, value=value))
        return float(f"{value:.13g}")

    def fill(self, text: Text) -> Text:
        if not self.question.draw:
            return text
        return Text(*(PLACEHOLDER.sub(self.shown, text[language]) for language in LANGUAGES))

    def shown(self, placeholder: re.Match[str]) -> str:
        return _show(self.scope.evaluate(placeholder[1]))


def _target(question: NumberQuestion, value: float, written: str, why: Text = EMPTY) -> NumberKey:
    places = _places(question, value)
    rounding = 0 if places is None else 0.5 * 10**-places
    margin = max(rounding, (question.tolerance or 0) * abs(value))
    if places is None and question.tolerance is None and not value.is_integer():
        margin = min(TOLERANCE * abs(value), 0.005)
    return NumberKey(value, margin + min(NOISE * abs(value), 0.25), why, written)


def _places(question: NumberQuestion, value: float) -> int | None:
    """Return the places to round to. By default a long answer keeps about three digits."""
    if question.places is not None or question.tolerance is not None:
        return question.places
    if value.is_integer() or float(f"{value:.4g}") == value:
        return None
    return max(2, 2 - math.floor(math.log10(abs(value))))


def _precision(places: int | None, tolerance: float | None) -> Text:
    if places is not None:
        return ROUNDINGS.get(places, PLACES.format(n=places))
    return WITHIN.format(percent=show_number(tolerance * 100)) if tolerance else EMPTY


def _show(value: object) -> str:
    if isinstance(value, list):
        return f"({', '.join(map(_show, value))})"
    return show_number(value) if isinstance(value, float) else str(value)
