"""What the other graders run: the calls that our checks make, against recorded answers."""

import copy
import pickle
from pathlib import Path

import numpy as np


def replay(task, names, recording):
    kept, wrong = {}, 0
    for owner, name, args, kwargs, expected, raises in pickle.loads(Path(recording).read_bytes())[
        task
    ]:
        args = [kept[a["kept"]] if _is_kept(a) else copy.copy(a) for a in args]
        try:
            if name is None:
                got = args[0]
            else:
                function = names[name] if owner is None else getattr(kept[owner], name)
                got = function(*args, **kwargs)
        except Exception:
            wrong += not raises
            continue
        if _is_kept(expected):
            kept[expected["kept"]] = got
        else:
            wrong += raises or not _close(got, expected)
    assert not wrong


def _is_kept(value):
    return isinstance(value, dict) and "kept" in value


def _close(got, expected):
    if isinstance(expected, dict):
        return all(_close(got[key], value) for key, value in expected.items())
    if isinstance(expected, list | tuple):
        return len(got) == len(expected) and all(map(_close, got, expected))
    if expected is None or isinstance(expected, str):
        return got == expected
    return np.allclose(got.toarray() if hasattr(got, "toarray") else got, expected, atol=1e-4)
