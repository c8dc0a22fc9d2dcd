"""A class's name has one meaning in the whole package."""

import ast
from collections import defaultdict
from pathlib import Path

import nearbayes


def test_no_two_classes_share_a_public_name():
    homes = defaultdict(list)
    for path in Path(nearbayes.__file__).parent.rglob("*.py"):
        for node in ast.parse(path.read_bytes()).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(path.name)
    assert "Report" in homes
    assert {name: files for name, files in homes.items() if files[1:]} == {}
