"""`quiz` and `review`: questions and cards, one at a time."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

import click

from nearbayes.cli.settings import Settings
from nearbayes.locale import tr
from nearbayes.store.history import REVIEW
from nearbayes.study.quiz.bank import Bank, Card, Question
from nearbayes.study.quiz.formulas import plain
from nearbayes.study.quiz.numbers import Unreadable
from nearbayes.study.quiz.schedule import (
    EXPLAINED_LABELS,
    RECALL_LABELS,
    Recall,
    parse_recall,
    workload,
)
from nearbayes.text import EMPTY, Text

if TYPE_CHECKING:
    from datetime import datetime

    from nearbayes.study.practice import Study
    from nearbayes.study.quiz.draw import Asked

T = TypeVar("T")

QUIT = {"q", "ｑ", "quit", "exit", "退出"}
HEADINGS = (tr("Quiz"), EMPTY, tr("Right"), tr("Answered"))
HOW_TO_START = tr("Take one with: nearbayes quiz {bank}")
NO_BANKS = tr("This course has no quizzes.")
ONLY_CARDS = tr("This bank holds only cards: nearbayes review")
HOW_TO_STOP = tr("Every answer is saved. Type q to stop.")
RESUMING = tr("Going on from where you stopped.")
STOPPED = tr("Saved. Run the same command to go on.")
TO_REVIEW = tr("Try what you missed again: nearbayes review")
REVEAL = tr("Recall the answer, then press Enter.")
NOTHING_DUE = tr("Nothing is due now.")
NEXT_DUE = tr("Next review: {time}.")


@click.command()
@click.argument("name", metavar="[BANK|FILE]", required=False)
@click.option("--json", "as_json", is_flag=True, help="One JSON line per answer.")
@click.pass_obj
def quiz(settings: Settings, name: str | None, as_json: bool) -> None:
    """List the quizzes, or take one.

    A quiz goes on from where you stopped. Piped input is read as one answer per line: a number,
    or a choice's letter or text. The choices then keep the order of the file. An explanation takes
    two lines: your words, then your rating.
    """
    with open_study(settings) as study:
        terminal = Terminal(study, settings, as_json)
        if name is None:
            terminal.list_banks()
        else:
            terminal.take(study.open(name))


@click.command()
@click.pass_obj
def review(settings: Settings) -> None:
    """Go over the cards and questions that are due."""
    with open_study(settings) as study:
        Terminal(study, settings).review()


@contextmanager
def open_study(settings: Settings) -> Iterator[Study]:
    from nearbayes.store.learner import open_store
    from nearbayes.study.practice import Study
    from nearbayes.study.quiz.library import Library

    library = Library(settings.course)
    with open_store() as store:
        yield Study(library, store)


def next_review(due: datetime) -> Text:
    return NEXT_DUE.format(time=f"{due.astimezone():%Y-%m-%d %H:%M}")


class Terminal:
    """Quizzes and review in a terminal. With `as_json`, all but the JSON goes to stderr."""

    def __init__(self, study: Study, settings: Settings, as_json: bool = False) -> None:
        self.study = study
        self.settings, self.language = settings, settings.language
        self.as_json = as_json
        self.interactive = sys.stdin.isatty()

    def list_banks(self) -> None:
        from msgspec.structs import asdict

        from nearbayes.cli import layout

        progress = self.study.progress()
        banks = progress.banks
        if self.as_json:
            for bank in banks:
                click.echo(json.dumps(asdict(bank) | {"title": bank.title[self.language]}))
        elif banks:
            rows = [
                (
                    b.id,
                    plain(b.title[self.language]),
                    f"{b.right}/{b.total}",
                    f"{self.study.answered_in_pass(self.study.bank(b.id))}/{b.total}",
                )
                for b in banks
            ]
            heading, *lines = layout.table([[text[self.language] for text in HEADINGS], *rows])
            click.echo("\n".join([click.style(heading, bold=True), *lines, ""]))
            suggested = (step.target for step in progress.steps if step.kind == "quiz")
            self.say(HOW_TO_START.format(bank=next(suggested, banks[0].id)))
        else:
            self.say(NO_BANKS)

    def take(self, bank: Bank) -> None:
        total, quiz_pass = len(bank.questions), self.study.quiz_pass(bank)
        if not total:
            self.say(ONLY_CARDS)
            return
        with self.dialogue():
            if len(quiz_pass.remaining) < total:
                self.say(RESUMING, dim=True)
            while quiz_pass.remaining:
                number = f"{bank.questions.index(quiz_pass.remaining[0]) + 1}/{total}"
                self.heading(Text.verbatim(" · ").join([bank.title, number]))
                self.ask(bank, quiz_pass.remaining[0], quiz_pass.round)
                quiz_pass = self.study.quiz_pass(bank, quiz_pass.round)
            self.heading(self.study.bank_progress(bank, quiz_pass.round).score)
            if self.study.bank_progress(bank).missed:
                self.say(TO_REVIEW)

    def review(self) -> None:
        with self.dialogue():
            while due := self.study.due():
                bank, item = due[0].bank, due[0].item
                self.heading(Text.verbatim(" · ").join([due[0].reason, workload(due)]))
                if isinstance(item, Card):
                    self.show_card(bank, item)
                else:
                    self.ask(bank, item, REVIEW)
            self.heading(NOTHING_DUE)
            if later := self.study.progress().next_due:
                self.say(next_review(later))

    def ask(self, bank: Bank, question: Question, round: int) -> None:
        from nearbayes.study.quiz.draw import LETTERS

        asked = self.study.library.ask(bank, question, shuffle=self.interactive)
        self.say(asked.prompt)
        for letter, choice in zip(LETTERS, asked.choices, strict=False):
            self.say(choice.text, f"  {letter}) ")
        self.say(asked.instruction, dim=True)
        correct = (self.explain if asked.kind == "explain" else self.answer)(asked, round)
        if self.as_json:
            click.echo(json.dumps({"question": asked.id, "correct": correct}))
        if not correct and (link := self.study.library.lessons.link(asked.lesson)):
            self.say(link.advice, "  ", dim=True)

    def answer(self, asked: Asked, round: int) -> bool:
        verdict = self.read(lambda reply: self.study.answer(asked, reply, round))
        self.say(verdict.headline(asked), fg="green" if verdict.correct else "red", bold=True)
        for remark in verdict.remarks:
            self.say(remark.why, f"  {remark.letter}) " if remark.letter else "  ")
        if asked.explanation != EMPTY:
            self.say(asked.explanation, "  ")
        return verdict.correct

    def explain(self, asked: Asked, round: int) -> bool:
        words = self.read(_explanation)
        self.say(tr("Model answer"), bold=True)
        self.say(asked.explanation, "  ")
        self.say(tr("How was your explanation?"), dim=True)
        return self.study.rate_explanation(asked, words, self.rating(EXPLAINED_LABELS), round)

    def rating(self, labels: dict[Recall, Text]) -> Recall:
        scale = (Text.verbatim(" ").join([f"{n})", label]) for n, label in labels.items())
        self.say(Text.verbatim("   ").join(scale), dim=True)
        return self.read(lambda reply: parse_recall(reply, labels))

    def show_card(self, bank: Bank, card: Card) -> None:
        self.say(card.front)
        if self.interactive:
            self.say(REVEAL, dim=True)
            self.read(_stop_if_asked)
        self.say(card.back, "  ")
        self.say(next_review(self.study.rate(bank, card, self.rating(RECALL_LABELS))), dim=True)

    @contextmanager
    def dialogue(self) -> Iterator[None]:
        if self.interactive:
            with suppress(ImportError):
                import_module("readline")  # gives input() arrow keys, and erases wide characters
            self.say(HOW_TO_STOP, dim=True)
        try:
            yield
        except EOFError:
            self.heading(STOPPED)

    def read(self, understand: Callable[[str], T]) -> T:
        """Read lines until one is understood. Raises `EOFError` if the learner quits."""
        while True:
            reply = self.line()
            try:
                return understand(reply)
            except Unreadable as error:
                _stop_if_asked(reply)
                self.say(error.text, fg="yellow")

    def line(self) -> str:
        if self.interactive and self.as_json:
            click.echo("> ", nl=False, err=True)
        if self.interactive:
            return input("" if self.as_json else "> ")
        if not (line := sys.stdin.buffer.readline()):
            raise EOFError
        from nearbayes.files.text import decode

        return decode(line)

    def heading(self, text: Text) -> None:
        click.echo(err=self.as_json)
        self.say(text, fg="cyan", bold=True)

    def say(
        self,
        text: Text,
        label: str = "",
        fg: str | None = None,
        bold: bool | None = None,
        dim: bool | None = None,
    ) -> None:
        lines = self.settings.with_options(plain(text[self.language]))
        if self.interactive:
            from nearbayes.cli import layout

            lines = layout.wrap(lines, layout.columns(), label)
        else:
            lines = label + lines.replace("\n", "\n" + " " * len(label))
        click.secho(lines, fg=fg, bold=bold, dim=dim, err=self.as_json)


def _explanation(reply: str) -> str:
    from nearbayes.study.practice import read_explanation

    _stop_if_asked(reply)
    return read_explanation(reply)


def _stop_if_asked(reply: str) -> None:
    if reply.strip().lower() in QUIT:
        raise EOFError
