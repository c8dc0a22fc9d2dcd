"""Counts how each question of a graded quiz was answered, and accepts further answers to one."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import replace

from nearbayes.classroom import changes
from nearbayes.classroom.actions import action
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.marks import task_points
from nearbayes.classroom.papers import find_bank, paper_of
from nearbayes.classroom.quizzes import mark_again
from nearbayes.locale import tr
from nearbayes.store.records import Release
from nearbayes.study.quiz.bank import (
    Bank,
    Choice,
    MultipleQuestion,
    NumberQuestion,
    Question,
    SingleQuestion,
)
from nearbayes.study.quiz.draw import LETTERS, Asked
from nearbayes.study.quiz.library import Library
from nearbayes.study.quiz.marking import Verdict
from nearbayes.study.quiz.numbers import Unreadable, parse_number, show_number
from nearbayes.study.quiz.paper import draw_questions, gradable, other_key
from nearbayes.text import COMMA, EMPTY, Text, UserError

OTHERS_SHOWN = 5
MAX_EXPRESSION = 500  # characters

ACCEPTED = tr("{question}: {answer} earns the point too.")
STRUCK = tr("{question}: {answer} is struck out, so it does not matter whether it is ticked.")
UNDONE = tr("{question}: {answer} counts as the bank says.")
ONLY_ACCEPT = tr("{question} has one answer, so no choice can be struck out. Use --accept.")
ONLY_STRIKE = tr("{question} has boxes to tick, so it has no second key. Use --strike.")
NO_KEY_LEFT = tr("{question} would have no right choice left. Remove it from the bank instead.")
NO_NUMBER = tr("{answer!r} is neither a number nor an expression of the question's own numbers.")
KEPT_LOWER = tr("A mark by hand keeps these students below the key's score: {students}.")
NO_SUCH_CHOICE = tr("{question} has no choice {answer!r}. Give its letter or its text: {known}.")


class TalliedAnswer(Struct, frozen=True):
    """One answer, how many gave it, and its `standing`. Only a choice has a `letter`."""

    name: str
    letter: str
    text: Text
    standing: Text
    count: int


@dataclass
class Tally:
    """How the papers that count answered a question. `answers` are named as in the bank."""

    question: Question
    accepted: tuple[str, ...]
    papers: int = 0
    right: int = 0
    blank: int = 0
    answers: Counter[str] = field(default_factory=Counter)

    @property
    def has_ticks(self) -> bool:
        return _has_ticks(self.question)

    @property
    def headline(self) -> Text:
        counts = tr("Right: {right} of {papers}. No reply: {blank}.")
        return counts.format(right=self.right, papers=self.papers, blank=self.blank)

    def rows(self) -> list[TalliedAnswer]:
        """List the bank's answers, those that are accepted, and the commonest other numbers."""
        question, choices = self.question, _choices(self.question)
        names, keys = list(choices), {name for name in choices if choices[name].correct}
        if isinstance(question, NumberQuestion):
            common = dict(self.answers.most_common(0 if question.draw else OTHERS_SHOWN))
            keys = {question.answer}
            names = [question.answer, *(each.answer for each in question.mistakes), *common]
        letters = {name: letter for letter, name in _by_letter(question).items()}
        standings = dict.fromkeys(keys, tr("Key"))
        standings |= dict.fromkeys(
            self.accepted, tr("Struck out") if self.has_ticks else tr("Accepted")
        )
        return [
            TalliedAnswer(
                name=name,
                letter=letters.get(name, ""),
                text=choices[name].text if name in choices else Text.verbatim(name),
                standing=standings.get(name, EMPTY),
                count=self.answers[name],
            )
            for name in dict.fromkeys([*names, *self.accepted])
        ]


def tallies(book: Gradebook, library: Library, name: str) -> list[Tally]:
    """Count the replies in each student's attempt that counts."""
    release, bank = _quiz(book, library, name)
    found = {
        id: Tally(question, release.accepted.get(id, ()))
        for id, question in gradable(bank).items()
        if id in release.points
    }
    for attempt in filter(None, (result.attempt for result in book.results(name).values())):
        paper = paper_of(book, attempt)
        for asked in (asked for asked in paper.questions if asked.id in found):
            tally, verdict = found[asked.id], paper.verdict(asked)
            tally.papers += 1
            tally.right += verdict.correct
            tally.blank += not verdict.reply
            tally.answers.update(_names(tally.question, asked, verdict))
    return list(found.values())


