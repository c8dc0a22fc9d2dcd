"""What a check can do with the `student` fixture, beyond calling functions on plain values."""

import pytest
from own_courses import grade, grader_of, task, write

SOLUTION = """
RATE = 0.5

class Empty(Exception): pass

class Stack:
    def __init__(self, limit=9):
        self.items, self.limit = [], limit
    def push(self, item):
        self.items.append(item)
    def pop(self):
        if not self.items:
            raise Empty("nothing left", 0)
        return self.items.pop()

def order(xs):
    xs.sort()

def total(xs, start=0):
    return sum(xs) + start

def depth(tree):
    return 1 + depth(tree["next"]) if tree else 0
"""
CHECKS = """
import numpy as np, pytest
from nearbayes.grading.checks import expect, task

@task("RATE")
def test_rate(student, reference):
    expect(student.RATE, reference.RATE)

@task("Stack", weight=2)
def test_stack(student):
    stack = student.Stack(limit=3)
    stack.push(1)
    stack.push(2)
    expect([stack.limit, stack.items], [3, [1, 2]])
    expect(stack.pop(), 2)

@task("Stack")
def test_empty(student):
    with pytest.raises(student.Empty) as caught:
        student.Stack().pop()
    assert caught.value.args == ("nothing left", 0)

@task("order")
def test_order(student):
    xs = [2, 1]
    student.order(xs)
    assert xs == [1, 2]

@task("total")
def test_total(student):
    assert student.total([2, 1], start=4) == 7

@task("depth")
def test_depth(student, examiner):
    tree = examiner.watch({"next": {"next": None, "other": {}}})
    for _ in range(2):
        expect(student.depth(tree), 2)
    expect(examiner.reads, 2)
    assert examiner.trace(["fit"], "depth", {}) == []
"""


@pytest.fixture(scope="module")
def mark(tmp_path_factory):
    files = {"solutions/mixed.py": SOLUTION, "graders/test_mixed.py": CHECKS}
    with grader_of(write(tmp_path_factory.mktemp("course"), files), "mixed") as grader:

        def mark(*changes):
            source = SOLUTION
            for old, new in changes:
                assert old in source
                source = source.replace(old, new)
            return grade(grader, source)

        yield mark


def test_a_task_may_be_a_variable_or_a_class_and_needs_no_settings(mark):
    scores = {task.name: task.score for task in mark().tasks}
    assert scores == {"RATE": 1, "Stack": 3, "order": 1, "total": 1, "depth": 1}


def test_feedback_tells_what_was_done_with_an_object(mark):
    report = mark(("self.items.pop()", "self.items.pop(0)"), ("0.5", "0.6"))
    stack, rate = task(report, "Stack"), task(report, "RATE").example
    assert stack.score == 1
    assert stack.example.call == "x = Stack(limit=3); x.push(1); x.push(2); x.pop()"
    assert (rate.call, rate.returned, rate.expected) == ("RATE", "0.6", "0.5")


def test_changing_an_argument_is_a_fault_only_where_the_solution_does_not(mark):
    report = mark(("return sum(xs)", "xs.sort(); return sum(xs)"))
    assert task(report, "order").status == "passed"
    assert task(report, "total").mistake == "mutates-input"
    assert task(mark(("xs.sort()", "return sorted(xs)")), "order").score == 0


def test_renamed_parameters_cost_nothing_and_are_noted(mark):
    report = mark(("start", "first"), ("limit=9", "most=9"), ("[], limit", "[], most"))
    assert report.score == report.max_score
    assert [note.en.split(". ")[0] for note in report.notes] == [
        "Stack has renamed parameters: limit → most",
        "total has renamed parameters: start → first",
    ]


def test_what_the_failing_call_printed_is_shown_and_capped(mark):
    chatter = "print('\\x1b[2J', xs); [print(n) for n in range(10**5)]; return"
    assert task(mark(("return sum(xs)", f"{chatter} sum(xs)")), "total").status == "passed"
    example = task(mark(("return sum(xs)", f"{chatter} 0 * sum(xs)")), "total").example
    assert example.printed.startswith("?[2J [")
    assert example.printed.endswith("\n18\n…")
    assert example.returned != example.expected


def test_a_function_whose_name_is_rebound_in_the_solution_is_a_variable(tmp_path):
    solution = "def table():\n    return [1, 2]\ntable = table()\n"
    checks = "from nearbayes.grading.checks import expect, task\n@task('table')\n"
    checks += "def test_table(student):\n    expect(student.table, [1, 2])\n"
    write(tmp_path, {"solutions/m.py": solution, "graders/test_m.py": checks})
    with grader_of(tmp_path, "m") as grader:
        assert grade(grader, "table = [1, 2]").score == 1


def test_what_one_student_asks_of_a_lent_helper_never_reaches_the_next(tmp_path):
    solution = "memo = {}\ndef square(n): return memo.setdefault(n, n * n)\n"
    solution += "def label(n): return str(square(n))\n"
    checks = """from nearbayes.grading.checks import expect, task
@task("square")
def test_square(student): expect(student.square(3), 9)
@task("label")
def test_label(student): expect(student.label(4), "16")
"""
    work = "def square(n): return n + n + 1\ndef label(n): return str(square(n))\n"
    write(tmp_path, {"solutions/memo.py": solution, "graders/test_memo.py": checks})
    with grader_of(tmp_path, "memo") as grader:
        assert grade(grader, work.replace("(square(n))", "(square(float(n)))")).score == 0
        assert grade(grader, work).score == 1
