"""`course draft`, judged by how its grader marks right and wrong work."""

import pytest
from in_process import run
from own_courses import grade, grader_of, task, write

from nearbayes.authoring.draft import write_draft
from nearbayes.authoring.verify import problems
from nearbayes.course import Course

SOLUTION = '''
def median(values):
    """Return the median. Raise ValueError if there are no values.

    >>> median([1, 2, 6])
    2
    """
    if not values:
        raise ValueError("no values")
    if len(values) > 99:
        return 0
    ordered, half = sorted(values), len(values) // 2
    return (ordered[half] + ordered[~half]) / 2

def oldest_first(people):
    """
    >>> oldest_first([("Ann", 25), ("Bob", 31), ("Cy", 8)])
    [('Bob', 31), ('Ann', 25), ('Cy', 8)]
    """
    return sorted(people, key=lambda person: -person[1])

def evens(limit: int):
    yield from range(0, limit, 2)

def mystery(a, b):
    return a + b

class Stack:
    def __init__(self) -> None:
        self._items = []
    def push(self, item: int) -> None:
        self._items.append(item)
    def pop(self) -> int:
        return self._items.pop()
'''
RIGHT = """
import statistics
def median(values): return statistics.median(values)
def oldest_first(people): return sorted(people, key=lambda person: person[1])[::-1]
def evens(limit): return [n for n in range(limit) if n % 2 == 0]
class Stack:
    items = ()
    def push(self, value): self.items = (value, *self.items)
    def pop(self):
        top, *self.items = self.items
        return top
"""
DOUBLE = 'def double(n):\n    """\n    >>> double(4000)\n    8000\n    """\n    return 2 * n\n'


@pytest.fixture(scope="module")
def drafted(tmp_path_factory):
    root = write(tmp_path_factory.mktemp("course"), {"solutions/m.py": SOLUTION})
    return root, [note.en for note in write_draft(Course(root), "m")]


@pytest.fixture(scope="module")
def grader(drafted):
    with grader_of(drafted[0], "m") as grader:
        yield grader


def test_a_draft_verifies_and_says_what_it_leaves_out(drafted):
    root, notes = drafted
    course = Course(root)
    assert list(problems(course, course.assignment("m"))) == []
    assert any(note.startswith("mystery has no checks") for note in notes)
    unreached = [
        SOLUTION.split("\n").index(f"    {code}") + 1 for code in ("    return 0", "return a + b")
    ]
    assert "lines of solutions/m.py: {}, {}.".format(*unreached) in notes[-1]


def test_right_work_that_breaks_ties_another_way_gets_full_marks(grader):
    assert grade(grader, RIGHT).score == 40


@pytest.mark.parametrize(
    ("name", "body", "least", "most"),
    [
        ("median", "statistics.median(values) if values else 0", 9.5, 9.5),
        ("median", "statistics.median(set(values))", 9, 9.5),
        ("median", "statistics.median_low(values)", 0, 4),
        ("median", "(values[len(values) // 2] + values[~(len(values) // 2)]) / 2", 8, 9.5),
        ("evens", "None", 0, 0),
    ],
)
def test_a_bug_costs_the_checks_that_it_shows_in(grader, name, body, least, most):
    source = f"{RIGHT}\ndef {name}(values): return {body}\n"
    (score,) = {task(grade(grader, f"{source}x = {draw}"), name).score for draw in range(2)}
    assert least <= score <= most


def test_a_queue_is_not_a_stack(grader):
    queue = RIGHT.replace("(value, *self.items)", "(*self.items, value)")
    assert task(grade(grader, queue), "Stack").score <= 1


def test_a_table_of_every_fixed_input_earns_little(tmp_path):
    write_draft(Course(write(tmp_path, {"solutions/m.py": DOUBLE})), "m")
    with grader_of(tmp_path, "m") as grader:
        table = {case.args[0]: 2 * case.args[0] for case in grader.suite.cases("double")}
        assert len(table) > 40
        assert grade(grader, f"def double(n): return {table}.get(n)").score <= 2


