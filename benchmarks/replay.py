"""What the other graders run: the calls that our checks make, against recorded answers."""

import copy
import pickle
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np


class Kept(NamedTuple):
    """Stands for an object that an earlier step returned."""

    number: int


class Step(NamedTuple):
    """One call. Without a `name`, its argument is only kept for later steps."""

    owner: Kept | None
    name: str | None
    args: list
    kwargs: dict
    expected: Any
    raises: bool = False
    has_one_answer: bool = True


def replay(task, names, recording):
    assert not wrong_steps(pickle.loads(Path(recording).read_bytes())[task], names)


def wrong_steps(steps, names):
    """Make every call, and return the positions of those that went otherwise than recorded."""
    kept, wrong = {}, []
    for position, step in enumerate(steps):
        try:
            args = [kept[a] if isinstance(a, Kept) else copy.copy(a) for a in step.args]
            if step.name is None:
                got = args[0]
            else:
                function = getattr(kept[step.owner], step.name) if step.owner else names[step.name]
                got = function(*args, **step.kwargs)
            if isinstance(step.expected, Kept):
                kept[step.expected] = got
            elif step.raises or (step.has_one_answer and not _close(got, step.expected)):
                wrong.append(position)
        except Exception:
            if not step.raises:
                wrong.append(position)
    return wrong


def _close(got, expected):
    if isinstance(expected, dict):
        return all(_close(got[key], value) for key, value in expected.items())
    if isinstance(expected, list | tuple):
        return len(got) == len(expected) and all(map(_close, got, expected))
    if np.asarray(expected).dtype.kind not in "biuf":
        return np.array_equal(got, expected)
    return np.allclose(got.toarray() if hasattr(got, "toarray") else got, expected, atol=1e-4)
