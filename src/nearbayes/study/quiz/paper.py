"""A paper: one student's draws of a graded quiz with their replies, and its marking."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from random import SystemRandom

from msgspec import Struct
from msgspec.structs import replace

from nearbayes.locale import tr
from nearbayes.report import Report, Status, TaskResult
from nearbayes.study.quiz.bank import Bank, ExplainQuestion, NumberQuestion, Question
from nearbayes.study.quiz.draw import LETTERS, MAX_DRAWS, Asked
from nearbayes.study.quiz.formulas import plain
from nearbayes.study.quiz.library import Library
from nearbayes.study.quiz.marking import Verdict, mark
from nearbayes.study.quiz.numbers import Unreadable
from nearbayes.text import COMMA, LANGUAGES, Text, UserError

TRANSCRIPT = tr("{prompt}\nReply: {reply}\nKey: {key}")


class Paper(Struct, frozen=True):
    """The questions as they were shown, and the replies by question id, last changed at `saved`.

    `number` counts the student's papers. `attempt` is set once the paper has been handed in.
    Once its keys have been shown, it takes no reply from after the time at which it `ends`.
    """

    number: int
    questions: tuple[Asked, ...]
    replies: dict[str, str] = {}
    saved: datetime | None = None
    attempt: int = 0
    ends: datetime | None = None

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


def with_current_keys(library: Library, bank: Bank, paper: Paper) -> tuple[Paper, set[str]]:
    """Return the paper with the bank's present keys, and the questions that have been reworded.

    Those keep their keys, since the bank's may answer something that the student was not asked.
    """
    known = gradable(bank)
    questions, reworded = [], set()
    for shown in paper.questions:
        current = _current(library, bank, known[shown.id], shown) if shown.id in known else shown
        questions.append(current or shown)
        if not current:
            reworded.add(shown.id)
    return replace(paper, questions=tuple(questions)), reworded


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
    right = ", ".join(LETTERS[n] for n, choice in enumerate(choices) if choice.correct)
    return replace(asked, choices=choices, solution=right or asked.solution)
