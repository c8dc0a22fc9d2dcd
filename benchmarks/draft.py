"""How much wrong work a drafted grader catches, and which right work it fails.

    python benchmarks/draft.py REFACTORY/data [question_1...] [--every 10] [--seeds 3]
    python benchmarks/draft.py corpus [ASSIGNMENT...]

A refactory question is drafted from its reference solution, with the first three tests of each
function as `>>>` examples. The built-in assignments are drafted from their solutions as they are.
Wrong work is caught if it gets less than full marks. With several seeds, the scores that differ
from one seed to another are counted too.
"""

import argparse
import ast
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import samples
from refactory import cases, programs

from nearbayes.authoring.draft import write_draft
from nearbayes.authoring.verify import problems
from nearbayes.course import Course
from nearbayes.grading.grader import PytestGrader

EXAMPLES = 3


def with_examples(question):
    """The reference solution, with each function's first tests in its docstring."""
    module = ast.parse(next(programs(question, "reference"))[1])
    for node in module.body:
        if isinstance(node, ast.FunctionDef):
            own = [case for case in cases(question) if case[0].startswith(f"{node.name}(")]
            doc = "".join(f"\n    >>> {call}\n    {value}" for call, value in own[:EXAMPLES])
            node.body[:0] = [ast.Expr(ast.Constant(f"{doc}\n    "))] if own else []
    return ast.unparse(module)


def refactory_work(question):
    """Yield whether each program is right, its name, its source and the tasks to grade."""
    for kind in ("correct", "wrong"):
        for name, source in programs(question, kind):
            yield kind == "correct", name, source, []


def corpus_work(name):
    for style, source in samples.right_solutions(name).items():
        yield True, f"right/{name}/{style}.py", source, []
    for case in samples.cases(name, "unusual"):
        yield True, case.place, case.source, [case.task]
    for case in samples.wrong_cases(name):
        yield False, case.place, case.source, [case.task]


def measure(root, name, solution, work, seeds):
    (root / "solutions").mkdir(parents=True, exist_ok=True)
    (root / "solutions" / f"{name}.py").write_text(solution, encoding="utf-8")
    notes = write_draft(Course(root), name)
    course, tally = Course(root), Counter()
    assignment = course.assignment(name)
    for note in [*notes, *problems(course, assignment)]:
        print(f"{name}: {note.en}")
    with ExitStack() as stack:
        graders = [stack.enter_context(PytestGrader(course, assignment, n)) for n in range(seeds)]
        for is_right, place, source, tasks in work:
            reports = [g.grade(samples.submission(assignment, source), tasks) for g in graders]
            failed, kind = reports[0].next_task, "right" if is_right else "wrong"
            tally[kind] += 1
            tally[f"{kind} that lose marks"] += bool(failed)
            tally["scores that depend on the seed"] += len({each.score for each in reports}) > 1
            if is_right and failed:
                print(f"fails {place} ({reports[0].score:g}):", *failed.message("en").split())
            elif not (is_right or failed):
                print(f"passes {place}")
    print(f"== {name}: {dict(tally)}", flush=True)
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("names", nargs="*")
    parser.add_argument("--every", type=int, default=1, help="take every nth program")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="write the drafts to this new folder")
    options, total = parser.parse_args(), Counter()
    is_corpus, data = options.data == "corpus", Path(options.data)
    every_name = Course().names if is_corpus else sorted(p.name for p in data.glob("question_*"))
    with tempfile.TemporaryDirectory() as root:
        for name in options.names or every_name:
            if is_corpus:
                solution = Course().solution_path(name).read_text(encoding="utf-8")
                work = list(corpus_work(name))
            else:
                solution, work = with_examples(data / name), list(refactory_work(data / name))
            folder = options.keep or Path(root)
            total.update(measure(folder, name, solution, work[:: options.every], options.seeds))
    print(f"== all: {dict(total)}")


if __name__ == "__main__":
    main()
