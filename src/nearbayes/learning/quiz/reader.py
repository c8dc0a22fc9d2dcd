"""A bank's YAML becomes a `Bank`, or an error with file, line and cause.

The parser's events are read directly, so that every scalar stays the text that was typed
(`No`, `1:30`, `0123`), a repeated key is seen, and each value keeps its line.
"""

import re
from pathlib import Path
from typing import Any

import msgspec
import yaml

from nearbayes.course import YAML_LOADER
from nearbayes.learning.quiz.bank import Bank, Contents, line_of
from nearbayes.text import LANGUAGES, UserError

MAX_BYTES = 2_000_000
MAX_DEPTH = 10
REQUIRED_TEXTS = {"title", "prompt", "text", "front", "back"}
TEXT_FIELDS = REQUIRED_TEXTS | {"explanation", "why"}
FLAGS = {"yes": "true", "no": "false", "on": "true", "off": "false"}
QUOTE = "If this is text, put it in single quotes"
HASH_IN_TEXT = re.compile(r" #[^\s#]")
# What breaks YAML and is hard to see.
STRAYS = {
    r"^ *\t": "Indent with spaces, not tabs",
    r"^```": "Remove the ``` lines",
    r"^ *[\xa0\u3000]|:[\xa0\u3000]": "Replace the no-break or wide spaces with plain ones",
    r"^[ -]*[a-z]+：": "Replace the ： after the field's name with a plain colon and a space",
}
# msgspec's words, and an author's.
REWORDINGS = {
    r"Object contains unknown field (`.*`)": r"unknown field \1. Correct it, or quote text that"
    " holds a comma",
    r"Object missing required field (`.*`)": r"the field \1 is missing. Add it",
    r"Invalid value ('.*')": r"unknown type \1. Use single, multiple or number",
    r"Expected `str` matching regex.*": "a name is letters, digits and _; an id also . and -",
    r"Expected `str` of length >= 1": "it is empty. Give a number or an expression",
    r"Expected `str`, got `(?:array|object)`": f"expected text. {QUOTE}",
    r"Expected `object`, got .*": "expected `name: value` fields here",
    r"Expected `array`, got .*": "expected a list here",
    r"Expected `bool`.*": "expected true or false",
    r"Expected `(?:int|float)[^`]*`, got .*": "expected a plain number, such as 3 or 0.01",
    r"Expected `array` of length (.*)": r"the list's length must be \1",
}


def read_bank(path: Path) -> Bank:
    """Read a bank from outside the course, however it was saved."""
    from nearbayes.files.text import decode

    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise UserError(f"{path} is over {MAX_BYTES:,} bytes. Split it into several banks.")
    return parse_bank(decode(data), str(path))


def parse_bank(source: str, file: str) -> Bank:
    document = _Document(source, file)
    try:
        contents = msgspec.convert(document.read(), Contents, strict=False)
    except msgspec.ValidationError as error:
        raise document.explain(str(error)) from None
    bank = Bank(**msgspec.structs.asdict(contents), file=file, lines=document.lines)
    _check_ids(bank)
    return bank


def _check_ids(bank: Bank) -> None:
    first: dict[str, str] = {}
    for path, item in bank.items():
        if first.setdefault(item.id, path) != path:
            line = line_of(bank.lines, first[item.id])
            cause = f"the id {item.id!r} is repeated from line {line}. Rename one"
            raise UserError(f"{bank.where(f'{path}.id')}: {cause}.")
    questions = {question.id for question in bank.questions}
    for number, goal in enumerate(bank.goals):
        if unknown := [name for name in goal.questions if name not in questions]:
            cause = f"this bank has no question {unknown[0]!r}. Correct the id"
            raise UserError(f"{bank.where(f'$.goals[{number}].questions')}: {cause}.")


