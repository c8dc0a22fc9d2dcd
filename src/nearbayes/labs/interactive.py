"""Loads the server's half of an interactive lab: the functions that its page may call.

The lab's Python file lists them. One in `ACTIONS` takes a msgspec struct, decoded from the page's
JSON. One in `LEARNER_ACTIONS` also takes `learner(assignment, task)`, which returns that function
from the learner's own work.
"""

from collections.abc import Callable
from inspect import signature
from typing import Any

import msgspec

from nearbayes.course import run_module
from nearbayes.labs.listing import Lab
from nearbayes.locale import tr
from nearbayes.text import UserError

Learner = Callable[[str, str], Callable[..., Any]]

BAD_INPUT = tr("The lab cannot use these settings: {cause}")


class Action:
    """One function of a lab, which takes JSON and returns JSON."""

    def __init__(self, function: Callable[..., object], runs_learner_code: bool) -> None:
        self.runs_learner_code = runs_learner_code
        self._function = function
        first, *_ = signature(function).parameters.values()
        self._decoder = msgspec.json.Decoder(first.annotation)

    def __call__(self, request: bytes, *learner: Learner) -> bytes:
        try:
            settings = self._decoder.decode(request)
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            raise UserError(BAD_INPUT.format(cause=error)) from None
        return msgspec.json.encode(self._function(settings, *learner))


def load_actions(lab: Lab) -> dict[str, Action]:
    module = vars(run_module(lab.path))
    return {
        function.__name__: Action(function, runs_learner_code)
        for kind, runs_learner_code in (("ACTIONS", False), ("LEARNER_ACTIONS", True))
        for function in module.get(kind, ())
    }
