"""Lets a student's task call the solution's version of a helper that the student got wrong."""

from typing import Any

from nearbayes.grading.apart.reference import Reference, parameters_of
from nearbayes.grading.loading import LoadedSubmission
from nearbayes.sandbox import importing
from nearbayes.sandbox.protocol import Call, Reply


class Lender:
    """Answers calls of these `names` from a worker that has the solution, for one student only.

    They cannot run in this process, because the student chooses the arguments and they must meet
    the limits. They cannot run in the student's worker, who could then read them.
    """

    def __init__(self, names: list[str], solution: LoadedSubmission, reference: Reference) -> None:
        self.names, self.close = tuple(names), solution.close
        self._solution, self._reference = solution, reference

    def __call__(self, request: list[Any]) -> Reply:
        match request:
            case [str(name), list(args), dict(kwargs)] if name in self.names:
                # The student's version may take extra, optional arguments. The solution does not.
                known = parameters_of(self._reference, name)
                kwargs = {key: value for key, value in kwargs.items() if key in known}
                call = (name, args[: len(known)], kwargs)
                reply = self._solution.worker.ask(
                    Call(self._solution.assignment.seconds, importing.pickled_result, call)
                )
                return Reply((reply.value, reply.error), limit=reply.limit, seconds=reply.seconds)
        return Reply(limit="crash")
