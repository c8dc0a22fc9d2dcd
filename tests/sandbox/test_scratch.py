"""A folder that is laid again holds just its files, whatever a worker did to it."""

import os
from contextlib import suppress
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from nearbayes.sandbox.scratch import Scratch

NAMES = st.sampled_from(["a.py", "b.txt", "d/a.py", "d/e/c.py", "f/g"])
FILES = st.dictionaries(NAMES, st.sampled_from([b"", b"one", b"two"]))
DAMAGE = {
    "write": lambda path, other: path.write_bytes(b"two"),
    "remove": lambda path, other: path.unlink(),
    "swap": lambda path, other: other.replace(path),
    "link": lambda path, other: (path.unlink(), path.symlink_to(other)),
    "folder": lambda path, other: (path.unlink(), path.mkdir()),
}
ROUND = st.tuples(FILES, st.lists(st.tuples(st.sampled_from(sorted(DAMAGE)), NAMES, NAMES)))


@given(st.lists(ROUND, min_size=2, max_size=4))
def test_laying_undoes_any_damage(rounds):
    scratch = Scratch(None)
    top = Path(scratch.path)
    for files, damage in rounds:
        scratch.lay(files)
        paths = [path for path in top.rglob("*") if not path.is_dir()]
        assert {path.relative_to(top).as_posix(): path.read_bytes() for path in paths} == files
        assert not any(map(os.path.islink, paths))
        for kind, name, other in damage:
            with suppress(OSError):
                DAMAGE[kind](top / name, top / other)
    scratch.remove()
