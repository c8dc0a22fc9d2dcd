"""Marks a reply to a drawn question. One that cannot be marked raises `Unreadable`."""

import re

from msgspec import Struct

from nearbayes.locale import tr
from nearbayes.study.quiz.draw import LETTERS, Asked, NumberKey
from nearbayes.study.quiz.formulas import plain
from nearbayes.study.quiz.numbers import ASCII, Unreadable, parse_number, round_half_up
from nearbayes.text import EMPTY, LANGUAGES, Text

ONE_LETTER = tr("Give one letter from A to {last}.")
SOME_LETTERS = tr("Give one or more letters from A to {last}, such as A B.")
NO_PERCENT_SIGN = tr("As a percentage that would be right, but it needs the % sign.")
TOO_ROUGH = tr("That is the answer rounded too far. Give more digits.")


class Remark(Struct, frozen=True):
    """Why a choice is right or wrong. For a number's known mistake, `letter` is empty."""

    letter: str
    why: Text


class Verdict(Struct, frozen=True):
    """The result of marking a reply.

    `picked` holds positions in `Asked.choices`. The remarks also cover right choices left out.
    """

    correct: bool
    reply: str
    remarks: tuple[Remark, ...] = ()
    picked: tuple[int, ...] = ()

    def headline(self, asked: Asked) -> Text:
        wrong = tr("✗ Not quite. The answer is {solution}.").format(solution=asked.solution)
        return tr("✓ Right.") if self.correct else wrong


def mark(asked: Asked, reply: str) -> Verdict:
    """Mark a number, or the letters or texts of choices: `B`, `a, c`, `AC`, `No`."""
    if asked.kind == "explain":
        raise Unreadable(tr("Compare your explanation with the model answer, and rate it."))
    reply = reply.strip()
    if asked.answer:
        number = parse_number(reply)
        if any(target.admits(number) for target in (asked.answer, *asked.also)):
            return Verdict(True, reply)
        whys = [wrong.why for wrong in asked.mistakes if wrong.admits(number)]
        whys = whys or _miswritten(asked.answer, number, reply)
        return Verdict(False, reply, tuple(Remark("", why) for why in whys))
    picked = _picked(asked, reply)
    right = {n for n, choice in enumerate(asked.choices) if choice.correct}
    remarks = (
        Remark(LETTERS[n], asked.choices[n].why) for n in [*picked, *sorted(right - {*picked})]
    )
    if asked.kind == "single":
        correct = picked[0] in (*right, *asked.accepted)
    else:  # it does not matter whether a choice that has been struck out is ticked
        correct = right ^ {*picked} <= {*asked.accepted}
    return Verdict(correct, reply, tuple(r for r in remarks if r.why != EMPTY), picked)


def _miswritten(answer: NumberKey, number: float, reply: str) -> list[Text]:
    """Say why a reply is wrong, although its working may have been right."""
    if 0 < answer.value < 1 < number and reply[-1].isdigit() and answer.admits(number / 100):
        return [NO_PERCENT_SIGN]
    roundings = (round_half_up(answer.value, places) for places in range(1, 16))
    near = abs(number - answer.value) < abs(answer.value) / 20
    return [TOO_ROUGH] if near and number in roundings else []


def _picked(asked: Asked, reply: str) -> tuple[int, ...]:
    parts = re.split(r"[,;、，；]", reply, maxsplit=len(LETTERS))
    named = [_named(asked, reply)]
    if not named[0]:
        named = [_named(asked, part) or _lettered(asked, part) for part in parts if part.strip()]
    picked = sorted({position for positions in named for position in positions})
    if not picked or not all(named) or (asked.kind == "single" and len(picked) > 1):
        advice = ONE_LETTER if asked.kind == "single" else SOME_LETTERS
        raise Unreadable(advice.format(last=LETTERS[len(asked.choices) - 1]))
    return tuple(picked)


def _named(asked: Asked, reply: str) -> list[int]:
    """Return the one choice with this text.

    Letters between commas are labels, even if a choice reads the same: a page sends them so.
    """
    labels = reply.split(",") if asked.kind == "multiple" else [reply]
    if all(len(_lettered(asked, label)) == 1 for label in labels):
        return []
    for form in (str.strip, _folded):
        found = [
            position
            for position, choice in enumerate(asked.choices)
            if form(reply) in {form(plain(choice.text[language])) for language in LANGUAGES}
        ]
        if len(found) == 1:
            return found
    return []


def _lettered(asked: Asked, reply: str) -> list[int]:
    letters = re.sub(r"[\s.()]", "", reply.translate(ASCII)).upper()
    labels = LETTERS[: len(asked.choices)]
    distinct = len(set(letters)) == len(letters)
    return [*map(labels.index, letters)] if distinct and set(letters) <= set(labels) else []


def _folded(text: str) -> str:
    return " ".join(text.translate(ASCII).casefold().split()).rstrip(".")
