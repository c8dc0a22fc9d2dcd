"""Finds an assignment's column in a sheet, and how many points that column is out of."""

import re
import unicodedata
from collections.abc import Sequence

from nearbayes.files.table import heading_key
from nearbayes.locale import tr
from nearbayes.text import COMMA, UserError

_CANVAS = re.compile(r"(?P<title>.*)\(\d+\)")
_BLACKBOARD = re.compile(
    r"(?P<title>.*)\[[^\[\]\d]*(?P<maximum>\d[\d.,]*)\s*(?P<kind>[^\[\]]*)\]\s*\|\d+"
)
_BRIGHTSPACE = re.compile(
    r"(?i)(?P<title>.*) Points Grade(?: <(?P<kind>\S+)(?: Max ?Points: ?(?P<maximum>[\d.,]+))?.*>)?"
)
_MOODLE = re.compile(r"(?:[^:]+:)?(?P<title>.*)\((?:Real|实数|分数)\)")
_NOT_POINTS = re.compile(r"(?i)Percentage|Letter|Text|Complete|Pass|百分比|字母|文本|完成")


def find_column(header: Sequence[str], names: Sequence[str], required: bool) -> int | None:
    """Find the one column with any of these `names`, whatever an LMS has added to its heading."""
    keys = set(map(heading_key, names)) - {""}
    found = [
        at
        for at, heading in enumerate(header)
        if keys & {heading_key(heading), heading_key(_parts(heading).get("title", ""))}
    ]
    if len(found) > 1 or (required and not found):
        choices = COMMA.join(repr(header[at]) for at in found or range(len(header)))
        message = tr("Say which of the sheet's columns is for {name}: {choices}.")
        raise UserError(message.format(name=names[0], choices=choices), "--column HEADING")
    return found[0] if found else None


def maximum_in_heading(heading: str) -> str:
    """Return the points that Blackboard or Brightspace states in a heading, as it writes them."""
    parts = _parts(heading)
    if _NOT_POINTS.match(parts.get("kind", "")):
        message = tr(
            "The column {heading!r} does not hold points. Change that in the LMS, and download "
            "the sheet again."
        )
        raise UserError(message.format(heading=heading))
    return parts.get("maximum", "")


def parse_maximum(text: str) -> float:
    """Read a column's maximum, which is 0 if none is given.

    The last point or comma is the decimal one: Canvas writes 1,000.00 and Moodle 100.000. Only
    a comma before exactly three digits, as in Blackboard's 1,000, could be either.
    """
    match = re.fullmatch(r"([\d.,]*?)(?:[.,](\d+))?", text)
    if not match or re.fullmatch(r"[1-9],000", text):
        message = tr("The sheet gives {text!r} as the column's maximum. Make it a plain number.")
        raise UserError(message.format(text=text))
    return float(f"{re.sub('[.,]', '', match[1]) or 0}.{match[2] or 0}")


def _parts(heading: str) -> dict[str, str]:
    text = unicodedata.normalize("NFKC", heading).strip()[:500]
    matches = (form.fullmatch(text) for form in (_CANVAS, _BLACKBOARD, _BRIGHTSPACE, _MOODLE))
    return next((match.groupdict("") for match in matches if match), {})
