"""One learner's quizzes and review. The terminal, the site and the notebook all call this."""

import os
from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from nearbayes.locale import tr
from nearbayes.store.history import REVIEW, QuizAnswer
from nearbayes.store.learner import Store, now
from nearbayes.study.lessons import Link
from nearbayes.study.progress import (
    BankProgress,
    GoalProgress,
    Progress,
    bank_progress,
    progress,
)
from nearbayes.study.quiz import schedule
from nearbayes.study.quiz.bank import Bank, Card, Question
from nearbayes.study.quiz.draw import Asked
from nearbayes.study.quiz.library import Library
from nearbayes.study.quiz.marking import Verdict, mark
from nearbayes.study.quiz.numbers import Unreadable
from nearbayes.study.quiz.reader import read_bank
from nearbayes.study.quiz.schedule import Due, QuizPass, Recall
from nearbayes.text import COMMA, LANGUAGES, Language, UserError

MAX_EXPLANATION = 4000  # characters
NO_BANK = tr("There is no quiz or file {name!r}. Choose one of: {known}.")
NO_ITEM = tr("The quiz {bank!r} has no {item!r}.")


class Study:
    """Asks questions, and marks and saves the replies. All its state is in the store.

    quiz_pass = study.quiz_pass(bank)
    asked = library.ask(bank, quiz_pass.remaining[0])  # again later from asked.seed
    verdict = study.answer(asked, reply, quiz_pass.round)  # or round=REVIEW, for what is due()

    It knows nothing of the `withheld` banks, which are graded quizzes that are still open.
    """

    def __init__(
        self,
        library: Library,
        store: Store,
        clock: Callable[[], datetime] = now,
        withheld: Collection[str] = (),
    ) -> None:
        self.library = library
        self.store = store
        self.clock = clock
        self._withheld = withheld
        self._opened: dict[str, Path] = {}

    @cached_property
    def banks(self) -> list[Bank]:
        """The course's banks, then those that were taken from files and can still be read."""
        banks = dict(self.library.banks)
        for path in self.store.bank_files():
            with suppress(UserError):
                bank = self._read_outside(path)
                banks[bank.id] = bank
        return [bank for bank in banks.values() if bank.id not in self._withheld]

    def bank(self, name: str) -> Bank:
        bank = next((b for b in self.banks if b.id == name), None)
        if bank is None:
            raise UserError(NO_BANK.format(name=name, known=COMMA.join(b.id for b in self.banks)))
        return bank

    def open(self, name: str) -> Bank:
        """Return the course's bank with this id, or else the bank in the file of this name."""
        is_file = name not in self.library.banks and os.path.isfile(name)  # noqa: PTH113
        return self.open_file(Path(name)) if is_file else self.bank(name)

    def open_file(self, path: Path) -> Bank:
        """Read a bank's file. Its answers are kept under its id, wherever the file moves."""
        if path.resolve() in map(Path.resolve, self.library.paths):
            return read_bank(path)
        bank = self._read_outside(path)
        self._opened[bank.id] = path.resolve()
        return bank

    def find(self, bank: str, item: str) -> tuple[Bank, Question | Card]:
        """Return a question or card by its ids."""
        for candidate in (b for b in self.banks if b.id == bank):
            for _, found in candidate.items():
                if found.id == item:
                    return candidate, found
        raise UserError(NO_ITEM.format(bank=bank, item=item))

    def quiz_pass(self, bank: Bank, round: int | None = None) -> QuizPass:
        """Return what is left of `round`: by default of the unfinished pass, or else a new one."""
        return schedule.quiz_pass(bank, self.store.rounds(bank.id), round)

    def answered_in_pass(self, bank: Bank) -> int:
        """Return how many questions of the latest pass are answered: all, between two passes."""
        quiz_pass, total = self.quiz_pass(bank), len(bank.questions)
        return total - len(quiz_pass.remaining) or (total if quiz_pass.round > 1 else 0)

    def answer(self, asked: Asked, reply: str, round: int) -> Verdict:
        """Mark a reply and commit it. An `Unreadable` one saves nothing.

        A draw takes one answer: sent again, as by reloading a page, it gets the first verdict.
        """
        verdict = mark(asked, reply)
        key, at = (asked.bank, asked.id), self.clock()
        with self.store.database.transaction(), self.store.readable():
            if (earlier := self.store.reply(key, round, asked.seed)) is not None:
                return mark(asked, earlier)
            self._record(QuizAnswer(*key, round, asked.seed, verdict.reply, verdict.correct, at))
            before = self.store.memory(key)
            if memory := schedule.after_answer(before, verdict.correct, round == REVIEW, at):
                self.store.record_memory(key, memory, at)
        return verdict

    def rate_explanation(self, asked: Asked, reply: str, recall: Recall, round: int) -> bool:
        """Commit a learner's own words with their rating, and return whether that is "right".

        As with `answer`, only the first reply to a draw is kept.
        """
        words = read_explanation(reply)
        key, at, correct = (asked.bank, asked.id), self.clock(), recall != Recall.AGAIN
        with self.store.database.transaction(), self.store.readable():
            if self.store.reply(key, round, asked.seed) is None:
                self._record(QuizAnswer(*key, round, asked.seed, words, correct, at))
                before = self.store.memory(key)
                memory = schedule.after_explanation(before, recall, round == REVIEW, at)
                self.store.record_memory(key, memory, at)
        return correct

    def due(self) -> list[Due]:
        """Return what review should ask now, in order."""
        return schedule.due_now(
            schedule.review_items(self.banks, self.store.history()), self.clock()
        )

    def rate(self, bank: Bank, card: Card, recall: Recall) -> datetime:
        """Commit how well a card was recalled, and return when it is due again."""
        key, at = (bank.id, card.id), self.clock()
        with self.store.database.transaction(), self.store.readable():
            memory = schedule.remember(self.store.memory(key), recall, at)
            self.store.record_memory(key, memory, at)
        return memory.due

    def bank_progress(self, bank: Bank, round: int | None = None) -> BankProgress:
        """Count the answers of one pass or, by default, all answers, those in review too."""
        answers = (answer for answer in self.store.answers() if round in (None, answer.round))
        return bank_progress(bank, {(answer.bank, answer.question): answer for answer in answers})

    def progress(self) -> Progress:
        return progress(self.library.course, self.banks, self.store.history(), self.clock())

    def goal_link(self, goal: GoalProgress) -> Link | None:
        """Return the section that teaches a goal of the checklist."""
        written = next(g.lesson for g in self.bank(goal.bank).goals if g.text == goal.text)
        return self.library.lessons.link(written)

    def as_json(self, language: Language) -> dict[str, Any]:
        """Return the public form of `progress`, with every saved answer."""
        summary = _in_language(to_builtins(self.progress()), language)
        return {**summary, "answers": to_builtins(self.store.answers())}

    def _record(self, answer: QuizAnswer) -> None:
        self.store.record_answer(answer)
        if path := self._opened.get(answer.bank):
            self.store.record_bank_file(answer.bank, path)

    def _read_outside(self, path: Path) -> Bank:
        """Read a bank from outside the course. One with a course bank's id gets another id."""
        bank = read_bank(path)
        while bank.id in self.library.banks:
            bank = replace(bank, id=f"{bank.id}.file")
        return bank


def read_explanation(reply: str) -> str:
    """Return a learner's own words, as they are saved."""
    if not reply.strip():
        raise Unreadable(tr("Write your explanation first."))
    return reply.strip()[:MAX_EXPLANATION]


def _in_language(value: Any, language: Language) -> Any:
    if isinstance(value, dict) and value.keys() == set(LANGUAGES):
        return value[language]
    if isinstance(value, dict):
        return {key: _in_language(field, language) for key, field in value.items()}
    return [_in_language(entry, language) for entry in value] if isinstance(value, tuple) else value
