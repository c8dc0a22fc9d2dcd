import json
import os
import re
import subprocess
import sys

import pexpect
import pytest
from in_process import run
from quiz_samples import EXAMPLE, bank_of, ones

from nearbayes.cli import layout
from nearbayes.cli.quiz import Terminal
from nearbayes.cli.settings import Settings
from nearbayes.report import Report, TaskResult
from nearbayes.store.learner import open_store
from nearbayes.study.quiz.bank import ExplainQuestion
from nearbayes.study.quiz.formulas import plain

COMMAND = [sys.executable, "-m", "nearbayes"]


def marks(result):
    return [
        (line["question"], line["correct"]) for line in map(json.loads, result.stdout.splitlines())
    ]


def saved():
    with open_store() as store:
        return [answer.question for answer in store.answers()]


@pytest.fixture
def example(tmp_path):
    (tmp_path / "example.yaml").write_text(EXAMPLE, "utf-8")
    return tmp_path / "example.yaml"


def test_piped_answers_are_marked_in_file_order_and_resume(example):
    first = run("quiz", example, "--json", input="\ufeffwhat?\r\n\r\n２０％\r\n")
    assert (first.exit_code, marks(first)) == (0, [("by-hand", True)])
    assert "not a number" in first.stderr
    assert marks(run("quiz", example, "--json", input="Yes")) == [("unknown-word", False)]
    again = run("quiz", example, "--json", input="0.3\na\nextra\n")
    assert marks(again) == [("by-hand", False), ("unknown-word", True)]
    progress = json.loads(run("progress", "--json").stdout)
    assert [answer["question"] for answer in progress["answers"]] == ["by-hand", "unknown-word"] * 2
    assert progress["banks"][-1]["title"] == "Smoothing"


def test_the_explanation_comes_at_once_and_the_miss_comes_back(example):
    output = run("quiz", example, input="0.2\nb\n").stdout
    assert output.index("Add 1 above") < output.index("Does smoothing")
    assert "The answer is A.\n  B) That holds for a known word" in output
    assert "1 of 2 right" in output
    output = run("review", input="no\n9\n3\nq\n").stdout
    assert re.search(
        r"Does smoothing.*✓ Right.*New card.*from 1 to 4.*Next review.*Saved", output, re.S
    )


def test_review_ends_when_nothing_is_due(root):
    (root / "quizzes/b.yaml").write_text("id: b\ntitle: B\ncards: [{id: c, front: F, back: K}]")
    assert "only cards" in run("--course", root, "quiz", "b").stdout
    assert (
        "Nothing is due now.\nNext review" in run("--course", root, "review", input="easy").stdout
    )


def test_the_list_shows_your_progress():
    run("quiz", "smoothing", input="a\n3/15\n")
    assert re.search(
        r"^smoothing +零概率与平滑 +\d/10 +2/10$", run("--lang", "zh", "quiz").stdout, re.M
    )
    listed = [json.loads(line) for line in run("quiz", "--json").stdout.splitlines()]
    assert [bank["id"] for bank in listed if bank["answered"]] == ["smoothing"]


def test_bad_input_exits_2_with_the_cause(example, home):
    example.write_text(EXAMPLE.replace("correct: true, ", ""), "utf-8")
    for name, cause in ((example, "example.yaml:9"), ("nope", "knn, "), ("x" * 999, "no quiz")):
        result = run("quiz", name)
        assert (result.exit_code, cause in result.stderr) == (2, True)
    (home / "progress.db").write_text("broken " * 99)
    result = run("--lang", "zh", "progress", "--reset", input="y\n")
    assert (result.exit_code, "已损坏" in result.stderr) == (2, True)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_progress_fits_one_screen(language, library):
    run("quiz", "smoothing", input="a\n0.3\n")
    output = run("--lang", language, "progress").stdout
    assert len(output.splitlines()) < 24
    assert max(map(layout.width, output.splitlines())) <= 80
    goals = [goal.text[language] for bank in library.banks.values() for goal in bank.goals]
    command = "nearbayes --lang zh" if language == "zh" else "nearbayes"
    steps = [f"{command} review", f"{command} start  ", f"{command} quiz smoothing"]
    assert all(part in output for part in [*library.course.assignments, *goals, *steps])


def test_the_next_task_is_in_the_assignment_that_was_begun():
    with open_store() as store:
        store.record_check(Report("me", "knn", (TaskResult("zscore_fit", 2, 2, "passed"),)), "")
    assert re.search(r"nearbayes check knn\.py +Work on zscore_apply", run("progress").stdout)


@pytest.mark.parametrize("command", [["quiz"], ["quiz", "b"], ["progress"], ["lesson"]])
def test_a_suggested_command_keeps_the_course_and_the_language(root, command):
    (root / "quizzes/b.yaml").write_text(bank_of(*ones("a")))
    (root / "lessons").mkdir()
    (root / "lessons/sums.md").write_text("# Sums")
    root.rename(root.with_name("my course"))
    options = ["--lang", "zh", "--course", "my course"]
    shown = run(*options, *command, input="2\n", cwd=root.parent).stdout
    assert shown.count("nearbayes") == shown.count("nearbayes --lang zh --course 'my course' ") > 0


