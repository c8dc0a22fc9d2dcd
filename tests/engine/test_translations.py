"""Every `Text(en, zh)` in the code has real Chinese, with the same fields as its English."""

import ast
import re
from string import Formatter


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def test_every_message_is_translated(course):
    faults, count = [], 0
    for folder in ("src", "graders", "labs"):
        for path in (course.root / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                match node:
                    case ast.Call(ast.Name("Text"), [ast.Constant(str(en)), ast.Constant(str(zh))]):
                        count += 1
                        has_words = re.search("[a-z]{3}", re.sub(r"\{.*?\}", "", en))
                        untranslated = has_words and not re.search("[\u4e00-\u9fff]", zh)
                        if untranslated or fields(en) != fields(zh):
                            faults.append(f"{path.relative_to(course.root)}:{node.lineno}")
    assert count > 100
    assert not faults
