"""Wrong answers that once left a student with nothing to act on."""

import ast

import numpy as np
import pytest
from msgspec.structs import replace
from samples import right_solutions, submission

from nearbayes.grading.grader import PytestGrader
from nearbayes.report.groups import mistake_groups
from nearbayes.sandbox.confinement import why_unconfinable

KNN = """\
import numpy as np

def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    X = np.asarray(X_train, dtype=float)
    y = np.asarray(y_train)
    predictions = []
    for i in range(len(X_test)):
        gaps = np.abs(X - np.asarray(X_test[i], dtype=float))
        d = np.sum(gaps**p, axis=1) ** (1 / p)
        order = np.argsort(d, kind="stable")
        labels, near = y[order[:k]], d[order[:k]]
        votes = np.ones(k)
        if weights == "distance":
            votes = 1.0 * (near == 0) if min(near) == 0 else 1 / near
        tally = {}
        for label, vote in zip(labels, votes):
            tally[label] = tally.get(label, 0) + vote
        predictions.append(max(sorted(tally), key=tally.get))
    return predictions
"""
FIT = """
def fit_multinomial(counts, labels, alpha=1.0):
    counts, labels = np.asarray(counts, dtype=float), np.asarray(labels)
    rows = np.array([np.sum(labels == c) for c in sorted(set(labels))])
    table = np.array([counts[labels == c].sum(axis=0) for c in sorted(set(labels))])
    totals = table.sum(axis=1, keepdims=True)
    return np.log({prior}), np.log({words})
"""
PRIOR, WORDS = "rows / rows.sum()", "(table + alpha) / (totals + alpha * table.shape[1])"


@pytest.fixture(scope="module")
def knn(course):
    assignment = course.assignment("knn")
    with PytestGrader(course, assignment, confined=not why_unconfinable()) as grader:

        def grade(*replacements, locate=False):
            source = KNN
            for old, new in replacements:
                assert old in source
                source = source.replace(old, new)
            work = submission(assignment, source)
            report = grader.grade(work, ["knn_predict"])
            return grader.locate(work, report) if locate else report

        assert grade().next_task is None
        yield grade


@pytest.mark.parametrize("body", [KNN[KNN.index("    X =") : KNN.index("    return")], ""])
def test_a_return_in_the_first_column_is_named_with_its_line(knn, body):
    whole = KNN[KNN.index("    X =") :]
    (task,) = knn((whole, f'    """Predict."""\n{body}return predictions\n')).tasks
    assert "A return stands outside its function" in task.explanation.en
    assert (task.score, task.line) == (0, 5 + body.count("\n"))


def line_of(text):
    return next(n for n, line in enumerate(KNN.splitlines(), 1) if text in line)


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        (", key=tally.get", "", ["max("]),
        ("max(", "min(", ["max("]),
        ("tally.get(label, 0) + vote", "vote", ["tally[label]"]),
        ("    return predictions", "        return predictions", ["return"]),
        ("X_test[i]", "X_test[0]", ["gaps ="]),
        ("y[order[:k]]", "y[:k]", ["labels, near"]),
    ],
)
def test_a_slip_in_the_vote_gets_a_name_or_its_line(knn, old, new, lines):
    (task,) = knn((old, new), locate=True).tasks
    assert task.mistake or task.repair
    assert not task.repair or list(task.repair.lines) == [line_of(text) for text in lines]


def test_a_tally_shared_by_all_rows_is_moved_into_the_loop(knn):
    shared = (
        ("        tally = {}\n", ""),
        ("predictions = []\n", "predictions = []\n    tally = {}\n"),
    )
    (task,) = knn(*shared, locate=True).tasks
    assert task.repair.change.splitlines()[0] == "- tally = {}"
    assert task.repair.change.splitlines()[-1] == "+     tally = {}"


def test_the_first_of_two_mistakes_is_named(knn):
    no_p = "np.sum(gaps**p, axis=1) ** (1 / p)", "np.sum(gaps**2, axis=1) ** 0.5"
    no_weights = 'if weights == "distance"', "if False"
    assert knn(no_p).tasks[0].mistake == "ignores-p"
    assert knn(no_weights).tasks[0].mistake == "ignores-weights"
    (task,) = knn(no_p, no_weights).tasks
    assert task.mistake == "ignores-p"
    assert "Fix this first" in task.explanation.en