def test_reset_needs_a_yes(example):
    run("quiz", example, input="0.2\n")
    for reply in ("", "\n", "no\n"):
        assert run("progress", "--reset", input=reply).exit_code == 1
    assert saved() == ["by-hand"]
    assert run("progress", "--reset", input="Y\n").exit_code == 0
    assert saved() == []


def test_two_terminals_then_a_kill_lose_nothing(root):
    (root / "quizzes/b.yaml").write_text(bank_of(*ones("a", "b", "c", "d")))
    command = [*COMMAND, "--course", root, "quiz", "b"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    pipes["env"] = os.environ | {"PYTHONUTF8": "1", "LC_ALL": "C"}

    def wait_for(process, start):
        assert any(line.startswith(start) for line in process.stdout)

    with subprocess.Popen(command, **pipes) as one, subprocess.Popen(command, **pipes) as two:
        wait_for(one, "Type")
        wait_for(two, "Type")
        for process in (one, one, two):
            print("1", file=process.stdin, flush=True)
            wait_for(process, "✓")
        wait_for(two, "B · 3/4")
        one.kill()
        two.kill()
    assert saved() == ["a", "b", "a"]


def test_the_first_question_loads_nothing_heavy():
    script = (
        "import sys; from nearbayes.cli.main import nearbayes\n"
        "nearbayes(['quiz', 'distances'], standalone_mode=False)\n"
        "print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], input=b"", capture_output=True, check=True
    )
    loaded = set(done.stderr.decode().split())
    assert "numpy" in loaded
    assert not loaded & {"sklearn", "scipy", "fsrs", "rich", "bs4", "latex2mathml", "pytest"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("language", "score"), [("en", "13 of 13 right"), ("zh", "答对 13 题")])
def test_a_whole_bank_in_a_terminal_interrupted_and_resumed(library, language, score):
    bank = library.banks["bayes"]

    def start():
        arguments = [*COMMAND[1:], "--lang", language, "quiz", bank.id]
        environment = os.environ | {"TERM": "dumb", "PYTHONUTF8": "1"}
        return pexpect.spawn(COMMAND[0], arguments, 30, env=environment, encoding="utf-8")

    terminal = start()
    for number, question in enumerate(bank.questions):
        terminal.expect_exact("\n> ")
        if number == 4:
            terminal.sendintr()
            terminal.expect(pexpect.EOF)
            terminal.close()
            assert terminal.exitstatus == 130
            terminal = start()
            terminal.expect_exact("\n> ")
        screen = "".join(terminal.before.partition(f"{number + 1}/13")[2].split())
        if isinstance(question, ExplainQuestion):
            terminal.sendline("In my own words.")
            terminal.expect_exact("\n> ")
            terminal.sendline("3")
        else:
            terminal.sendline(solve(library, bank, question, screen, language))
    terminal.expect_exact(score)
    terminal.close()
    assert saved() == [question.id for question in bank.questions]


def solve(library, bank, question, screen, language):
    """Read the answer off the screen, which has had its white space removed."""

    def squeezed(text):
        return "".join(plain(text[language]).split())

    if question.id == "two-words":  # too many draws to search
        p, a, b, c, d = map(float, re.findall(r"0\.\d", screen))
        return f"{p * a * b / (p * a * b + (1 - p) * c * d):.3f}"
    if hasattr(question, "choices"):
        right = (squeezed(choice.text) for choice in question.choices if choice.correct)
        return ", ".join(sorted(screen[screen.index(f"){text}") - 1] for text in right))
    draws = (library.ask(bank, question, seed) for seed in range(100_000))
    return next(asked.solution for asked in draws if squeezed(asked.prompt) in screen)


@pytest.mark.parametrize(("interactive", "letters"), [(True, "AB"), (False, "A")])
def test_choices_are_shuffled_only_in_a_terminal(
    study_of, monkeypatch, capsys, interactive, letters
):
    study, bank = study_of(EXAMPLE)
    terminal = Terminal(study, Settings("en", None))
    terminal.interactive = interactive
    monkeypatch.setattr(terminal, "line", lambda: "No")
    with study.store.database.transaction():
        for _ in range(40):
            terminal.ask(bank, bank.questions[1], 1)
    assert set(re.findall(r"(\w)\) No", capsys.readouterr().out)) == set(letters)


def test_the_next_step_names_the_notebook_that_is_here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "knn.ipynb").touch()
    with open_store() as store:
        store.record_check(Report("me", "knn", (TaskResult("zscore_fit", 2, 2, "passed"),)), "")
    assert "nearbayes check knn.ipynb" in run("progress").stdout


def test_whoever_has_the_stubs_is_not_told_to_start_again(tmp_path):
    (tmp_path / "distances.py").touch()
    assert "nearbayes check distances.py" in run("progress", cwd=tmp_path).stdout


def test_a_bank_is_found_whatever_the_case_of_its_extension(root):
    (root / "quizzes/B.YAML").write_text(bank_of(*ones("a")))
    assert marks(run("--course", root, "quiz", "b", "--json", input="1\n")) == [("a", True)]
