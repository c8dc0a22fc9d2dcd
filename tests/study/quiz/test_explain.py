"""Questions that learners answer in their own words, and quizzes in a notebook."""

import json
from datetime import UTC, datetime, timedelta
from zipfile import ZipFile

import pytest
from click.testing import CliRunner
from quiz_samples import EXAMPLE, asked, bank_of

from nearbayes.cli.main import nearbayes
from nearbayes.course import Course
from nearbayes.store.learner import open_store
from nearbayes.study.quiz.export import export_quizzes
from nearbayes.study.quiz.marking import mark
from nearbayes.study.quiz.numbers import Unreadable, parse_number
from nearbayes.study.quiz.schedule import Recall
from nearbayes.study.quiz.verify import problems
from nearbayes.text import UserError

WHY = "type: explain, prompt: Why logs, explanation: Products underflow."
BANK = bank_of(f"id: why, {WHY}")


def saved():
    with open_store() as store:
        return [(answer.question, answer.reply, answer.correct) for answer in store.answers()]


def test_an_explanation_needs_a_model_answer_and_is_never_marked_for_the_learner():
    with pytest.raises(UserError, match="no model answer"):
        asked("type: explain, prompt: Why")
    with pytest.raises(Unreadable):
        mark(asked(WHY), "Products underflow.")


def test_the_rating_sets_when_it_comes_back(study_of):
    now, waits = datetime(2030, 1, 1, tzinfo=UTC), []
    study, bank = study_of(bank_of(*(f"id: q{recall}, {WHY}" for recall in Recall)))
    study.clock = lambda: now
    for question, recall in zip(bank.questions, Recall, strict=True):
        drawn = study.library.ask(bank, question)
        study.rate_explanation(drawn, " mine ", recall, 1)
        study.rate_explanation(drawn, "sent twice", Recall.AGAIN, 1)
        waits.append(study.store.memory((bank.id, question.id)).due - now)
    assert [row[1:] for row in saved()] == [("mine", False), *[("mine", True)] * 3]
    assert timedelta(0) == waits[0] < waits[1] < waits[2] < waits[3]
    assert [due.item.id for due in study.due()] == ["q1"]


def test_in_a_terminal_the_model_answer_follows_the_words(root):
    (root / "quizzes/b.yaml").write_text(BANK)

    def run(*args, input):
        return CliRunner().invoke(nearbayes, ["--lang", "en", "--course", root, *args], input)

    assert "underflow" not in run("quiz", "b", input="\nq\n").stdout
    result = run("quiz", "b", "--json", input="No idea\n7\n1\n")
    assert json.loads(result.stdout) == {"question": "why", "correct": False}
    assert "Products underflow." in run("review", input="Tiny numbers\nright\n").stdout
    assert saved() == [("why", "No idea", False), ("why", "Tiny numbers", True)]


def test_it_verifies_and_is_exported_as_an_essay(root, tmp_path):
    (root / "quizzes/b.yaml").write_text(BANK)
    assert problems(Course(root)) == []
    gift, qti = export_quizzes(Course(root), tmp_path / "out", "en")
    assert "Why logs{\n\t####Products underflow.\n}" in gift.read_text()
    with ZipFile(qti) as archive:
        xml = "".join(archive.read(name).decode() for name in archive.namelist())
    assert "essay_question" in xml
    assert "Products underflow." in xml


@pytest.mark.parametrize("dash", "-\u2010\u2011\u2012\u2013\u2014\u2015\u2212\ufe63\uff0d")
def test_any_dash_is_a_minus_sign(dash):
    assert parse_number(f"{dash}2.5e{dash}1") == -0.25


def test_a_notebook_marks_saves_and_resumes(tmp_path):
    pytest.importorskip("ipywidgets")
    from nearbayes.notebook import NotebookQuiz

    def find(quiz, **wanted):
        ((name, value),) = wanted.items()
        shown = [w for row in quiz.box.children for w in getattr(row, "children", [row])]
        return next(w for w in shown if value in str(getattr(w, name, "")))

    file = tmp_path / "mine.yaml"
    file.write_text(f"{EXAMPLE}  - {{id: why, {WHY}}}\n", "utf-8")
    quiz = NotebookQuiz(str(file), "en")
    check = find(quiz, description="Check")
    for typed, shown in (("what", "not a number"), ("3/15", "✓ Right.")):
        find(quiz, _view_name="TextView").value = typed
        check.click()
        assert find(quiz, value=shown)
    check.click()
    assert saved() == [("by-hand", "3/15", True)]

    quiz = NotebookQuiz(str(file), "en")
    assert find(quiz, value="Question 2 of 3")
    rows = {row.children[1].value: row.children[0] for row in quiz.box.children[3:5]}
    for text in (">No<", ">Yes<"):  # the second pick replaces the first
        next(toggle for label, toggle in rows.items() if text in label).value = True
    find(quiz, description="Check").click()
    assert find(quiz, value="That holds for a known word")
    find(quiz, description="Next").click()
    find(quiz, _view_name="TextareaView").value = "Mine"
    find(quiz, description="model answer").click()
    find(quiz, description="easy").click()
    assert find(quiz, value="2 of 3 right")
    assert [correct for *_, correct in saved()] == [True, False, True]
