"""A paper: one student's draws of a graded quiz with their replies, and its marking."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from random import SystemRandom

from msgspec import Struct
from msgspec.structs import replace

from nearbayes.locale import tr
from nearbayes.report import Report, Status, TaskResult
from nearbayes.study.quiz.bank import Bank, ExplainQuestion, NumberQuestion, Question
from nearbayes.study.quiz.draw import LETTERS, MAX_DRAWS, Asked, NumberKey
from nearbayes.study.quiz.formulas import plain
from nearbayes.study.quiz.library import Library
from nearbayes.study.quiz.marking import Verdict, mark
from nearbayes.study.quiz.numbers import Unreadable
from nearbayes.text import COMMA, LANGUAGES, Text, UserError

TRANSCRIPT = tr("{prompt}\nReply: {reply}\nKey: {key}")


class Paper(Struct, frozen=True):
    """The questions as they were shown, and the replies by question id, last changed at `saved`.

    `number` counts the student's papers. It `began` with Begin, and its `attempt` is set once it
    has been handed in. Once its keys have been shown, it takes no reply from after it `ends`.
    """

    number: int
    questions: tuple[Asked, ...]
    replies: dict[str, str] = {}
    saved: datetime | None = None
    attempt: int = 0
    ends: datetime | None = None
    began: datetime | None = None

    def verdict(self, asked: Asked) -> Verdict:
        """Mark the reply to a question. One that is absent or unreadable is wrong."""
        reply = self.replies.get(asked.id, "")
        try:
            return mark(asked, reply)
        except Unreadable:
            return Verdict(False, reply)

    def problems(self) -> dict[str, Text]:
        """Return, by question id, why a reply cannot be read."""
        found = {}
        for asked in (asked for asked in self.questions if asked.id in self.replies):
            try:
                mark(asked, self.replies[asked.id])
            except Unreadable as error:
                found[asked.id] = error.text
        return found


def gradable(bank: Bank) -> dict[str, Question]:
    """Return, by id, the bank's questions that can be marked automatically."""
    return {q.id: q for q in bank.questions if not isinstance(q, ExplainQuestion)}


def draw_questions(library: Library, bank: Bank, ids: Iterable[str]) -> tuple[Asked, ...]:
    """Draw these questions, in a random order."""
    known = gradable(bank)
    drawn = [_draw(library, bank, known[id]) for id in ids]
    return tuple(SystemRandom().sample(drawn, len(drawn)))


def with_current_keys(
    library: Library, bank: Bank, paper: Paper, accepted: Mapping[str, Sequence[str]]
) -> tuple[Paper, set[str]]:
    """Return the paper with the bank's present keys, and the questions that have been reworded.

    Those keep their keys, since the bank's may answer something that the student was not asked.
    `accepted` names, by question, the further answers that staff accept.
    """
    known = gradable(bank)
    questions, reworded = [], set()
    for asked in paper.questions:
        names = accepted.get(asked.id, ())
        if question := known.get(asked.id):
            if current := _current(library, bank, question, asked):
                also = _other_keys(library, bank, question, asked.seed, names)
                asked = replace(current, also=also)
            else:
                reworded.add(asked.id)
                asked = replace(asked, also=tuple(t for t in asked.also if t.written in names))
        positions = tuple(n for n, name in enumerate(asked.choice_names) if name in names)
        questions.append(replace(asked, accepted=positions))
    return replace(paper, questions=tuple(questions)), reworded


def other_key(
    library: Library, bank: Bank, question: NumberQuestion, seed: int, expression: str
) -> NumberKey:
    """Return the numbers that would be right in a draw if the answer were this expression."""
    question = replace(question, answer=expression, require=(), mistakes=())
    asked = library.ask(replace(bank, questions=(question,)), question, seed, tries=1)
    assert asked.answer
    return asked.answer


def paper_report(student: str, name: str, paper: Paper) -> Report:
    """Return the paper's scores, a point for each question, with its replies and keys."""
    tasks = []
    for asked in paper.questions:
        verdict = paper.verdict(asked)
        status: Status = "passed" if verdict.correct else "failed" if verdict.reply else "missing"
        reply = COMMA.join([asked.choices[n].text for n in verdict.picked] or [verdict.reply])
        key = COMMA.join([c.text for c in asked.choices if c.correct] or [asked.solution])
        text = TRANSCRIPT.format(prompt=asked.prompt, reply=reply, key=key)
        text = Text(*(plain(text[language]) for language in LANGUAGES))
        answer = f"{asked.prompt.en}\n{reply.en}"  # a mark by hand stays while this is the same
        tasks.append(
            TaskResult(asked.id, int(verdict.correct), 1, status, explanation=text, answer=answer)
        )
    return Report(student, name, tuple(tasks))


def _draw(library: Library, bank: Bank, question: Question) -> Asked:
    """Find a seed whose first numbers will do, so that no corrected key can lead to others."""
    for _ in range(MAX_DRAWS - 1 if question.draw else 0):
        with suppress(UserError):
            return library.ask(bank, question, tries=1)
    return library.ask(bank, question, tries=1)


def _other_keys(
    library: Library, bank: Bank, question: Question, seed: int, expressions: Iterable[str]
) -> tuple[NumberKey, ...]:
    targets = []
    if isinstance(question, NumberQuestion):
        for expression in expressions:
            with suppress(UserError):  # it may have no value for this draw's numbers
                targets.append(other_key(library, bank, question, seed, expression))
    return tuple(targets)


def _current(library: Library, bank: Bank, question: Question, shown: Asked) -> Asked | None:
    try:
        asked = library.ask(bank, question, shown.seed, tries=1)
    except UserError:  # these numbers would no longer be drawn, but they were
        question = replace(question, require=())
        if isinstance(question, NumberQuestion):
            question = replace(question, mistakes=())
        asked = library.ask(replace(bank, questions=(question,)), question, shown.seed, tries=1)
    by_text = {choice.text: choice for choice in asked.choices}
    texts = [choice.text for choice in shown.choices]
    if (asked.kind, asked.prompt, set(by_text)) != (shown.kind, shown.prompt, set(texts)):
        return None
    choices = tuple(by_text[text] for text in texts)
    names = dict(zip(by_text, asked.written, strict=False))
    asked = replace(asked, written=tuple(names[text] for text in texts if names))
    right = ", ".join(LETTERS[n] for n, choice in enumerate(choices) if choice.correct)
    return replace(asked, choices=choices, solution=right or asked.solution)
