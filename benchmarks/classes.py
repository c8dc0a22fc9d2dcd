"""Synthetic classes, and the calls that our checks make, for the other graders to repeat."""

import pickle
import random
import sys
from pathlib import Path
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from samples import right_solutions, submission, wrong_cases

from nearbayes.grading.grader import Grader
from nearbayes.sandbox.client import Worker
from nearbayes.sandbox.mirrors import is_mirror
from nearbayes.sandbox.values import Remote


def sources(course, assignment, count, wrong_share=0.0):
    """Distinct texts in three styles. A wrong one has one mistake, drawn from the corpus.

    From scratch, the untidy style is left out: its unused scikit-learn import costs the other
    graders a second and us nothing. With scikit-learn, the style that avoids it is left out.
    """
    styles = right_solutions(assignment.name)
    del styles["untidy" if assignment.forbidden else "loops"]
    right = [*styles.values(), course.solution_path(assignment.name).read_text(encoding="utf-8")]
    wrong = [case.source for case in wrong_cases(assignment.name)]
    chance = random.Random(count)
    for number in range(count):
        is_wrong = int((number + 1) * wrong_share) > int(number * wrong_share)
        source = chance.choice(wrong) if is_wrong else right[number % len(right)]
        yield f"s{number:04}", f"{source}\nSTUDENT = {number}\n"


def record_calls(course, assignment, path):
    """Write each task's calls, with the solution's replies, in the form that replay.py reads."""
    calls, ask, steps = {}, Worker.ask, []

    def bare(value):
        if isinstance(value, Remote):
            return {"kept": value.number}
        return {"kept": id(value)} if is_mirror(value) else value

    def recording(worker, request):
        reply = ask(worker, request)
        op, value = getattr(request, "op", None), bare(reply.value)
        if op == "keep":
            steps.append((None, None, list(request.args), {}, value, False))
        elif op == "call":
            args, owner = [bare(arg) for arg in request.args], request.owner
            owner, value = None if owner is None else id(owner), None if reply.error else value
            steps.append((owner, request.name, args, request.kwargs, value, bool(reply.error)))
        return reply

    solution = submission(assignment, course.solution_path(assignment.name).read_bytes())
    with Grader(course, assignment) as grader, patch.object(Worker, "ask", recording):
        attempt = grader.suite.run

        def by_task(task, program):
            outcome = attempt(task, program)
            calls[task] = steps.copy()
            steps.clear()
            return outcome

        with patch.object(grader.suite, "run", by_task):
            grader.grade(solution)
    path.write_bytes(pickle.dumps(calls))
    return sum(map(len, calls.values()))
