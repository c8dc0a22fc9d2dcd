"""The interactive labs' numbers, against scikit-learn and the chapter."""

import json
import re
import shutil
from fractions import Fraction
from math import prod

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from nearbayes.course import Course
from nearbayes.labs.interactive import load_actions
from nearbayes.labs.listing import interactive_labs
from nearbayes.text import UserError

CHAPTER = {"prior": 0.3, "free_spam": 0.8, "free_ham": 0.1, "win_spam": 0.6, "win_ham": 0.05}
CHAPTER |= {"email": "free win", "smoothed": False}


def actions(course):
    return {n: a for lab in interactive_labs(course).values() for n, a in load_actions(lab).items()}


ACTIONS = actions(Course())


def act(name, among=ACTIONS, **inputs):
    return json.loads(among[name](json.dumps(inputs).encode()))


def peer(k, p, scaled):
    return make_pipeline(StandardScaler() if scaled else None, KNeighborsClassifier(k, p=p))


@pytest.mark.parametrize(("k", "p", "scaled"), [(1, 2, True), (4, 1, True), (15, 2, False)])
def test_regions_and_accuracy_are_scikit_learns(k, p, scaled):
    scene = act("scene", k=k, p=p, scaled=scaled)
    data = scene["points"], scene["labels"]
    ages, incomes = np.linspace(20, 70, 161)[1::2], np.linspace(20_000, 120_000, 121)[1::2]
    grid = [(age, income) for income in incomes for age in ages]
    assert scene["regions"] == peer(k, p, scaled).fit(*data).predict(grid).tolist()
    held_out = cross_val_score(peer(k, p, scaled), *data, cv=LeaveOneOut())
    assert scene["accuracy"] == pytest.approx(held_out.mean())


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.integers(1, 15),
    st.sampled_from([1, 2]),
    st.booleans(),
    st.floats(20, 70),
    st.floats(2e4, 12e4),
)
def test_the_vote_is_scikit_learns(k, p, scaled, age, income):
    scene = act("scene", k=1, p=2, scaled=True)
    model = peer(k, p, scaled).fit(scene["points"], scene["labels"])
    point = model[0].transform([[age, income]]) if scaled else [[age, income]]
    gaps, neighbours = model[-1].kneighbors(point)
    vote = act("vote", k=k, p=p, scaled=scaled, age=age, income=income)
    assert vote["neighbours"] == neighbours[0].tolist()
    assert vote["distance"] == pytest.approx(gaps[0, -1])
    assert (sum(vote["votes"]), vote["winner"]) == (k, model.predict([[age, income]])[0])


def test_scaling_visibly_matters():
    scaled, raw = (act("scene", k=5, p=2, scaled=scaled) for scaled in (True, False))
    assert scaled["accuracy"] > 0.85 > 0.6 > raw["accuracy"]
    assert np.mean(np.array(scaled["regions"]) != raw["regions"]) > 0.3


@pytest.mark.parametrize(
    ("change", "line"),
    [
        ({}, "P(x)=0.1440+0.0035=0.1475"),
        ({}, "≈97.6%"),
        ({"email": "free"}, "≈77.4%"),
        ({"email": "free win quantum", "smoothed": True}, "≈97.6%"),
        ({"email": "free win meeting"}, "0.3×0.8×0.6×0=0 "),
        ({"email": "free win meeting", "smoothed": True}, "0.3×0.8×0.6×0.0001=0.0000144 "),
    ],
)
def test_the_derivation_has_the_chapters_numbers(change, line):
    steps = act("derive", **CHAPTER | change)["steps"].values()
    assert line in " ".join(BeautifulSoup(m, "html.parser").text for lines in steps for m in lines)


def value_of(expression):
    """Work out a side of a printed equation, as a reader would."""
    above, _, below = expression.partition("/")
    if below:
        return value_of(above) / value_of(below)
    if expression.endswith("%"):
        return Fraction(expression[:-1]) / 100
    return sum(prod(map(Fraction, term.split("×"))) for term in expression.split("+"))


def equations(steps):
    for line in (line for lines in steps.values() for line in lines):
        math = BeautifulSoup(line, "html.parser")
        for fraction in math.select("mfrac"):
            fraction.contents[0].insert_after("/")
        yield re.split("([=≈])", math.text)[2:]


SLIDER = st.integers(1, 99) | st.sampled_from([1, 10, 25, 50, 75, 99])
SLIDERS = ("prior", "free_spam", "free_ham", "win_spam", "win_ham")


@settings(derandomize=True, max_examples=120, deadline=None)
@example((50, 5, 75, 50, 50), "free win", False)  # 1/16 is a tie at one decimal
@example((1, 1, 99, 1, 99), "free win meeting", True)
@given(
    st.tuples(*[SLIDER] * 5),
    st.sampled_from(["free", "free win", "free win meeting", "free win quantum"]),
    st.booleans(),
)
def test_every_printed_equation_is_true(percents, email, smoothed):
    sliders = {name: n / 100 for name, n in zip(SLIDERS, percents, strict=True)}
    answer = act("derive", **sliders, email=email, smoothed=smoothed)
    shown = []
    for left, *rest in equations(answer["steps"]):
        if rest:
            sign, right = rest
            error = abs(value_of(left) - value_of(right))
            last_digit = Fraction(1, 100 * 10 ** len(right.partition(".")[2].rstrip("%")))
            assert error == 0 if sign == "=" else 0 < error < last_digit / 2
            assert (value_of(left) in (0, 1)) == (value_of(right) in (0, 1))
            shown += [right] * right.endswith("%")
    assert shown == answer["percents"]
    assert sum(map(value_of, shown)) == 1
    assert float(value_of(shown[0])) == pytest.approx(answer["spam"], abs=5e-4)


def test_the_learners_own_code_gives_the_vote_and_the_accuracy():
    def always_buys(assignment, task):
        return lambda X, y, tests, k, p: [1] * len(tests)

    def own(name, **inputs):
        return json.loads(ACTIONS[name](json.dumps(inputs).encode(), always_buys))

    model, young = {"k": 5, "p": 2, "scaled": True}, {"age": 21, "income": 50_000}
    assert own("compare", **model)["accuracy"] == np.mean(act("scene", **model)["labels"])
    assert own("own_vote", **model, **young)["winner"] == 1
    assert act("vote", **model, **young)["winner"] == 0


def test_the_labs_follow_the_reference_solutions(tmp_path):
    for part in ("assignments", "labs", "solutions"):
        shutil.copytree(Course().root / part, tmp_path / part)
    with (tmp_path / "solutions/smoothing.py").open("a") as file:
        file.write("\nposterior = lambda *_: [0.25, 0.75]\n")
    with (tmp_path / "solutions/knn.py").open("a") as file:
        file.write("\nknn_predict = lambda X, y, T, *_: np.ones(len(T), int)\n")
    changed = actions(Course(tmp_path))
    assert act("derive", changed, **CHAPTER)["spam"] == 0.25
    assert set(act("scene", changed, k=1, p=2, scaled=True)["regions"]) == {1}


@settings(derandomize=True, max_examples=50)
@given(st.binary() | st.text('{}[]":,kp15').map(str.encode))
def test_any_other_bytes_are_refused_cleanly(request_bytes):
    with pytest.raises(UserError):
        ACTIONS["vote"](request_bytes)