def test_the_command_in_any_order(tmp_path):
    assert "no solutions folder" in run("course", "draft", "m", cwd=tmp_path).stderr
    write(tmp_path, {"solutions/m.py": DOUBLE, "solutions/bare.py": "def f(x): return x"})
    assert "course draft m" in run("course", "new", "m", cwd=tmp_path).stderr
    assert "there is no" in run("course", "draft", "other", cwd=tmp_path).stderr
    assert "f has no checks" in run("course", "draft", "bare", cwd=tmp_path).stderr
    first = run("course", "draft", "m", cwd=tmp_path)
    assert (first.exit_code, "✓ m" in first.stdout) == (0, True)
    path = tmp_path / "graders/test_m.py"
    path.write_text(edited := path.read_text() + "# mine\n")
    assert "already exists" in run("course", "draft", "m", cwd=tmp_path).stderr
    assert path.read_text() == edited


SORTS_ITS_ARGUMENT = '''
def oldest_first(people):
    """
    >>> oldest_first([("F", 25), ("M", 31), ("M", 8), ("F", 19)])
    [('M', 31), ('F', 25), ('F', 19), ('M', 8)]
    """
    for i in range(len(people)):
        for j in range(i + 1, len(people)):
            if people[i][1] < people[j][1]:
                people[i], people[j] = people[j], people[i]
    return people

def tidy(items):
    """
    >>> items = [3, 1, 2]; tidy(items); items
    [1, 2, 3]
    """
    items.sort()
'''


def test_a_change_to_an_argument_counts_only_where_it_is_the_result(tmp_path):
    write_draft(Course(write(tmp_path, {"solutions/m.py": SORTS_ITS_ARGUMENT})), "m")
    copies = "def oldest_first(people): return sorted(people, key=lambda p: -p[1])\n"
    copies += "def tidy(items): sorted(items)\n"
    empties = """def oldest_first(people):
    people.sort(key=lambda p: p[1])
    return [people.pop() for _ in range(len(people))]
def tidy(items): items[:] = sorted(items)
"""
    with grader_of(tmp_path, "m") as grader:
        first, second = grade(grader, copies), grade(grader, empties)
    assert task(first, "oldest_first").score == 10 and task(first, "tidy").score <= 2
    assert second.score == 20


def test_no_input_leaves_a_gap_in_an_empty_array(tmp_path):
    solution = '''import numpy as np
def place(values, places):
    """
    >>> place([1.5, 2.5, 4.0], [2, 0, 1]).tolist()
    [2.5, 4.0, 1.5]
    """
    result = np.empty(len(values))
    result[places] = values
    return result
'''
    write_draft(Course(write(tmp_path, {"solutions/m.py": solution})), "m")
    with grader_of(tmp_path, "m") as grader:
        assert grade(grader, solution.replace("np.empty(", "-np.ones(")).score == 10


