"""A task's hints, and how many of them a learner has asked for."""

from hashlib import sha256

from nearbayes.course import Task
from nearbayes.report import Report
from nearbayes.store.learner import Store


class Hints:
    """The author's hints, then the change that mends the `latest` report's code, if one is known.

    The store counts each change under a name of its own, so a later bug's must be asked for anew.
    """

    def __init__(self, store: Store, assignment: str, task: Task, latest: Report | None) -> None:
        self._store, self._assignment = store, assignment
        self.texts, self._names = list(task.hints), [task.name] * len(task.hints)
        for result in latest.tasks if latest else ():
            if result.name == task.name and (repair := result.repair):
                self.texts.append(repair.hint)
                self._names.append(f"{task.name}/{sha256(repair.change.encode()).hexdigest()[:16]}")
        self.taken = sum(
            min(store.hints_taken(assignment, name), self._names.count(name))
            for name in set(self._names)
        )

    def take_next(self) -> bool:
        """Take one more hint, and return whether there was one."""
        if self.taken == len(self.texts):
            return False
        self._store.next_hint(self._assignment, self._names[self.taken])
        self.taken += 1
        return True
