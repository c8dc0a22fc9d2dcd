"""Grade the real student programs of github.com/githubhuyang/refactory, against plain pytest.

    python benchmarks/refactory.py REFACTORY/data [--every 10]

Each question becomes a solution and an ordinary pytest file. The expected verdict of each test is
that of running it in one process with the program, which is not confined: read the data first.
"""

import argparse
import contextlib
import io
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from nearbayes.course import Course
from nearbayes.grading.grader import PytestGrader
from nearbayes.submission.reader import parse_submission


def cases(question: Path) -> list[tuple[str, str]]:
    """Each call of a question and its expected value, as source."""
    inputs = sorted(question.glob("ans/input_*.txt"))
    outputs = [path.with_name(path.name.replace("input", "output")) for path in inputs]
    return [(_text(i).strip(), _text(o).strip()) for i, o in zip(inputs, outputs, strict=True)]


def programs(question: Path, kind: str) -> Iterator[tuple[str, str]]:
    """The name and source of each `correct`, `wrong` or `reference` program, after its preamble."""
    for path in sorted(question.glob(f"code/{kind}/*.py")):
        yield path.stem, _preamble(question) + _text(path)


def write_course(data: Path, root: Path) -> Course:
    """Write the assignments `question_1` and so on into `root`."""
    for folder in ("solutions", "graders"):
        (root / folder).mkdir(parents=True, exist_ok=True)
    for question in sorted(data.glob("question_*")):
        name, (_, solution) = question.name, next(programs(question, "reference"))
        functions = sorted({call.partition("(")[0] for call, _ in cases(question)})
        tests = f"from {name} import {', '.join(functions)}\n{_preamble(question)}"
        for number, (call, expected) in enumerate(cases(question), 1):
            tests += f"\n\ndef test_{number}():\n    assert {call} == {expected}\n"
        (root / f"solutions/{name}.py").write_text(solution, encoding="utf-8")
        (root / f"graders/test_{name}.py").write_text(tests, encoding="utf-8")
    return Course(root)


def passed_in_one_process(name: str, source: str, tests: str) -> int:
    """How many of the test functions pass when they import the program itself."""

    def passes(function, *args) -> bool:
        signal.setitimer(signal.ITIMER_PROF, 0.1, 0.1)
        try:
            function(*args)
        except (Exception, SystemExit):
            return False
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        return True

    def interrupt(*_):
        raise SystemExit

    signal.signal(signal.SIGPROF, interrupt)
    module = sys.modules[name] = ModuleType(name)
    module.__getattr__ = lambda _: None  # a missing function fails only the tests that call it
    names = {}
    with contextlib.redirect_stdout(io.StringIO()):
        loads = passes(exec, source, vars(module)) and passes(exec, tests, names)
        count = loads and sum(passes(f) for key, f in names.items() if key.startswith("test_"))
    del sys.modules[name]
    return count


def _preamble(question: Path) -> str:
    path = question / "code/global.py"
    return _text(path).strip() + "\n" if path.exists() else ""


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every nth program")
    options, total, started = parser.parse_args(), Counter(), time.monotonic()
    with tempfile.TemporaryDirectory() as root:
        course = write_course(options.data, Path(root))
        for name, assignment in course.assignments.items():
            tests = _text(course.grader_path(name))
            with PytestGrader(course, assignment) as grader:
                for kind in ("correct", "wrong"):
                    for file, source in [*programs(options.data / name, kind)][:: options.every]:
                        work = parse_submission(file, f"{name}.py", source.encode(), assignment)
                        report = grader.grade(work)
                        score = sum(task.score + task.claimed for task in report.tasks)
                        wanted = passed_in_one_process(name, source, tests)
                        total[kind] += 1
                        total[f"{kind} with full marks"] += report.score == assignment.points
                        total[f"{kind} with the same score"] += score == wanted
                        total[f"{kind} with a missing test"] += any(t.gaps for t in report.tasks)
                        for task in (task for task in report.tasks if task.is_held):
                            total[f"{kind} held"] += 1
                            print(f"{file} is held: {task.evidence.en}")
                        if score != wanted:
                            print(f"{file}: {score:g} here, {wanted:g} in one process")
    print(dict(total), f"{time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    main()
