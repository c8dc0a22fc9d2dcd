"""A typed reply becomes a verdict, or is `Unreadable` and is asked for again."""

import re

from msgspec import Struct

from nearbayes.quiz.draw import LETTERS, Asked
from nearbayes.quiz.formulas import plain
from nearbayes.quiz.numbers import ASCII, Unreadable, parse_number
from nearbayes.text import EMPTY, LANGUAGES, Text

ONE_LETTER = Text("Give one letter from A to {last}.", "请输入 A 到 {last} 中的一个字母。")
SOME_LETTERS = Text(
    "Give one or more letters from A to {last}, such as A B.",
    "请输入 A 到 {last} 中的一个或多个字母，例如 A B。",
)


class Remark(Struct, frozen=True):
    """Why a choice is right or wrong. For a number's known mistake, `letter` is empty."""

    letter: str
    why: Text


class Verdict(Struct, frozen=True):
    """`picked` holds positions in `Asked.choices`; the remarks also cover right ones left out."""

    correct: bool
    reply: str
    remarks: tuple[Remark, ...] = ()
    picked: tuple[int, ...] = ()


def mark(asked: Asked, reply: str) -> Verdict:
    """A reply is a number, or the letters or texts of choices: `B`, `a, c`, `AC`, `No`."""
    reply = reply.strip()
    if asked.answer:
        number = parse_number(reply)
        slips = tuple(Remark("", slip.why) for slip in asked.mistakes if slip.admits(number))
        return Verdict(asked.answer.admits(number), reply, slips)
    picked = _picked(asked, reply)
    right = {n for n, choice in enumerate(asked.choices) if choice.correct}
    remarks = (
        Remark(LETTERS[n], asked.choices[n].why) for n in [*picked, *sorted(right - {*picked})]
    )
    return Verdict({*picked} == right, reply, tuple(r for r in remarks if r.why != EMPTY), picked)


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
    """The one choice with this text. A lone letter is a label, even if a choice reads the same."""
    if len(_lettered(asked, reply)) == 1:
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
