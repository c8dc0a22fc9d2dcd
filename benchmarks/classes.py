"""Synthetic classes, and the calls that our checks make, for the other graders to repeat."""

import copy
import pickle
import random
import sys
from contextlib import closing, redirect_stdout
from pathlib import Path
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from replay import Kept, Step, wrong_steps
from samples import right_solutions, submission, wrong_cases

from nearbayes.grading.apart.instruments import watch
from nearbayes.grading.grader import PytestGrader
from nearbayes.sandbox.client import Worker
from nearbayes.sandbox.objects import Remote


def right_styles(course, assignment):
    """Three right answers.

    From scratch, the untidy style is left out: its unused scikit-learn import costs the other
    graders a second and us nothing. With scikit-learn, the style that avoids it is left out.
    """
    styles = right_solutions(assignment.name)
    del styles["untidy" if assignment.forbidden else "loops"]
    return [*styles.values(), course.solution_path(assignment.name).read_text(encoding="utf-8")]


def sources(course, assignment, count, wrong_share=0.0):
    """Distinct texts, each of which gets its own inputs. A wrong one has one mistake."""
    right = right_styles(course, assignment)
    wrong = [case.source for case in wrong_cases(assignment.name)]
    chance = random.Random(count)
    for number in range(count):
        is_wrong = int((number + 1) * wrong_share) > int(number * wrong_share)
        source = chance.choice(wrong) if is_wrong else right[number % len(right)]
        yield f"s{number:04}", f"{source}\nSTUDENT = {number}\n"


def record_calls(course, assignment, path):
    """Write each task's calls for replay.py, and return their number.

    Every right style passes the replay, so that no other grader spends time on a false failure.
    """
    calls = _calls_of_the_solution(course, assignment)
    for source in right_styles(course, assignment):
        with redirect_stdout(None):
            exec(source, names := {"__name__": "work"})
            for task, steps in calls.items():
                for position in wrong_steps(steps, names):
                    steps[position] = steps[position]._replace(has_one_answer=False)
                assert not wrong_steps(steps, names), f"{task} cannot be replayed"
    path.write_bytes(pickle.dumps(calls))
    return sum(map(len, calls.values()))


def _calls_of_the_solution(course, assignment):
    calls, ask = {}, Worker.ask

    def bare(value):
        return Kept(value._number) if isinstance(value, Remote) else copy.deepcopy(value)

    def recording(worker, request, *more):
        reply = ask(worker, request, *more)
        function = getattr(request, "function", None)
        if isinstance(function, Remote):
            owner, name = bare(function._receiver[0]), function._receiver[1]
        elif isinstance(function, str) or function is watch:
            owner, name = None, request.name or None
        else:
            return reply
        args, value = list(map(bare, request.args)), None if reply.error else bare(reply.value)
        value = Kept(value) if function is watch else value
        steps.append(Step(owner, name, args, request.kwargs, value, bool(reply.error)))
        return reply

    solution = submission(assignment, course.solution_path(assignment.name).read_bytes())
    with (
        PytestGrader(course, assignment) as grader,
        closing(grader.load(solution)) as loaded,
        patch.object(Worker, "ask", recording),
    ):
        for task in assignment.task_names:
            calls[task] = steps = []
            assert grader.suite.run(task, loaded).flawless
    return calls
