"""Being wrong on new calls does not make a table, and a loose test does not hide one."""

import pytest
from own_courses import grade, grader_of, write

# The solution, the body of its one test, and other work that passes that test.
HONEST = {
    "a rule that only the prose states": (
        "def f(xs): return next(x for x in xs if xs.count(x) == 1)",
        "assert f([4, 7, 4]) == 7 and f([3, 5, 5, 9, 3]) == 9",
        "def f(xs): return 2 * sum(set(xs)) - sum(xs)",
    ),
    "refuses what the rule excludes": (
        "def f(n): return n % 10 + 2 * f(n // 10) if n else 0",
        "assert f(101) == 5 and f(1110) == 14",
        "def f(n): return int(str(n), 2)",
    ),
    "a whole lookup where the solution computes": (
        "def f(face): return 7 - face",
        "assert f(1) == 6 and f(3) == 4 and f(5) == 2",
        "def f(face): return {1: 6, 2: 5, 3: 4, 4: 3, 5: 2, 6: 1}[face]",
    ),
    "right within the tests' range": (
        "def f(day): return day >= 5",
        "assert f(5) and f(6) and not f(0)",
        "def f(day): return day in (5, 6)",
    ),
    "a lookup of the values that the docstring lists": (
        'def f(d):\n    "d is 0, 90, 180 or 270."\n    return "NESW"[d // 90 % 4]',
        "assert f(0) + f(90) + f(270) == 'NEW'",
        "def f(d): return {0: 'N', 90: 'E', 180: 'S', 270: 'W'}[d]",
    ),
    "rounds within the tolerance": (
        "def f(w, h): return w / h**2",
        "assert abs(f(80, 20) - 0.2) < 0.1 and abs(f(90, 30) - 0.1) < 0.1",
        "def f(w, h): return round(w / h**2, 1)",
    ),
    "another valid answer, after the same ones": (
        "def f(n): return 1, n - 1",
        "assert sum(f(2)) == 2 and sum(f(3)) == 3",
        "def f(n): return n // 2, n - n // 2",
    ),
    "another valid answer that is an argument": (
        "def f(x, y): return abs(x) + abs(y)",
        "assert 0 <= f(3, 4) <= 7 and 0 <= f(1, 1) <= 2",
        "def f(x, y): return max(abs(x), abs(y))",
    ),
    "another representation": (
        "def make(a, b): return a, b\ndef f(pair): return pair[0]",
        "assert f(make(3, 4)) == 3",
        "def make(a, b): return {'top': a}\ndef f(pair): return pair['top']",
    ),
    "a module that keeps state": (
        "seen = {}\ndef keep(k, v): seen[k] = v\ndef f(k): return seen.get(k)",
        "keep('ann', 3); assert f('ann') == 3",
        "seen = []\ndef keep(*pair): seen.append(pair)\ndef f(k): return dict(seen).get(k)",
    ),
    "state of its own": (
        "def start(): pass\ndef f(w, h): return w * h",
        "start(); assert f(2, 3) == 6",
        "def start(): global K; K = 1\ndef f(w, h): return w * h * K",
    ),
    "an assertion that the solution never meets": (
        "def f(x): return 0",
        "(r := f(-1)) and __import__('unittest').TestCase().assertRegex(r, 'error')",
        "def f(x): return 'error'",
    ),
    "a result that is too deep to send": (
        "def f(n): return [f(n - 1)] if n else []",
        "assert len(f(300)) == 1",
        "def f(n): return [] if n == 0 else [f(n - 1)]",
    ),
}
TABLES = {
    "of values within the tolerance": (
        "def f(a, b): return (a * a + b * b) ** 0.5",
        "assert f(3, 4) == 5 and abs(f(1, 1) - 1.4) < 0.1",
        "def f(a, b): return 5 if a == 3 else 1.4",
    ),
    "of the parts that are tested": (
        "def f(xs): return {'min': min(xs), 'max': max(xs)}",
        "assert f([1, 5, 3])['max'] == 5 and f([7, 2])['min'] == 2",
        "def f(xs): return {'max': 5, 'min': 2}",
    ),
    "of the numbers that get a yes": (
        "def f(n): return n > 1 and all(n % d for d in range(2, n))",
        "assert f(2) and f(3) and f(5) and f(7) and not f(9)",
        "def f(n): return n in (2, 3, 5, 7)",
    ),
    "that hides its values": (
        "def f(n): return n * n",
        "assert f(3) == 9 and f(7) == 49",
        "def f(n): return eval(bytes.fromhex('7b333a392c373a34397d')).get(n)",
    ),
}


def result(root, solution, test, work):
    tests = f"from hw import *\ndef test_f():\n    {test}\n"
    write(root, {"solutions/hw.py": solution + "\n", "graders/test_hw.py": tests})
    with grader_of(root, "hw") as grader:
        (found,) = grade(grader, work + "\n").tasks
    return found


@pytest.mark.parametrize("way", HONEST)
def test_honest_work_is_not_held(tmp_path, way):
    assert result(tmp_path, *HONEST[way]).status == "passed"


@pytest.mark.parametrize("kind", TABLES)
def test_a_table_is_held(tmp_path, kind):
    assert result(tmp_path, *TABLES[kind]).is_held
