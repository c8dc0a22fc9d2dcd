"""No order of collecting, regrading, marking, extending and killing changes the result."""

import itertools
import os
import pathlib
import warnings

import pytest
from classroom.fixtures import copy_of
from classroom.kit import POINTS, earning
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from nearbayes.store.database import Database

# By the day in March on which it is handed in. The due date is noon on the 5th.
WORK = {1: (1, 2), 2: (2, 0), 3: (None, None), 4: (1, 1), 6: (2, 2), 8: (2, 1.5)}
KILLS = st.none() | st.integers(0, 150)


def expected(days, marks, extension, counts):
    """Work out the score and the day that counts by hand.

    `marks` are on the first task: a day and a score each, the newest last, and one to an answer.
    """
    real = sorted(day for day in days if WORK[day][0] is not None) or sorted(days)

    given = {WORK[day][0]: score for day, score in marks}
    rivals = real if counts == "best" else real[-1:]
    lowered = [day for day, score in marks if day in rivals and score < (WORK[day][0] or 0)]

    def score(day):
        first, second = WORK[day]
        points = given.get(first, first or 0) + (second or 0)
        return round(points * (1 - 0.1 * max(day - 5 - extension, 0)), 2)

    return max((score(day), day) for day in rivals if day >= [0, *lowered][-1])


def killed_at(step, action):
    """Run the action in a child that dies, with no clean-up, before its `step`th write or query."""
    with warnings.catch_warnings(action="ignore"):  # other tests may have left threads
        child = os.fork()
    if child:
        os.waitpid(child, 0)
        return
    steps = itertools.count()

    def fatal(function):
        return lambda *a, **k: os._exit(9) if next(steps) == step else function(*a, **k)

    try:
        Database.run = fatal(Database.run)
        for name in ("rename", "replace", "write_bytes"):
            setattr(pathlib.Path, name, fatal(getattr(pathlib.Path, name)))
        action()
    finally:
        os._exit(0)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it kills forked commands")
@pytest.mark.parametrize("counts", ["best", "last"])
def test_any_order(run, tmp_path_factory, counts):
    run("release", "distances", "--counts", counts)

    class Term(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.run = copy_of(run.root, tmp_path_factory.mktemp("term"))
            self.days, self.marks, self.extension = set(), [], 0

        def do(self, kill, action):
            """Whoever sees a command die runs it again."""
            if kill is not None:
                killed_at(kill, action)
            action()

        @rule(day=st.sampled_from(sorted(WORK)), kills=st.tuples(KILLS, KILLS))
        def collect(self, day, kills):
            source, at = earning(*WORK[day], remark=day), f"2030-03-0{day} 11:00"
            self.do(kills[0], lambda: self.run.hand_in("bob", source, at))
            self.days.add(day)
            self.do(kills[1], lambda: self.run("grade", "distances"))

        @rule(kill=KILLS)
        def regrade(self, kill):
            self.do(kill, lambda: self.run("grade", "distances", "--force"))

        @rule(score=st.sampled_from([0, 0.5, 2]), kill=KILLS)
        def give_a_mark(self, score, kill):
            if self.days:
                command = "mark", "distances", "bob", next(iter(POINTS)), score
                before = self.run("log")
                if kill is not None:
                    killed_at(kill, lambda: self.run(*command))
                if self.run("log") == before:
                    self.run(*command)
                _, day = expected(self.days, self.marks, self.extension, counts)
                if (score, WORK[day][0]) in [(given, WORK[d][0]) for d, given in self.marks]:
                    return  # that answer has this mark already
                others = [mark for mark in self.marks if WORK[mark[0]][0] != WORK[day][0]]
                self.marks = [*others, (day, score)]

        @rule(days=st.integers(0, 3), kill=KILLS)
        def extend(self, days, kill):
            self.do(kill, lambda: self.run("extend", "distances", "bob", "--days", days))
            self.extension = days

        @invariant()
        def the_record_and_nbgraders_files_agree_with_hand_arithmetic(self):
            if self.days:
                score, day = expected(self.days, self.marks, self.extension, counts)
                bob = self.run.report()["bob"]
                assert (bob["score"], bob["attempts"]) == (score, len(self.days))
                ((stored,),) = self.run.sql(
                    "SELECT sum(coalesce(manual_score, auto_score)) - (SELECT"
                    " total(late_submission_penalty) FROM submitted_notebook) FROM grade"
                )
                assert stored == pytest.approx(score)
                shown = self.run.root / "submitted/bob/distances/distances.py"
                assert shown.read_text() == earning(*WORK[day], remark=day)
                assert f"<b>{score:g}/10</b>" in self.run.feedback("bob")

    examples = int(os.environ.get("NEARBAYES_EXAMPLES", 4))
    chosen = settings(max_examples=examples, stateful_step_count=12, phases=[Phase.generate])
    run_state_machine_as_test(Term, settings=chosen)