def answer_meant(book: Gradebook, name: str, id: str, typed: str, is_struck: bool) -> str:
    """Return the choice that a letter of the listing stands for, or else what was typed."""
    question = _question(_quiz(book, Library(book.folder.course), name)[1], id)
    if is_struck != _has_ticks(question):
        raise UserError((ONLY_ACCEPT if is_struck else ONLY_STRIKE).format(question=id))
    return _by_letter(question).get(typed.strip().upper(), typed)


def accept_answer(
    book: Gradebook, name: str, id: str, answer: str, by: str, undo: bool = False
) -> list[Text]:
    """Accept a second key, or strike out a choice, in every paper of a graded quiz.

    The `answer` is a choice's text, a number, or an expression of the drawn numbers.
    """
    library = Library(book.folder.course)
    with action(book, by, name) as moves:
        release, bank = _quiz(book, library, name)
        task_points(release, id)
        question, old = _question(bank, id), release.accepted.get(id, ())
        answer = answer if answer in old else _answer_named(library, bank, question, answer.strip())
        new = tuple(each for each in dict.fromkeys([*old, answer]) if not undo or each != answer)
        right = {text for text, choice in _choices(question).items() if choice.correct}
        if _has_ticks(question) and not undo and right.issubset(new):
            raise UserError(NO_KEY_LEFT.format(question=id))
        accepted = {key: names for key, names in (release.accepted | {id: new}).items() if names}
        changes.save_release(book, release := replace(release, accepted=accepted), by)
        only = replace(bank, questions=(question,))
        _, warnings = mark_again(book, library, only, release, book.roster().people)
    grades = ((s, task) for s, result in book.results(name).items() for task in result.tasks)
    if lower := [
        s for s, task in grades if task.name == id and (task.score or 0) < (task.auto or 0)
    ]:
        warnings.append(KEPT_LOWER.format(students=COMMA.join(lower)))
    done = UNDONE if undo else STRUCK if _has_ticks(question) else ACCEPTED
    return [done.format(question=id, answer=answer), *warnings, *moves]


def _quiz(book: Gradebook, library: Library, name: str) -> tuple[Release, Bank]:
    if not (release := book.release(name)).bank:
        raise UserError(tr("{name} is not a graded quiz.").format(name=name))
    return release, find_bank(library, release.bank)


def _question(bank: Bank, id: str) -> Question:
    if not (question := gradable(bank).get(id)):
        raise UserError(tr("The bank no longer has the question {id}.").format(id=id))
    return question


def _choices(question: Question) -> dict[str, Choice]:
    choices = question.choices if isinstance(question, MultipleQuestion) else ()
    return {choice.text.en: choice for choice in choices}


def _by_letter(question: Question) -> dict[str, str]:
    """Return the choices' names by their letters in the listing."""
    return dict(zip(LETTERS, _choices(question), strict=False))


def _has_ticks(question: Question) -> bool:
    return isinstance(question, MultipleQuestion) and not isinstance(question, SingleQuestion)


def _answer_named(library: Library, bank: Bank, question: Question, typed: str) -> str:
    """Check what staff have typed, and return the answer's name."""
    if isinstance(question, NumberQuestion):
        (asked,) = draw_questions(library, bank, [question.id])
        try:
            return other_key(library, bank, question, asked.seed, typed[:MAX_EXPRESSION]).written
        except UserError:  # its own message would blame the bank
            raise UserError(NO_NUMBER.format(answer=typed[:MAX_EXPRESSION])) from None
    choices = _choices(question)
    texts = {choice.text.zh: name for name, choice in choices.items()} | {n: n for n in choices}
    if not (name := texts.get(typed)):
        known = COMMA.join(f"{letter} {text}" for letter, text in _by_letter(question).items())
        raise UserError(NO_SUCH_CHOICE.format(question=question.id, answer=typed, known=known))
    return name


def _names(question: Question, asked: Asked, verdict: Verdict) -> list[str]:
    """Name the choices that were picked, or the answer that a number is."""
    if asked.answer and isinstance(question, NumberQuestion):
        with suppress(Unreadable):
            number = parse_number(verdict.reply)
            others = (t.written for t in (*asked.also, *asked.mistakes) if t.admits(number))
            named = question.answer if asked.answer.admits(number) else next(others, "")
            return [named or show_number(number)]
    return [asked.choice_names[n] for n in verdict.picked]
