"""Every message of the engine and of the course has real Chinese, with its English's fields."""

import ast
import re
from string import Formatter

import messages
import pytest
from click.testing import CliRunner

from nearbayes.cli.main import nearbayes
from nearbayes.text import has_chinese


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def is_translation(zh, en):
    has_words = re.search("[a-z]{3}", re.sub(r"\{.*?\}", "", en))
    return bool(zh) and fields(en) == fields(zh) and (has_chinese(zh) or not has_words)


def test_the_catalogue_translates_every_message_of_the_engine():
    catalogue = {message.id: message.string for message in messages.read_catalogue()}
    used = messages.used_messages()
    assert len(used) > 300
    assert [en for en in used if not is_translation(catalogue.get(en), en)] == []


@pytest.mark.parametrize("path", sorted(messages.PO.parent.glob("*.po")), ids=lambda p: p.stem)
def test_the_compiled_catalogue_is_current(path):
    assert path.with_suffix(".mo").read_bytes() == messages.compiled(messages.read_catalogue(path))


def test_the_course_has_both_languages(course):
    pairs = []
    for folder in ("graders", "labs"):
        for path in (course.root / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                match node:
                    case ast.Call(ast.Name("Text"), [ast.Constant(str(en)), ast.Constant(str(zh))]):
                        pairs.append((en, zh))
    assert pairs
    assert [en for en, zh in pairs if not is_translation(zh, en)] == []


@pytest.mark.parametrize("command", [[], ["check"], ["class", "release"], ["course", "verify"]])
def test_help_speaks_one_language(command):
    def help_in(language):
        return CliRunner().invoke(nearbayes, ["--lang", language, *command, "--help"]).output

    chinese, english = help_in("zh"), help_in("en")
    summary = english.split("\n\n")[1].strip()
    assert has_chinese(chinese) and summary not in chinese
    assert not has_chinese(english)
    assert "Usage" not in chinese and "Show this" not in chinese


@pytest.mark.parametrize(
    "words",
    [["grade"], ["chek"], ["check", "--sed"], ["check", "--seed", "x"], ["start", "a", "b"]],
)
def test_a_usage_error_is_in_the_users_language(words):
    result = CliRunner().invoke(nearbayes, ["--lang", "zh", *words])
    assert result.exit_code == 2
    assert "错误：" in result.output