@pytest.mark.parametrize("length", [0, "len(np.unique(y))"])
def test_argmin_for_argmax_is_one_mistake(knn, length):
    totals = f"np.bincount(np.searchsorted(np.unique(y), labels), votes, {length})"
    (task,) = knn(("max(sorted(tally), key=tally.get)", f"np.unique(y)[{totals}.argmin()]")).tasks
    assert task.mistake == "fewest-votes"
    assert "Fix this first" not in task.explanation.en


def test_a_long_example_is_cut_down_and_still_shows_the_mistake(knn, course):
    only_with_many_rows = "y[order[:k]], d", "y[order[:k] % 8], d"
    (task,) = knn(only_with_many_rows).tasks
    assert len(task.example.call) < 200
    wrong = {}
    exec(KNN.replace(*only_with_many_rows), wrong)
    right = eval(task.example.call, vars(course.solution("knn")))
    assert np.asarray(right).tolist() == eval(task.example.expected)
    assert eval(task.example.call, wrong) == eval(task.example.returned) != right.tolist()


def test_unnamed_failures_that_behave_alike_are_grouped(knn):
    works = {
        "ann": [("X_test[i]", "X_test[-i]")],
        "bo": [("X_test[i]", "X_test[-i]"), ("tally", "count"), ("gaps", "steps")],
        "cy": [("X_test[i]", "X_test[0]")],
    }
    groups = mistake_groups(replace(knn(*edits), student=name) for name, edits in works.items())
    assert [(g.students, g.mistake) for g in groups] == [(("ann", "bo"), None), (("cy",), None)]
    assert groups[0].heading.en == "2 students, same mistake in knn_predict"
    assert groups[0].example.call.startswith("knn_predict(")


@pytest.mark.parametrize(
    ("name", "cases"),
    [
        (
            "naive_bayes",
            {
                "adds-two-to-total": FIT.format(prior=PRIOR, words="(table + 1) / (totals + 2.0)"),
                "smoothed-prior": FIT.format(prior="(rows + 1) / (rows + 1).sum()", words=WORDS),
                "wrong-order": "def build_vocabulary(texts):\n"
                "    return list(set(' '.join(texts).lower().split()))",
                None: FIT.format(prior="rows**2 / sum(rows**2)", words=WORDS),
            },
        ),
        (
            "newsgroups",
            {
                "integer-overflow": "def confusion_counts(y_true, y_pred, labels):\n"
                "    counts, at = np.zeros((len(labels),) * 2, np.int8), list(labels).index\n"
                "    for true, predicted in zip(y_true, y_pred):\n"
                "        counts[at(true), at(predicted)] += 1\n"
                "    return counts"
            },
        ),
    ],
)
def test_textbook_mistakes_are_named_and_no_title_is_a_cause(course, name, cases):
    assignment = course.assignment(name)
    with PytestGrader(course, assignment, confined=not why_unconfinable()) as grader:
        for mistake, function in cases.items():
            task = function.split("def ")[1].partition("(")[0]
            source = f"import numpy as np\n{right_solutions(name)['loops']}\n{function}"
            (result,) = grader.grade(submission(assignment, source), [task]).tasks
            assert (result.status, result.mistake) == ("failed", mistake)
            assert "…" not in result.example.call
            tests = ast.parse(course.grader_path(name).read_text(encoding="utf-8")).body
            docstrings = (ast.get_docstring(t) for t in tests if isinstance(t, ast.FunctionDef))
            titles = [" ".join(text.split("\n\n")[0].split()) for text in filter(None, docstrings)]
            assert not any(title in result.message("en") for title in titles)


def test_an_unnamed_wrong_value_has_no_line_until_it_is_repaired(knn):
    slip = "X_test[i]", "X_test[i - 1]"
    (task,) = knn(slip).tasks
    assert (task.status, task.mistake, task.line, task.location.en) == ("failed", None, None, "")
    assert knn(slip, locate=True).tasks[0].line == line_of("gaps =")
