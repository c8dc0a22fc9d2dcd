"""Quizzes in a Jupyter notebook: `from nearbayes.notebook import quiz`, then `quiz("bayes")`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from nearbayes.course import Course
from nearbayes.locale import tr
from nearbayes.store.learner import open_store
from nearbayes.study.practice import Study, read_explanation
from nearbayes.study.quiz.draw import LETTERS, Asked
from nearbayes.study.quiz.formulas import html
from nearbayes.study.quiz.library import Library
from nearbayes.study.quiz.marking import Verdict
from nearbayes.study.quiz.numbers import Unreadable
from nearbayes.study.quiz.schedule import EXPLAINED_LABELS, Recall
from nearbayes.text import LANGUAGES, Language, Text, UserError

try:
    import ipywidgets as widgets
except ImportError:
    missing = tr("Quizzes in a notebook need ipywidgets. Run: pip install ipywidgets")
    raise UserError(missing) from None

GOOD, BAD = "color: var(--jp-success-color1, green)", "color: var(--jp-error-color1, red)"


def quiz(name: str | Path, language: Language = "en", course: str | Path | None = None) -> None:
    """Show a bank, given by its id or its file, from the question at which you stopped.

    Answers are marked and saved as by `nearbayes quiz`. `course` is the folder of another course.
    """
    from IPython.display import display

    shown = NotebookQuiz(str(name), language, Path(course) if course else None)
    display(shown.box)  # type: ignore[no-untyped-call]


class NotebookQuiz:
    """One bank as widgets. `box` shows a question, then its verdict, and at last the score."""

    def __init__(self, name: str, language: Language, course: Path | None = None) -> None:
        if language not in LANGUAGES:
            raise UserError(tr("The language must be one of {known}.").format(known=LANGUAGES))
        self.name, self.language, self.library = name, language, Library(Course(course))
        self.box = widgets.VBox(layout={"max_width": "48rem"})
        self.notice = widgets.HTML()
        self.round: int | None = None
        self.next_question()

    def next_question(self) -> None:
        with self._study() as study:
            quiz_pass = study.quiz_pass(self.bank, self.round)
            progress = study.bank_progress(self.bank, quiz_pass.round)
        if not quiz_pass.remaining:
            self.round = None
            again = self._button(tr("Take it again"), self.next_question)
            self.box.children = [self._text(progress.score), again]
            return
        self.round, question = quiz_pass.round, quiz_pass.remaining[0]
        asked = self.library.ask(self.bank, question)
        place = tr("Question {n} of {total}").format(
            n=self.bank.questions.index(question) + 1, total=progress.total
        )
        self.box.children = [
            self._text(Text.verbatim(" · ").join([self.bank.title, place]), "font-weight: 600"),
            self._text(asked.prompt),
            self._text(asked.instruction, "opacity: 0.7"),
        ]
        fields, read_reply = self._fields(asked)
        if asked.kind == "explain":
            label, submit = tr("Show the model answer"), self._reveal
        else:
            label, submit = tr("Check"), self._check
        button = self._button(label, lambda: submit(asked, read_reply(), fields))
        self.box.children += (*fields, self.notice, button)

    def _fields(self, asked: Asked) -> tuple[list[Any], Callable[[], str]]:
        """Return the widgets that take a reply, and a function that reads it from them."""
        if not asked.choices:
            long = asked.kind == "explain"
            field = widgets.Textarea(rows=4, layout={"width": "95%"}) if long else widgets.Text()
            return [field], lambda: field.value
        narrow = {"width": "3em", "flex": "none"}
        letters = LETTERS[: len(asked.choices)]
        toggles = [widgets.ToggleButton(description=letter, layout=narrow) for letter in letters]

        def picked(change: Any) -> None:
            change.owner.button_style = "primary" if change.new else ""
            for other in toggles if change.new and asked.kind == "single" else ():
                other.value = other is change.owner

        for toggle in toggles:
            toggle.observe(picked, "value")
        rows = [
            widgets.HBox([toggle, self._text(choice.text)])
            for toggle, choice in zip(toggles, asked.choices, strict=True)
        ]
        return rows, lambda: ",".join(toggle.description for toggle in toggles if toggle.value)

    def _check(self, asked: Asked, reply: str, fields: list[Any]) -> None:
        if asked.choices and not reply:
            raise Unreadable(tr("Pick an answer first."))
        with self._study() as study:
            verdict = study.answer(asked, reply, self.round or 1)
        go_on = self._button(tr("Next"), self.next_question)
        self._show_after(fields, [*self._feedback(asked, verdict), go_on])

    def _feedback(self, asked: Asked, verdict: Verdict) -> Iterator[Any]:
        yield self._text(verdict.headline(asked), GOOD if verdict.correct else BAD)
        for remark in verdict.remarks:
            label = f"{remark.letter}) " if remark.letter else ""
            yield self._text(Text.verbatim("").join([label, remark.why]))
        yield self._text(asked.explanation)
        if not verdict.correct and (link := self.library.lessons.link(asked.lesson)):
            yield self._text(link.advice, "opacity: 0.7")

    def _reveal(self, asked: Asked, reply: str, fields: list[Any]) -> None:
        words = read_explanation(reply)

        def rate(recall: Recall) -> None:
            with self._study() as study:
                study.rate_explanation(asked, words, recall, self.round or 1)
            self.next_question()

        ratings = [self._button(label, partial(rate, n)) for n, label in EXPLAINED_LABELS.items()]
        model = [self._text(tr("Model answer"), "font-weight: 600"), self._text(asked.explanation)]
        legend = self._text(tr("How was your explanation?"), "opacity: 0.7")
        self._show_after(fields, [*model, legend, widgets.HBox(ratings)])

    def _show_after(self, fields: list[Any], shown: list[Any]) -> None:
        """Lock the reply, and put `shown` in place of the button that sent it."""
        for field in fields:
            getattr(field, "children", [field])[0].disabled = True
        self.box.children = [*self.box.children[:-1], *shown]

    def _button(self, label: Text, action: Callable[[], None]) -> Any:
        def click(button: Any) -> None:
            if not any(button in getattr(w, "children", [w]) for w in self.box.children):
                return  # the second half of a double click
            self.notice.value = ""
            try:
                action()
            except UserError as error:  # an exception would go to a log that nobody has open
                self.notice.value = self._html(error.text, BAD)

        button = widgets.Button(description=label[self.language], layout={"width": "max-content"})
        button.on_click(click)
        return button

    def _text(self, text: Text, style: str = "") -> Any:
        return widgets.HTML(self._html(text, style))

    def _html(self, text: Text, style: str) -> str:
        body = html(text[self.language])
        return f'<div style="line-height: 1.6; padding: 2px 0; {style}">{body}</div>'

    @contextmanager
    def _study(self) -> Iterator[Study]:
        """Open the store for one action, since a kernel may run the next on another thread."""
        with open_store() as store:
            study = Study(self.library, store)
            self.bank = study.open(self.name)
            yield study
