import numpy as np
import pandas as pd
import pytest
from logistic import LogisticRegression, load_exams, sigmoid


def test_load_exams():
    exams = load_exams("exams.csv")
    assert list(exams.columns) == ["hours", "absences", "passed"]
    assert list(exams.index) == list(range(11))
    assert exams["hours"].sum() == pytest.approx(44.5)


def test_load_exams_keeps_a_row_that_lacks_only_its_id(tmp_path):
    (tmp_path / "few.csv").write_text("passed,id,absences,hours\n1,,2,3\n0,b,,4\n")
    assert load_exams(tmp_path / "few.csv").to_numpy().tolist() == [[3, 2, 1]]


@pytest.mark.parametrize(("z", "expected"), [(2, 0.880797), (np.log([1, 3]), [0.5, 0.75])])
def test_sigmoid(z, expected):
    assert sigmoid(z) == pytest.approx(expected)


def test_one_step():
    model = LogisticRegression(rate=2, steps=1).fit(np.array([[1, 4], [3, 0]]), [1, 1])
    assert [*model.weights, model.bias] == pytest.approx([2, 2, 1])


def test_a_tie_is_labelled_1():
    model = LogisticRegression(steps=0).fit(np.ones((2, 1)), [0, 1])
    assert model.predict(np.ones((1, 1))).to_dict("list") == {"probability": [0.5], "label": [1]}


def test_who_passes():
    exams = pd.read_csv("exams.csv").dropna()
    model = LogisticRegression().fit(exams[["hours", "absences"]], exams["passed"])
    predicted = model.predict(pd.DataFrame({"hours": [1, 6], "absences": [2, 3]}))
    assert list(predicted["label"]) == [0, 1]
    assert list(predicted["probability"]) == pytest.approx([0.2031, 0.8199], abs=1e-4)
