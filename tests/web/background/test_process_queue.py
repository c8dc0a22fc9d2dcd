"""The order in which learners are served."""

import threading
from types import SimpleNamespace

import pytest

from nearbayes.web.background.process_queue import ProcessQueue


@pytest.fixture
def new_queue():
    queues = []

    def make(size):
        queues.append(ProcessQueue([SimpleNamespace(n=n, close=int) for n in range(size)]))
        return queues[-1]

    yield make
    for queue in queues:
        queue.close()


def test_a_learner_with_more_work_goes_to_the_back(new_queue):
    queue, gate, served, left = new_queue(1), threading.Event(), [], {"ann": 3, "bob": 1, "cat": 2}

    def step(worker, learner, name):
        gate.wait(30)
        served.append(learner)
        left[learner] -= 1
        return left[learner] > 0

    for learner in ("ann", "bob", "cat", "bob"):
        queue.add(step, learner, "knn")
    last = queue.last_of("ann")
    gate.set()
    last.result(30)
    assert served == ["ann", "bob", "cat", "ann", "cat", "ann"]


def test_one_learner_takes_one_worker_and_a_failure_stops_nobody(new_queue):
    queue, gate, served = new_queue(3), threading.Event(), []

    def step(worker, learner, name):
        if name == "loops":
            gate.wait(30)
        served.append((learner, name, worker.n))
        assert name != "breaks"

    def finish(learner):
        if done := queue.last_of(learner):
            done.result(30)

    for name in ("loops", "knn"):
        queue.add(step, "ann", name)
    for name in ("breaks", "knn"):
        queue.add(step, "bob", name)
        finish("bob")
    assert served == [("bob", "breaks", 1), ("bob", "knn", 1)]
    gate.set()
    finish("ann")
    assert served[2:] == [("ann", "loops", 2), ("ann", "knn", 2)]