class _Document:
    def __init__(self, source: str, file: str) -> None:
        self.source = source
        self._rows = source.splitlines()
        self.file = file
        self.lines = {"$": 1}
        self._anchors: dict[str, object] = {}
        self._events = yaml.parse(source, YAML_LOADER)

    def read(self) -> object:
        try:
            starts = (e for e in self._events if isinstance(e, yaml.NodeEvent))
            if (start := next(starts, None)) is None:
                raise self.error(1, "the file is empty. A bank has an id, a title and questions")
            fields = self._value(start, "$", 0)
            if extra := next(starts, None):
                raise self.error(_line(extra), "a file holds one bank. Remove the `---`")
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            nearby = "\n".join(self._rows[max(line - 2, 0) : line])
            advice = (advice for sign, advice in STRAYS.items() if re.search(sign, nearby, re.M))
            raise self.error(line, f"bad YAML: {error.problem}. {next(advice, QUOTE)}") from None
        except yaml.reader.ReaderError as error:
            line = self.source.partition(chr(int(error.character)))[0].count("\n") + 1
            raise self.error(line, "a control character. Remove it") from None
        return fields

    def error(self, line: int, cause: str) -> UserError:
        return UserError(f"{self.file}:{line}: {cause}.")

    def explain(self, message: str) -> UserError:
        """Turn msgspec's "<cause> - at `<path>`" into an error for an author."""
        cause, _, place = message.partition(" - at ")
        path = place[place.find("$") : -1] or "$"
        if unknown := re.search(r"unknown field `(.*)`", cause):
            path += f".{unknown[1]}"
        elif field := re.search(r"\.(\w+)$", path):
            cause = f"`{field[1]}`: {cause}"
        for theirs, ours in REWORDINGS.items():
            cause = re.sub(theirs, ours, cause)
        return self.error(line_of(self.lines, path), cause)

    def _value(self, event: Any, path: str, depth: int) -> object:
        self.lines.setdefault(path, _line(event))
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self.error(_line(event), f"* starts an unknown alias. {QUOTE}")
            return self._anchors[event.anchor]
        if event.tag:
            raise self.error(_line(event), f"a bank takes no ! tags. {QUOTE}")
        if depth > MAX_DEPTH:
            raise self.error(_line(event), f"nested over {MAX_DEPTH} levels deep. {QUOTE}")
        value: object
        if isinstance(event, yaml.ScalarEvent):
            value = self._text(event, path)
        elif isinstance(event, yaml.SequenceStartEvent):
            entries = enumerate(iter(self._next_entry, None))
            value = [self._value(entry, f"{path}[{n}]", depth + 1) for n, entry in entries]
        else:
            value = self._mapping(path, depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _text(self, event: Any, path: str) -> str:
        """YAML would silently cut `Is #1 right?` down to `Is`."""
        if (
            event.value
            and not event.style
            and path.rpartition(".")[2] in {*TEXT_FIELDS, *LANGUAGES}
        ):
            end = event.end_mark
            if HASH_IN_TEXT.match(self._rows[end.line], end.column):
                raise self.error(end.line + 1, f"# starts a comment here. {QUOTE}")
        return str(event.value).rstrip("\n")

    def _mapping(self, path: str, depth: int) -> dict[str, object]:
        fields: dict[str, object] = {}
        while event := self._next_entry():
            if not isinstance(event, yaml.ScalarEvent):
                raise self.error(_line(event), f"expected a field's name. {QUOTE}")
            key = event.value
            if key in fields:
                raise self.error(_line(event), f"the key `{key}` is repeated. Remove one")
            self.lines[f"{path}.{key}"] = _line(event)
            value = self._value(next(self._events), f"{path}.{key}", depth)
            fields[key] = value if path.endswith(".draw") else self._standard(event, value)
        return fields

    def _next_entry(self) -> Any:
        event = next(self._events)
        return None if isinstance(event, yaml.CollectionEndEvent) else event

    def _standard(self, key: yaml.ScalarEvent, value: object) -> object:
        """Spell out the short forms: `correct: yes`, and one text for every language."""
        if key.value == "correct" and isinstance(value, str):
            return FLAGS.get(value.lower(), value)
        if key.value not in TEXT_FIELDS or isinstance(value, list) or value == {}:
            return value
        texts = value if isinstance(value, dict) else {"en": value}
        if key.value in REQUIRED_TEXTS and "" in texts.values():
            raise self.error(_line(key), f"`{key.value}` is empty. Quote text that starts with #")
        return dict.fromkeys(LANGUAGES, next(iter(texts.values()))) | texts


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1
