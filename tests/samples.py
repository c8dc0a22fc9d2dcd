"""The synthetic corpus under tests/corpus, as submissions."""

import re
from pathlib import Path
from typing import NamedTuple

from nearbayes.submission.reader import parse_submission

CORPUS = Path(__file__).parent / "corpus"
LEAKS = {
    "scaler-leak",
    "refits-on-test",
    "vocabulary-leak",
    "idf-leak",
    "fold-leak",
    "selects-on-test",
    "trains-on-test",
}


class Case(NamedTuple):
    task: str
    mistake: str | None
    place: str
    source: str


def submission(assignment, source, suffix=".py"):
    data = source if isinstance(source, bytes) else source.encode()
    return parse_submission("s", assignment.name + suffix, data, assignment)


def right_solutions(name):
    paths = sorted((CORPUS / "right" / name).glob("*.py"))
    return {path.stem: path.read_text(encoding="utf-8") for path in paths}


def wrong_cases(name):
    return [*cases(name, "wrong"), *cases(name, "wrong_2")]


def cases(name, folder):
    """Each case is a right solution in which one task has been replaced."""
    text = (CORPUS / folder / f"{name}.py").read_text(encoding="utf-8")
    base = right_solutions(name)["loops"]
    markers = list(re.finditer(r"^# case: (\w+) (\S+).*\n", text, re.M))
    header = text[: markers[0].start()]
    for marker, end in zip(markers, [m.start() for m in markers[1:]] + [None], strict=True):
        line = text.count("\n", 0, marker.start()) + 1
        source = f"{base}\n{header}\n{text[marker.end() : end]}"
        mistake = None if marker[2] == "-" else marker[2]
        yield Case(marker[1], mistake, f"{folder}/{name}.py:{line}", source)
