"""Lets the graders of small test courses share fork servers, which are slow to start."""

import atexit
import sys
from functools import cache
from unittest.mock import patch

from nearbayes.sandbox.workers import Sandbox


class _LastingSandbox(Sandbox):
    def close(self):
        pass


@cache
def _sandbox(preload, confined):
    sandbox = _LastingSandbox(preload, confined=confined)
    atexit.register(Sandbox.close, sandbox)
    return sandbox


def sharing_sandboxes(module):
    """Within this block, the graders of `module` get a sandbox that outlives them.

    A temporary folder is unreadable in a worker even if it is not named as `hidden`.
    """

    def shared(preload, *, confined, hidden):
        slow = (name for name in preload if name.partition(".")[0] not in sys.stdlib_module_names)
        return _sandbox(tuple(slow), confined)

    return patch(f"{module}.Sandbox", shared)
