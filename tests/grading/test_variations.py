"""The generator of inputs, judged by validity conditions that are written out here."""

import datetime as dt
import re
import time
from itertools import islice
from random import Random

import numpy as np
import pandas as pd
import pytest

from nearbayes.grading.cases import Case
from nearbayes.grading.variations import Contract


def call(*args, **kwargs):
    return Case("f", args, kwargs)


def is_distinct(items):
    return len(set(items)) == len(items)


FRAME = pd.DataFrame({"city": ["A", "B", "A"], "n": [3, 1, 2], "x": [0.5, 2.5, 1.0]})
# Each kind of argument, with its examples and what makes an input valid.
KINDS = {
    "int": ([call(5)], lambda n: type(n) is int and 2 <= n <= 25),
    "probability": ([call(0.3), call(0.8)], lambda p: 0 < p <= 1),
    "ordered numbers": ([call(2, 10), call(7, 30)], lambda low, high: 0 < low < high <= 30),
    "bool": ([call(40, True)], lambda n, flag: type(flag) is bool and 0 < n <= 40),
    "alphabet": ([call("GATTACA"), call("CCG")], lambda dna: re.fullmatch("[ACGT]+", dna)),
    "bits": ([call("1011"), call("100")], lambda bits: re.fullmatch("[01]+", bits)),
    "date text": ([call("2020-01-15"), call("1999-12-03")], dt.date.fromisoformat),
    "date": ([call(dt.date(2020, 1, 15))], lambda day: type(day) is dt.date),
    "equal lengths": (
        [call("abc", "abd"), call("listen", "silent")],
        lambda a, b: len(a) == len(b),
    ),
    "mode": (
        [call([1, 2, 6], how="mean"), call([4, 1], how="max")],
        lambda values, how: values and how in ("mean", "max"),
    ),
    "sorted": (
        [call(5, (1, 5, 10)), call(42, [-5, 3])],
        lambda x, items: list(items) == sorted(set(items)),
    ),
    "index": ([call(["b", "a", "c", "a"], 2)], lambda items, i: 0 <= i < len(items)),
    "key": ([call({"a": 1, "b": 2}, "a"), call({"x": 5}, "x")], lambda table, key: key in table),
    "records": (
        [call([{"name": "Ann", "age": 25}, {"name": "Bob", "age": 31}, {"name": "Cy", "age": 8}])],
        lambda people: (
            all(list(person) == ["name", "age"] for person in people)
            and is_distinct([person["age"] for person in people])
        ),
    ),
    "intervals": ([call([(1, 3), (8, 10), (2, 6)])], lambda spans: all(a < b for a, b in spans)),
    "sets": ([call({1, 2, 3}, {3, 4})], lambda a, b: type(a) is type(b) is set),
    "groups": (
        [call({1: ["A", "E"], 2: ["D", "G"]}), call({3: ["B"], 4: ["F", "H", "V"]})],
        lambda groups: is_distinct([letter for group in groups.values() for letter in group]),
    ),
    "permutation": ([call([2, 0, 1, 3])], lambda order: sorted(order) == list(range(len(order)))),
    "arrays": (
        [call(np.array([[1.0, 2], [4, 3], [0, 7]]), np.array(["a", "b", "a"]))],
        lambda X, y: X.shape == (len(y), 2) and X.dtype == float and set(y) <= {"a", "b"},
    ),
    "frame": (
        [call(FRAME, "n")],
        lambda frame, column: frame.dtypes.equals(FRAME.dtypes) and column == "n",
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_few_examples_give_many_new_valid_inputs(kind):
    examples, is_valid = KINDS[kind]
    made = list(Contract(examples).variations(60))
    texts = list(map(str, made))
    assert len(made) >= (12 if kind == "int" else 30)
    assert [str(case) for case in made if not is_valid(*case.args, **case.kwargs)] == []
    assert is_distinct([*texts, *map(str, examples)])
    assert texts == list(map(str, Contract(examples).variations(60)))


@pytest.mark.parametrize(
    ("examples", "predicate"),
    [
        ([call("racecar"), call("hello")], lambda text: text == text[::-1]),
        ([call("listen", "silent"), call("abc", "abd")], lambda a, b: sorted(a) == sorted(b)),
        ([call([2, 2, 2]), call([3, 5, 4]), call([7, 7, 9])], lambda sides: len(set(sides)) == 1),
        ([call(3, [4, 3, 8]), call(5, [1, 2])], lambda x, items: x in items),
    ],
)
def test_both_answers_of_a_predicate_occur(examples, predicate):
    answers = [predicate(*case.args) for case in Contract(examples).variations(240)]
    assert min(answers.count(True), answers.count(False)) >= 4


@pytest.mark.parametrize(
    ("edge", "has_it"),
    [
        ("empty", lambda items: not items),
        ("one item", lambda items: len(items) == 1),
        ("repeats", lambda items: not is_distinct(items)),
    ],
)
def test_an_edge_breaks_only_its_own_fact(edge, has_it):
    contract = Contract([call([1, 5, 10], [7.5, 2.5, 4.0]), call([2, 3], [1.5, 8.0])])
    made = [case.args for case in islice(contract.draw(Random(3), edge), 20)]
    assert made
    assert all(has_it(keys) and keys == sorted(keys) for keys, _ in made)
    assert all(len(keys) == len(values) for keys, values in made)


@pytest.mark.parametrize(
    "large", [list(range(50_000, 0, -1)), "to be or not " * 10_000, np.eye(150)], ids=type
)
def test_a_large_example_takes_bounded_time(large):
    started = time.process_time()
    made = list(Contract([call(large)]).variations(240))
    assert time.process_time() - started < 5
    assert all(len(case.args[0]) <= len(large) for case in made)


@pytest.mark.parametrize("examples", [[], [call()], [call(None, [])], [call(b"x", range(3))]])
def test_nothing_to_vary_gives_nothing(examples):
    assert list(Contract(examples).variations(10)) == []
