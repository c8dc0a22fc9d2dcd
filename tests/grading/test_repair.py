"""Locating a mistake in an assignment that has fixed tests and no catalogue."""

import ast
import random

import pytest
from homework import notebook, reports, script, write
from in_process import run
from msgspec.structs import replace
from own_courses import grader_of
from samples import right_solutions, submission
from shared_sandbox import sharing_sandboxes

from nearbayes.course import Course
from nearbayes.grading.cases import Case
from nearbayes.grading.repair.code import Code, lines_changed
from nearbayes.grading.repair.search import EDITS, edits_of
from nearbayes.grading.variations import Contract
from nearbayes.report.html import task_html
from nearbayes.sandbox.processes import _Forked

SOLUTION = """\
import bisect


def rank(x, items):
    return bisect.bisect_left(items, x)  # only_in_the_solution


def total(items):
    return sum(items)


class Tally:
    def __init__(self):
        self.count = 0

    def add(self, n):
        self.count += n
        return self.count
"""
CHECKS = """\
import pytest
from nearbayes.grading.checks import expect, task

@task("rank")
@pytest.mark.parametrize(
    ("x", "items", "wanted"), [(5, [1, 5, 9], 1), (0, [2, 4], 0), (7, [1, 3, 6], 3), (4, [3, 8], 1)]
)
def test_rank(student, x, items, wanted):
    expect(student.rank(x, items), wanted)

@task("total")
def test_total(student):
    expect(student.total([n * n for n in range(60)]), 70210)

@task("Tally")
@pytest.mark.parametrize("n", [2, 5])
def test_tally(student, n):
    tally = student.Tally()
    tally.add(n)
    expect(tally.add(3), n + 3)
"""
TASKS = "".join(f"- {{name: {name}, points: 1}}\n" for name in ("rank", "total", "Tally"))
RIGHT = """\
# My homework
def rank(x,   items):
    for i in range( len(items) ):   # 从头找
        if x <= items[i]:
            return i
    return len(items)  # past the end

def total(items):
    result = 0
    for item in items:
        result += item
    return result

class Tally:
    def __init__(self):
        self.count = 0
    def add(self, n):
        self.count += n
        return self.count
"""


@pytest.fixture(scope="module")
def locate(tmp_path_factory):
    files = {
        "solutions/lists.py": SOLUTION,
        "graders/test_lists.py": CHECKS,
        "assignments/lists.yaml": f"title: Lists\nseconds: 0.2\ntasks:\n{TASKS}",
    }
    root = write(tmp_path_factory.mktemp("course"), files)
    assignment = Course(root).assignment("lists")
    with grader_of(root, "lists") as grader:

        def locate(source, suffix=".py"):
            work = submission(assignment, source, suffix)
            report = grader.grade(work)
            located = grader.locate(work, report)
            assert [t.score for t in located.tasks] == [t.score for t in report.tasks]
            return located

        yield locate


def broken(old, new):
    assert RIGHT.count(old) == 1
    return RIGHT.replace(old, new)


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("x <= items", "x < items", 4),
        ("return len(items) ", "return len(items) + 1 ", 6),
        ("items[i]", "itmes[i]", 4),
        ("result += item", "result = item", 11),
        ("    return result", "        return result", 12),
        ("    return result", "    print(result)", 12),
        ("self.count += n", "self.count = n", 18),
    ],
)
def test_one_slip_is_undone_and_all_else_is_kept(locate, old, new, line):
    report = locate(broken(old, new))
    assert report.repair == RIGHT
    assert (report.next_task.line, report.next_task.repair.lines) == (line, (line,))
    assert report.as_json("en")["repair"] == RIGHT


def test_the_message_gives_the_line_and_only_the_hint_the_change(locate):
    task = locate(broken("x <= items", "x < items")).next_task
    assert "lists.py:4" in task.message("en")
    assert "<=" not in task.message("en")
    assert "&lt;=" not in task_html(task, "en")
    assert task.repair.hint.zh.endswith("- if x < items[i]:\n+ if x <= items[i]:")


def test_two_slips_in_one_task_and_one_in_another(locate):
    source = broken("x <= items", "x < items").replace("result = 0", "result = 1")
    source = source.replace("    return len(items)  # past the end\n", "")
    report = locate(source)
    assert lines_changed(source, report.repair) == 3
    assert locate(report.repair).next_task is None
    assert locate(source) == report


def test_an_endless_loop_is_mended(locate):
    loop = "i = 0\n    while i < len(items):\n        result += items[i]"
    report = locate(broken("for item in items:\n        result += item", loop))
    assert report.next_task.status == "timeout"
    assert report.next_task.repair.change.endswith("+ i += 1")


def test_an_edit_that_only_suits_the_tests_is_no_repair(locate):
    report = locate(broken("    return result", "    return 70209 if items else 1 / 0"))
    assert "70210" not in (report.repair or "")
    table = "def rank(x, items):\n    return {5: 1, 0: 0, 7: 3, 4: 2}.get(x, 0)\n"
    report = locate(RIGHT + table)
    assert (report.next_task.repair, report.repair) == (None, None)
    assert "repair" not in report.as_json("en")


