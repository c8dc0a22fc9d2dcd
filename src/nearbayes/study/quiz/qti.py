"""Exports a quiz in Canvas's dialect of QTI 1.2, which text2qti writes."""

import math
import re
from itertools import count

from text2qti.config import Config
from text2qti.qti import QTI
from text2qti.quiz import Question, Quiz

from nearbayes.locale import tr
from nearbayes.study.quiz.draw import Asked
from nearbayes.study.quiz.formulas import html, plain
from nearbayes.study.quiz.numbers import show_number
from nearbayes.text import EMPTY, SPACE, Language, Text

PLACES = 4  # Canvas rounds a typed reply to this many decimal places
SCALED = tr(r"Enter your answer multiplied by \(10^{{{power}}}\).")


def qti(title: Text, questions: list[list[Asked]], language: Language) -> bytes:
    """Return the zip. The draws of one question form a group, from which Canvas picks one."""
    lines = [f"Quiz title: {' '.join(plain(title[language]).split())}", "Shuffle answers: true"]
    for draws in questions:
        written = [line for n, asked in enumerate(draws) for line in _question(asked, n, language)]
        lines += ["GROUP", *written, "END_GROUP"] if draws[1:] else written
    quiz = Quiz("\n".join(lines), config=Config())
    parsed = (entry for entry in quiz.questions_and_delims if isinstance(entry, Question))
    for question, asked in zip(parsed, (a for draws in questions for a in draws), strict=True):
        if asked.answer:  # text2qti's own syntax keeps four decimals, and refuses 0
            scale = 10 ** _power(asked)
            value, margin = asked.answer.value * scale, asked.answer.margin * scale
            question.numerical_exact_html_xml = show_number(value, 15)
            question.numerical_min_html_xml = show_number(value - margin, 15)
            question.numerical_max_html_xml = show_number(value + margin, 15)
    return bytes(QTI(quiz).zip_bytes())


def _question(asked: Asked, number: int, language: Language) -> list[str]:
    def text(start: str, value: Text, tag: str = "div") -> list[str]:
        """Write text as a block of HTML, with the signs escaped that Markdown would change."""
        body = re.sub(r"[$\\`\u2028\u2029]", lambda s: f"&#{ord(s[0])};", html(value[language]))
        return [f"{start} <{tag}>{body}</div>"] if body else []

    scaling = SCALED.format(power=power) if (power := _power(asked)) else EMPTY
    prompt = SPACE.join(part for part in (asked.prompt, asked.precision, scaling) if part != EMPTY)
    # text2qti tells questions apart by their text, and two may have the same.
    lines = [f"Title: {asked.id}", *text("1.", prompt, f'div data-id="{asked.id}-{number}"')]
    lines += text("...", asked.explanation)
    wrong, right = ("a)", "*a)") if asked.kind == "single" else ("[ ]", "[*]")
    for choice in asked.choices:
        lines += text(right if choice.correct else wrong, choice.text) + text("...", choice.why)
    if asked.kind == "explain":
        return [*lines, "____"]  # an essay question, whose feedback is the model answer
    return [*lines, "= 1 +- 0"] if asked.answer else lines


def _power(asked: Asked) -> int:
    """Find the power of ten by which an answer must be multiplied to survive Canvas's rounding."""
    if asked.answer is None or not asked.answer.value:
        return 0
    value, margin = abs(asked.answer.value), asked.answer.margin

    def survives(power: int) -> bool:
        """The answer needs no rounding, or rounding keeps it within the margin."""
        scaled, step = value * 10**power, 10**-PLACES
        exact = math.isclose(round(scaled, PLACES), scaled, rel_tol=1e-12)
        return round(scaled, PLACES) > 0 and (exact or margin * 10**power >= step / 2)

    if survives(0):
        return 0
    return next(filter(survives, count(max(1, -math.floor(math.log10(value))))))
