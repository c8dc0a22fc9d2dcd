"""Exports a quiz in Moodle's GIFT format."""

import re

from nearbayes.study.quiz.draw import Asked, NumberKey
from nearbayes.study.quiz.formulas import html_with_tex, plain
from nearbayes.study.quiz.numbers import show_number
from nearbayes.text import SPACE, Language, Text


def gift(title: Text, questions: list[list[Asked]], language: Language) -> bytes:
    """Return the file. The draws of one question form a category, from which Moodle picks one."""
    category = " ".join(plain(title[language]).split()).replace("/", "//")
    blocks = [f"$CATEGORY: {category}"]
    blocks += [_question(draws[0].id, draws[0], language) for draws in questions if not draws[1:]]
    for draws in (draws for draws in questions if draws[1:]):
        blocks.append(f"$CATEGORY: {category}/{draws[0].id}")
        blocks += [_question(f"{a.id}-{n}", a, language) for n, a in enumerate(draws, 1)]
    return ("\n\n".join(blocks) + "\n").encode()


def _question(name: str, asked: Asked, language: Language) -> str:
    def text(value: Text) -> str:
        escaped = re.sub(r"[\\#=~{}:]", r"\\\g<0>", html_with_tex(value[language]))
        return re.sub(r"^[%\[]", lambda sign: f"&\\#{ord(sign[0])};", escaped.strip())

    if asked.answer:
        answers = [(f"=%100%{_range(asked.answer)}", asked.answer.why)]
        answers += [(f"=%0%{_range(wrong)}", wrong.why) for wrong in asked.mistakes]
    elif asked.kind == "explain":
        answers = []  # which makes it an essay question
    elif asked.kind == "single":
        answers = [(("=" if c.correct else "~") + text(c.text), c.why) for c in asked.choices]
    else:
        share = show_number(round(100 / sum(choice.correct for choice in asked.choices), 5))
        answers = [
            (f"~%{share if c.correct else -100}%{text(c.text)}", c.why) for c in asked.choices
        ]
    lines = [answer + (f"#{text(why)}" if text(why) else "") for answer, why in answers]
    if explanation := text(asked.explanation):
        lines.append(f"####{explanation}")
    prompt = text(SPACE.join([asked.prompt, asked.precision]))
    opening = "{#" if asked.answer else "{"
    return "\n\t".join([f"::{name}::[html]{prompt}{opening}", *lines]) + "\n}"


def _range(target: NumberKey) -> str:
    return f"{show_number(target.value, 15)}:{show_number(target.margin)}"
