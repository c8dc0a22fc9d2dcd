import pytest
from homework import FUNCTIONS, lost, manhattan_that, script

from nearbayes.report import Example
from nearbayes.report.html import report_html
from nearbayes.text import Text

NO_ROOT = FUNCTIONS["minkowski"].replace(" ** (1 / p)", "")


def test_a_mistake_is_named_with_a_small_example(grade):
    source = script(euclidean="def euclidean(x, y):\n    return math.dist(x, y) ** 2")
    task = lost(grade(source))["euclidean"]
    assert (task.score, task.mistake) == (0, "missing-root")
    assert task.example == Example("euclidean([1, 2], [4, 6])", "25.0", expected="5.0")
    assert "没有开方" in task.message("zh")


def test_an_error_shows_the_students_own_line(grade):
    source = script(manhattan=manhattan_that("total = 0", "x[99]"))
    task = lost(grade(source))["manhattan"]
    assert (task.status, task.mistake) == ("error", None)
    assert task.example.raised == "IndexError: list index out of range"
    assert task.location.en == f"distances.py:{source.splitlines().index('    x[99]') + 1}"


@pytest.mark.parametrize(
    ("function", "mistake", "score"),
    [
        # The task has 2 points. Its checks weigh 10, of which the one of unequal lengths weighs 2.
        (manhattan_that("if len(x) != len(y): return 0"), "missing-validation", 2 * 8 / 10),
        # A changed input is one more check, of weight 1: 2 * 10 / 11, rounded down.
        (manhattan_that("old = list(x); x[0] = 99; x = old"), "mutates-input", 1.81),
        ("def manhattan(x, y):\n    raise ValueError", None, 0),
        ("def manhattan(x, y):\n    ...", "not-implemented", 0),
        ("def manhattan(x, y):\n    print(x)", "returns-none", 0),
    ],
)
def test_partial_credit(grade, function, mistake, score):
    task = lost(grade(script(manhattan=function)))["manhattan"]
    assert (task.mistake, task.score) == (mistake, score)


def test_state_between_calls_is_named(grade):
    leaky = """def manhattan(x, y, gaps=[]):
    gaps += [abs(a - b) for a, b in zip(x, y, strict=True)]
    return sum(gaps)"""
    assert lost(grade(script(manhattan=leaky)))["manhattan"].mistake == "keeps-state"


@pytest.mark.parametrize(
    "helper",
    [NO_ROOT, "", "def minkowski(x, y, p):\n    pass", "def minkowski(x, y, p)\n    oops"],
)
def test_a_helpers_bug_is_charged_once(grade, helper):
    report = grade(script(minkowski=helper))
    assert list(lost(report)) == ["minkowski"]
    assert "right once minkowski is" in report.tasks[-1].message("en")


def test_follow_through_sees_aliases_and_other_helpers(grade):
    indirect = """
def row(a, B, p, metric=minkowski):
    return [metric(a, b, p=p) for b in B]
pairwise_distances = lambda A, B, p=2: [row(a, B, p) for a in A]"""
    assert list(lost(grade(script(minkowski=NO_ROOT, pairwise_distances=indirect)))) == [
        "minkowski"
    ]


@pytest.mark.parametrize("call", ["u=a, v=b, q=p", "a, b, p, True", "iter(a), b, p, loud=True"])
def test_follow_through_allows_for_the_helpers_own_signature(grade, call):
    helper = "def minkowski(u, v, q, loud=False):\n    return 1"
    caller = FUNCTIONS["pairwise_distances"].replace("a, b, p", call)
    assert list(lost(grade(script(minkowski=helper, pairwise_distances=caller)))) == ["minkowski"]


@pytest.mark.parametrize("litter", ["globals().update(minkowski=None)", "math.inf = 3"])
def test_what_a_wrong_function_leaves_behind_costs_no_later_task(grade, litter):
    report = grade(script(manhattan=manhattan_that(litter, "return -1")))
    assert list(lost(report)) == ["manhattan"]
    assert not any(task.explanation.en for task in report.tasks if task.name != "manhattan")


def test_the_tasks_after_a_failed_one_start_afresh_and_share_what_they_leave(grade):
    source = script(
        euclidean="def euclidean(x, y):\n    global LEFT\n    LEFT = 1\n    return -1",
        manhattan=manhattan_that("global MADE", "MADE = 1"),
        minkowski=FUNCTIONS["minkowski"].replace("p < 1", "p < MADE - 9"),
    )
    failures = lost(grade(source))
    assert failures["minkowski"].mistake == "missing-validation"
    assert failures["minkowski"].score > 0
    assert "manhattan" in lost(grade(source.replace("MADE = 1", "MADE = LEFT")))


def test_a_helper_is_lent_to_one_task_only(grade):
    """The last task reaches the wrong function in a way that follow-through does not cover."""
    by_name = FUNCTIONS["pairwise_distances"].replace("p) for", "p) + eval('euclidean')(a, a) for")
    source = script(
        euclidean="def euclidean(x, y):\n    return math.dist(x, y) + 1",
        manhattan=manhattan_that("assert euclidean(x, x) == 0"),
        pairwise_distances=by_name,
    )
    assert list(lost(grade(source))) == ["euclidean", "pairwise_distances"]


def test_a_second_mistake_is_still_charged_and_named(grade):
    swapped = FUNCTIONS["pairwise_distances"].replace("b in B] for a in A", "a in A] for b in B")
    failures = lost(grade(script(minkowski=NO_ROOT, pairwise_distances=swapped)))
    assert [task.mistake for task in failures.values()] == ["missing-root", "transposed"]


def test_a_later_task_is_never_lent(grade):
    source = script(
        euclidean="def euclidean(x, y):\n    return minkowski(x, y, 2)", minkowski=NO_ROOT
    )
    assert list(lost(grade(source))) == ["euclidean", "minkowski"]


def test_tasks_that_only_call_each_other_earn_nothing(grade):
    circular = "def minkowski(x, y, p):\n    return pairwise_distances([x], [y], p)[0][0]"
    failures = lost(grade(script(minkowski=circular)))
    assert {name: task.score for name, task in failures.items()} == {
        "minkowski": 0,
        "pairwise_distances": 0,
    }


def test_a_lent_helper_brings_no_source_with_it(grade):
    search = """
def pairwise_distances(A, B, p=2):
    import gc, types
    minkowski([0], [1], 2)
    functions = [f for f in gc.get_objects() if isinstance(f, types.FunctionType)]
    assert not any(f.__name__ == "_" + "gaps" for f in functions)
    assert "sqrt" not in minkowski.__code__.co_names and "isinf" not in minkowski.__code__.co_names
    return [[minkowski(a, b, p) for b in B] for a in A]"""
    assert list(lost(grade(script(minkowski=NO_ROOT, pairwise_distances=search)))) == ["minkowski"]


def test_students_text_stays_text(grade):
    report = grade(script(manhattan=manhattan_that("raise KeyError('<script>' + chr(27) + '[2J')")))
    page = report_html(report, Text("Distances", "距离"), "en")
    assert "&lt;script&gt;" in page
    assert "<script>" not in page
    assert "\x1b" not in lost(report)["manhattan"].message("en")