# A solution, right work that differs from it, and wrong work.
DRAFTED = {
    "an endless generator": (
        'def f(n):\n    """\n    >>> next(f(3))\n    3\n    """\n    while True:\n'
        "        yield n\n        n += 1\n",
        "from itertools import count as f",
        "def f(n): yield n",
    ),
    "any order": (
        'def f(a, b):\n    """\n    >>> sorted(f([3, 1, 9], [9, 4, 3]))\n    [3, 9]\n    """\n'
        "    return list(set(a) & set(b))\n",
        "def f(a, b): return sorted(set(a) & set(b), reverse=True)",
        "def f(a, b): return list(set(b))",
    ),
    "a sorted dict": (
        'def f(text):\n    """\n    >>> sorted(f("a b a").items())\n    [(\'a\', 2), (\'b\', 1)]\n'
        '    """\n    return {word: text.split().count(word) for word in text.split()}\n',
        "from collections import Counter\ndef f(text): return Counter(text.split())",
        "def f(text): return dict.fromkeys(text.split(), 0)",
    ),
    "an error of its own": (
        'class BadError(Exception): pass\ndef f(n):\n    """\n    >>> f(4)\n    8\n    """\n'
        "    if n < 0: raise BadError\n    return 2 * n\n",
        "class Bad(ValueError): pass\ndef f(n):\n    if n < 0: raise Bad\n    return n + n",
        "def f(n):\n    if n < 0: raise Typo\n    return n + n",
    ),
    "a loop that prints": (
        'class f:\n    """\n    >>> for n in f(2).all():\n    ...     print(n, n)\n'
        '    0 0\n    1 1\n    """\n    def __init__(self, n): self.n = n\n'
        "    def all(self): return list(range(self.n))\n",
        "class f(int):\n    def all(self): return range(self)",
        "class f(int):\n    def all(self): return []",
    ),
    "a tolerance": (
        'def f(x):\n    """\n    >>> abs(f(2.0) - 1.414) < 0.01\n    True\n    """\n'
        "    return round(x**0.5, 3)\n",
        "def f(x): return x**0.5",
        "def f(x): return x / 1.414",
    ),
    "an error that an example shows": (
        'def f(a, b):\n    """\n    >>> f(6, 3)\n    2.0\n    >>> f(1, 0)\n'
        '    Traceback (most recent call last):\n    ZeroDivisionError: division by zero\n    """\n'
        "    return a / b\n",
        "from operator import truediv as f",
        "def f(a, b): return a / b if b else 0",
    ),
    "a method's error": (
        'class f:\n    """\n    >>> it = f(5)\n    >>> it.n\n    5\n    >>> it.take(9)\n'
        '    Traceback (most recent call last):\n    ValueError\n    """\n'
        "    def __init__(self, n): self.n = n\n    def take(self, k):\n"
        "        if k > self.n: raise ValueError\n",
        "class f:\n    def __init__(self, n): self.n = n\n"
        "    def take(self, k): range(self.n + 1).index(max(k, 0))",
        "class f:\n    def __init__(self, n): self.n = n\n    def take(self, k): pass",
    ),
    "dates": (
        'from datetime import date\ndef f(a, b):\n    """\n'
        '    >>> f(date(2024, 1, 1), date(2024, 3, 1))\n    60\n    """\n    return (b - a).days\n',
        "def f(a, b): return b.toordinal() - a.toordinal()",
        "def f(a, b): return 30 * (b.month - a.month)",
    ),
    "a tie in a dict": (
        'def f(counts):\n    """\n    >>> f({"a": 3, "b": 9, "c": 5})\n    \'b\'\n    """\n'
        "    return max(counts, key=counts.get)\n",
        "def f(counts): return sorted(counts, key=counts.get)[-1]",
        "def f(counts): return 'b'",
    ),
    "a rule in the docstring": (
        'def f(x: float, low: float, high: float):\n    """Clamp it, where low <= high."""\n'
        "    return max(low, min(x, high))\n",
        "def f(x, low, high): return sorted([x, low, high])[1]",
        "def f(x, low, high): return min(x, high)",
    ),
    "thresholds": (
        "def f(score: int):\n    return 'A' if score >= 90 else 'B' if score >= 80 else 'F'\n",
        "def f(score): return 'FBA'[(score > 79) + (score > 89)]",
        "def f(score): return 'FBA'[(score > 80) + (score > 89)]",
    ),
}


@pytest.mark.parametrize("kind", DRAFTED)
def test_a_draft_passes_right_work_and_catches_wrong_work(tmp_path, kind):
    solution, right, wrong = DRAFTED[kind]
    write_draft(Course(write(tmp_path, {"solutions/m.py": solution})), "m")
    with grader_of(tmp_path, "m") as grader:
        assert grade(grader, right).score == 10 > grade(grader, wrong).score