def test_a_plain_pytest_file_needs_nothing_more(tmp_path):
    tests = """import unittest
from lists import Tally, rank

def test_middle(): assert rank(5, [1, 5, 9]) == 1
def test_first(): assert rank(0, (2, 4)) == 0
def test_last(): assert rank(7, [1, 3, 6]) == 3

class TestTally(unittest.TestCase):
    def test_once(self): self.assertEqual(Tally().add(2), 2)
    def test_twice(self):
        tally = Tally()
        tally.add(4)
        self.assertEqual(tally.add(1), 5)
"""
    files = {"solutions/lists.py": SOLUTION, "graders/test_lists.py": tests}
    with grader_of(write(tmp_path, files), "lists") as grader:
        work = submission(grader._assignment, broken("<=", "<").replace("count += n", "count -= n"))
        report = grader.locate(work, grader.grade(work))
    assert report.repair == RIGHT
    assert {task.name: task.line for task in report.tasks} == {"rank": 4, "Tally": 18}


def test_grade_adds_the_repair_only_when_asked(tmp_path):
    right = script()
    write(tmp_path, {"ann.py": right.replace("abs(a - b) for", "abs(a + b) for"), "bo.py": right})
    command = ("grade", "distances", "--json", "--trust", "--jobs", "1")
    with sharing_sandboxes("nearbayes.grading.opening"):
        asked = reports(run(*command, tmp_path, "--locate"))
        plain = reports(run(*command, tmp_path / "ann.py"))
    assert asked["ann"]["repair"] == right
    assert asked["ann"]["score"] == plain["ann"]["score"]
    assert "repair" not in asked["bo"] | plain["ann"]


def test_a_notebooks_line_is_given_by_its_cell(locate):
    cells = broken("result = 0", "result = 1").split("\n\n")
    task = locate(notebook(*cells), ".ipynb").next_task
    assert task.location.en == "lists.ipynb, cell 2, line 2"


def test_the_students_worker_gets_no_solution_and_no_expected_value(locate, monkeypatch):
    sent, send = {}, _Forked.send

    def watched(process, data):
        sent[process] = sent.get(process, b"") + data
        send(process, data)

    monkeypatch.setattr(_Forked, "send", watched)
    assert locate(broken("result += item", "result -= item")).repair == RIGHT
    students = [data for data in sent.values() if b"result = 0" in data]
    assert len(students) > 2
    for secret in (b"bisect", b"70210", (70210).to_bytes(4, "little")):
        assert not any(secret in data for data in students)


def test_a_long_example_is_shrunk_with_no_catalogue(locate):
    task = locate(broken("in items:", "in items[:-1]:")).next_task
    assert len(task.example.call) < 30
    (items,) = map(ast.literal_eval, ast.parse(task.example.call).body[0].value.args)
    assert (task.example.returned, task.example.expected) == (str(sum(items[:-1])), str(sum(items)))


def test_failures_that_behave_alike_share_a_value(locate):
    sources = ("x < items[i]", "items[i] > x", "x >= items[i]")
    first, same, other = (locate(broken("x <= items[i]", s)).next_task.behaviour for s in sources)
    assert first == same != other


def test_printed_output_is_shown_as_text(locate):
    task = locate(broken("result = 0", "result = 1")).next_task
    task = replace(task, example=replace(task.example, printed="<b>\x1b[2J\nnext\n"))
    assert "printed\n| <b>\\x1b[2J\n| next" in task.message("en")
    assert "&lt;b&gt;\\x1b[2J\nnext" in task_html(task, "en")


def test_new_inputs_keep_what_every_valid_one_has():
    rng = random.Random(1)

    def valid(n):
        weights = [rng.randrange(1, 9) for _ in range(3)]
        shares = [weight / sum(weights) for weight in weights]
        rows = [[rng.randrange(9), rng.randrange(9)] for _ in range(n)]
        return Case("f", (rows, sorted(rng.sample(range(50), n)), rng.randint(1, n), shares), {})

    cases = [valid(n) for n in (3, 5, 8, 9)]
    contract = Contract(cases)
    made = [*contract.variations(40), *contract.smaller(cases[-1])]
    assert len(made) > 40
    for rows, keys, k, shares in (case.args for case in made):
        assert 1 <= k <= len(rows) == len(keys)
        assert keys == sorted(keys)
        assert sum(shares) == pytest.approx(1)


def test_an_empty_example_does_not_let_records_lose_a_field():
    people = [[], [("F", 19)], [("M", 35), ("F", 18), ("M", 23), ("F", 40)]]
    made = list(Contract(Case("f", (some,), {}) for some in people).variations(20))
    assert len(made) > 10
    assert {len(person) for case in made for person in case.args[0]} == {2}


@pytest.mark.parametrize("style", ["loops", "untidy", "vectorised"])
def test_any_code_has_edits_and_each_changes_it(course, style):
    work = submission(course.assignment("kdtree"), right_solutions("kdtree")[style])
    functions = [s for s in work.statements if s.kind == "function"][:2]
    versions = list(edits_of({}, functions, frozenset({"np"})))
    assert len(versions) > 100
    assert all(text != s.source for version in versions for s, text in version.items())


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("a < b", "a[1] < b[1]"),
        ("a.sort()", "a.sort(key=lambda item: item[1])"),
        ("a[0][1], a[1][1] = a[1][1], a[0][1]", "a[0], a[1] = a[1], a[0]"),
    ],
)
def test_a_record_and_its_field_are_one_edit_apart(wrong, right):
    function = "def f(a, b):\n    {}".format
    assert any(function(right) in edit(Code(function(wrong), frozenset())) for edit in EDITS)
