"""Reads a bank's YAML file. An error names the file, the line and the cause.

The parser's events are read directly, so that every scalar stays the text that was typed
(`No`, `1:30`, `0123`), a repeated key is seen, and each value keeps its line.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
import yaml

from nearbayes.course import YAML_LOADER
from nearbayes.locale import tr
from nearbayes.study.quiz.bank import (
    Bank,
    BankFields,
    ExplainQuestion,
    MultipleQuestion,
    SingleQuestion,
    line_of,
    located,
)
from nearbayes.text import EMPTY, LANGUAGES, SPACE, Text, UserError

MAX_BYTES = 2_000_000
MAX_DEPTH = 10
REQUIRED_TEXTS = {"title", "prompt", "text", "front", "back"}
TEXT_FIELDS = REQUIRED_TEXTS | {"explanation", "why"}
FLAGS = {"yes": "true", "no": "false", "on": "true", "off": "false"}
QUOTE = tr("If this is text, put it in single quotes.")
HASH_IN_TEXT = re.compile(r" #[^\s#]")
# Characters that break YAML and are hard to see.
STRAYS = {
    r"^ *\t": tr("Indent with spaces, not tabs."),
    r"^```": tr("Remove the ``` lines."),
    r"^ *[\xa0\u3000]|:[\xa0\u3000]": tr("Replace the no-break or wide spaces with plain ones."),
    r"^[ -]*[a-z]+：": tr("Replace the ： after the field's name with a plain colon and a space."),
}
# msgspec's messages, reworded for an author.
REWORDINGS = {
    r"Object contains unknown field (?P<name>`.*`)": tr(
        "unknown field {name}. Correct it, or quote text that holds a comma."
    ),
    r"Object missing required field (?P<name>`.*`)": tr("the field {name} is missing. Add it."),
    r"Invalid value (?P<name>'.*')": tr(
        "unknown type {name}. Use single, multiple, number or explain."
    ),
    r"Expected `str` matching regex": tr("a name is letters, digits and _; an id also . and -."),
    r"Expected `str` of length >= 1": tr("it is empty. Give a number or an expression."),
    r"Expected `str`, got": SPACE.join([tr("expected text."), QUOTE]),
    r"Expected `object`, got": tr("expected `name: value` fields here."),
    r"Expected `array`, got": tr("expected a list here."),
    r"Expected `bool`": tr("expected true or false."),
    r"Expected `(?:int|float)[^`]*`, got": tr("expected a plain number, such as 3 or 0.01."),
    r"Expected `\w+` of length (?P<limit>.*)": tr("the length must be {limit}."),
    r"Expected `\w+` (?P<limit>[<>].*)": tr("the number must be {limit}."),
}


def read_bank(path: Path) -> Bank:
    """Read a bank from outside the course, however it was saved."""
    from nearbayes.files.text import decode

    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        message = tr("Cannot read {path}: {reason}.")
        raise UserError(message.format(path=path, reason=error.strerror)) from None
    if len(data) > MAX_BYTES:
        message = tr("{path} is over {limit:,} bytes. Split it into several banks.")
        raise UserError(message.format(path=path, limit=MAX_BYTES))
    return parse_bank(decode(data), str(path))


def parse_bank(source: str, file: str) -> Bank:
    document = _Document(source, file)
    try:
        contents = msgspec.convert(document.read(), BankFields, strict=False)
    except msgspec.ValidationError as error:
        raise document.explain(str(error)) from None
    bank = Bank(**msgspec.structs.asdict(contents), file=file, lines=document.lines)
    for path, cause in _faults(bank):
        raise bank.error(path, cause)
    return bank


def _faults(bank: Bank) -> Iterator[tuple[str, Text]]:
    """Yield the path and cause of each fault that the fields' types do not rule out."""
    if not bank.questions and not bank.cards:
        yield "$", tr("the bank is empty. Add `questions` or `cards`.")
    first: dict[str, str] = {}
    for path, item in bank.items():
        if first.setdefault(item.id, path) != path:
            cause = tr("the id {id!r} is repeated from line {line}. Rename one.")
            yield f"{path}.id", cause.format(id=item.id, line=line_of(bank.lines, first[item.id]))
        if isinstance(item, ExplainQuestion) and item.explanation == EMPTY:
            cause = tr("{id!r} has no model answer. Write one as its `explanation`.")
            yield path, cause.format(id=item.id)
        if isinstance(item, MultipleQuestion):
            if not (right := sum(choice.correct for choice in item.choices)):
                cause = tr("{id!r} has no right choice. Mark one with `correct: true`.")
                yield path, cause.format(id=item.id)
            if right > 1 and isinstance(item, SingleQuestion):
                cause = tr(
                    "{id!r} is a `single` with {n} right choices. Keep one, or use `multiple`."
                )
                yield path, cause.format(id=item.id, n=right)
    questions = {question.id for question in bank.questions}
    for number, goal in enumerate(bank.goals):
        path = f"$.goals[{number}]"
        if not goal.tasks and not goal.questions:
            yield path, tr("nothing can meet this goal. List its `tasks` or `questions`.")
        for name in (name for name in goal.questions if name not in questions):
            cause = tr("this bank has no question {id!r}. Correct the id.")
            yield f"{path}.questions", cause.format(id=name)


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
                raise self.error(
                    1, tr("the file is empty. A bank has an id, a title and questions.")
                )
            fields = self._value(start, "$", 0)
            if extra := next(starts, None):
                raise self.error(_line(extra), tr("a file holds one bank. Remove the `---`."))
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            nearby = "\n".join(self._rows[max(line - 2, 0) : line])
            advice = (advice for sign, advice in STRAYS.items() if re.search(sign, nearby, re.M))
            cause = tr("bad YAML: {problem}.").format(problem=error.problem)
            raise self.error(line, cause, next(advice, QUOTE)) from None
        except yaml.reader.ReaderError as error:
            line = self.source.partition(chr(int(error.character)))[0].count("\n") + 1
            raise self.error(line, tr("a control character. Remove it.")) from None
        return fields

    def error(self, line: int, *sentences: Text) -> UserError:
        return UserError(located(f"{self.file}:{line}", SPACE.join(sentences)))

    def explain(self, message: str) -> UserError:
        """Turn msgspec's "<cause> - at `<path>`" into an error for an author."""
        said, _, place = message.partition(" - at ")
        path = place[place.find("$") : -1] or "$"
        cause = Text.verbatim(said)
        for theirs, ours in REWORDINGS.items():
            if match := re.match(theirs, said):
                cause = ours.format(**match.groupdict())
        if unknown := re.search(r"unknown field `(.*)`", said):
            path += f".{unknown[1]}"
        elif field := re.search(r"\.(\w+)$", path):
            cause = located(f"`{field[1]}`", cause)
        return self.error(line_of(self.lines, path), cause)

    def _value(self, event: Any, path: str, depth: int) -> object:
        self.lines.setdefault(path, _line(event))
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self.error(_line(event), tr("* starts an unknown alias."), QUOTE)
            return self._anchors[event.anchor]
        if event.tag:
            raise self.error(_line(event), tr("a bank takes no ! tags."), QUOTE)
        if depth > MAX_DEPTH:
            cause = tr("nested over {n} levels deep.").format(n=MAX_DEPTH)
            raise self.error(_line(event), cause, QUOTE)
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
        """Return a scalar as typed. Refuse `Is #1 right?`, which YAML would cut down to `Is`."""
        if (
            event.value
            and not event.style
            and path.rpartition(".")[2] in {*TEXT_FIELDS, *LANGUAGES}
        ):
            end = event.end_mark
            if HASH_IN_TEXT.match(self._rows[end.line], end.column):
                raise self.error(end.line + 1, tr("# starts a comment here."), QUOTE)
        return str(event.value).rstrip("\n")

    def _mapping(self, path: str, depth: int) -> dict[str, object]:
        fields: dict[str, object] = {}
        while event := self._next_entry():
            if not isinstance(event, yaml.ScalarEvent):
                raise self.error(_line(event), tr("expected a field's name."), QUOTE)
            key = event.value
            if key in fields:
                cause = tr("the key `{key}` is repeated. Remove one.")
                raise self.error(_line(event), cause.format(key=key))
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
            cause = tr("`{key}` is empty. Quote text that starts with #.")
            raise self.error(_line(key), cause.format(key=key.value))
        return dict.fromkeys(LANGUAGES, next(iter(texts.values()))) | texts


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1
