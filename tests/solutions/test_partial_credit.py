"""The core of a task carries most of its points, and a leak is named whatever else is wrong."""

import own_courses
import pytest
from samples import submission

from nearbayes.course import Course
from nearbayes.grading.grader import PytestGrader

COURSE = Course()

PLAIN_VOTE = """
import math
from collections import Counter

def knn_predict(X_train, y_train, X_test, k):
    labels = []
    for query in X_test:
        rows = sorted(range(len(X_train)), key=lambda row: math.dist(X_train[row], query))
        labels.append(Counter(y_train[row] for row in rows[:{k}]).most_common(1)[0][0])
    return labels
"""
TUNER = """
import numpy as np
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

def tune_knn(X, y, train, test, folds, ks):
    Z = {rows}
    def model(k, weights):
        return make_pipeline({scaler}, KNeighborsClassifier(k, weights=weights))
    def score(setting):
        fitted = model(*setting).fit(Z[train], y[train])
        return {score}
    best = max({settings}, key=score)
    found = {{"k": best[0], "weights": best[1], "cv_accuracy": score(best)}}
    found["predictions"] = model(*best).fit(Z[train], y[train]).predict(Z[test])
    return {result}
"""
RIGHT = {
    "rows": "X",
    "scaler": "StandardScaler()",
    "score": "cross_val_score(fitted, Z[train], y[train], cv=folds).mean()",
    "settings": "[(k, w) for k in ks for w in ('uniform', 'distance')]",
    "result": "found",
}
SCALES_ALL = {"rows": "StandardScaler().fit_transform(X)", "scaler": "None"}
SCALES_FIRST = {"rows": "StandardScaler().fit(X[train]).transform(X)", "scaler": "None"}
PICKS_ON_TEST = {"score": "fitted.score(Z[test], y[test])"}
CV = f"round({RIGHT['score']}, 9)"
TIES_GO_BY_TEST = {"score": f"{CV} + 1e-8 * {PICKS_ON_TEST['score']}"}
UNIFORM = {"settings": "[(k, 'uniform') for k in ks]"}
BEST_FOLD = {"score": "cross_val_score(fitted, Z[train], y[train], cv=folds).max()"}
OWN_FOLDS = {"score": "cross_val_score(fitted, Z[train], y[train], cv=2).mean()"}
NO_WEIGHTS_KEY = {"result": "{key: found[key] for key in found if key != 'weights'}"}


def marking(name, task):
    assignment = COURSE.assignment(name)
    with PytestGrader(COURSE, assignment, confined=False) as grader:
        yield lambda source: grader.grade(submission(assignment, source), [task]).tasks[0]


@pytest.fixture(scope="module")
def predict():
    yield from marking("knn", "knn_predict")


@pytest.fixture(scope="module")
def tune():
    yield from marking("pipeline", "tune_knn")


def test_a_plain_majority_vote_earns_most_and_one_neighbour_little(predict):
    vote, nearest = (predict(PLAIN_VOTE.format(k=k)) for k in ("k", 1))
    assert 0.6 * vote.max_score <= vote.score < vote.max_score
    assert nearest.score <= 0.1 * nearest.max_score


def test_one_source_gives_one_report(predict):
    source = PLAIN_VOTE.format(k="k + 1")
    assert predict(source) == predict(source)


@pytest.mark.parametrize(
    ("changes", "leak"),
    [
        pytest.param(SCALES_ALL | PICKS_ON_TEST | UNIFORM, "selects-on-test", id="elbow method"),
        (PICKS_ON_TEST | UNIFORM | NO_WEIGHTS_KEY, "selects-on-test"),
        (TIES_GO_BY_TEST, "selects-on-test"),
        (SCALES_ALL | OWN_FOLDS, "scaler-leak"),
        (SCALES_FIRST | UNIFORM, "fold-leak"),
        (SCALES_FIRST | BEST_FOLD, "fold-leak"),
        (SCALES_FIRST | OWN_FOLDS, "fold-leak"),
    ],
)
def test_a_leak_with_a_second_bug_is_called_the_leak(tune, changes, leak):
    result = tune(TUNER.format(**RIGHT | changes))
    assert result.mistake == leak
    assert result.score <= result.max_score / 2


def test_own_folds_are_wrong_but_no_leak(tune):
    result = tune(TUNER.format(**RIGHT | OWN_FOLDS | UNIFORM))
    assert result.status != "passed"
    assert not str(result.mistake).endswith(("-leak", "-on-test"))


@pytest.mark.parametrize("decimals", [2, 5])
def test_a_rounded_result_earns_about_the_same_on_every_draw(grade, course, decimals):
    source = course.solution_path("distances").read_text(encoding="utf-8")
    source += f"\nexact = euclidean\neuclidean = lambda x, y: round(exact(x, y), {decimals})\n"
    tasks = [grade(f"{source}draw = {n}\n").tasks[0] for n in range(4)]
    assert all(0.75 <= task.score / task.max_score <= 0.9 for task in tasks)


ONE_RANDOM_CHECK = """
from nearbayes.grading.checks import expect, task

@task("mean")
def test_worked_example(student):
    expect(student.mean([1, 2, 6]), 3.0)

@task("mean", weight=2)
def test_random_values(student, reference, rng):
    for length in (1, 2, 7, 30):
        values = rng.uniform(-10, 10, length).round(2).tolist()
        expect(student.mean(values), reference.mean(values))
"""


def test_one_random_check_still_tells_a_partly_right_function_from_a_table(tmp_path):
    mean = "def mean(v):\n    return {}\n".format
    files = {
        "solutions/stats.py": mean("sum(v) / len(v)"),
        "graders/test_stats.py": ONE_RANDOM_CHECK,
    }
    shares = {
        "sum(v[:10]) / len(v)": 0.33,
        "sum(v) / len(v) if len(v) > 1 else 0": 0.33,
        "3.0": 0.1,
        "3.0 if v == [1, 2, 6] else v[0]": 0.1,
    }
    with own_courses.grader_of(own_courses.write(tmp_path, files), "stats") as grader:
        for body, share in shares.items():
            (task,) = own_courses.grade(grader, mean(body)).tasks
            assert task.score / task.max_score == pytest.approx(share, abs=0.005), body
