"""Times as instructors type them. Every `datetime` in this package has a zone."""

import re
import unicodedata
import warnings
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from dateutil import parser

from nearbayes.text import UserError

ZONE = re.compile(
    r"(?P<rest>.*?)\s*(?:(?P<region>[A-Za-z]+(?:/[A-Za-z][\w+-]*)+)"
    r"|(?P<utc>UTC|GMT|Z)?\s*(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?)",
    re.IGNORECASE,
)
EXAMPLE = "Write it like '2027-03-05 23:59', with '+08:00' or 'Asia/Shanghai' for another zone."


def parse_time(text: str) -> datetime:
    """A time without a zone is local, and a date without a time is the end of that day."""
    typed = unicodedata.normalize("NFKC", text).strip()
    typed = re.sub(
        r"(\d{4})\s*[年.]\s*(\d+)\s*[月.]\s*(\d+)\s*[日号]?", r"\1-\2-\3 ", typed
    ).strip()
    typed = re.sub(r"(?<=\s)24:00(:00)?(?![:\d])", "23:59:59", typed)
    try:
        typed, zone = _split_zone(typed)
        moment = _wall_clock(typed)
        return moment.replace(tzinfo=zone) if zone else moment.astimezone()
    except (ValueError, OverflowError, KeyError, OSError, Warning) as error:
        cause = f" {error}" if isinstance(error, _Unclear) else ""
        raise UserError(f"Cannot read the time {text!r}.{cause} {EXAMPLE}") from None


class _Unclear(ValueError):
    pass


def _split_zone(typed: str) -> tuple[str, tzinfo | None]:
    # dateutil reads UTC+8 as eight hours behind, as POSIX does, and knows no region names.
    match = ZONE.fullmatch(typed)
    if match and match["region"]:
        return match["rest"], ZoneInfo(match["region"])
    # Without a time before it, a minus sign is a date's hyphen.
    if not match or not (match["utc"] or (match["sign"] and ":" in match["rest"])):
        return typed, None
    offset = timedelta(hours=int(match["hours"] or 0), minutes=int(match["minutes"] or 0))
    return match["rest"], timezone(-offset if match["sign"] == "-" else offset)


def _wall_clock(typed: str) -> datetime:
    year_first = bool(re.match(r"\d{4}", typed))
    with warnings.catch_warnings(action="error"):
        one = parser.parse(typed, default=datetime(2000, 1, 1))
        other = parser.parse(typed, default=datetime(2004, 3, 3, 1), dayfirst=not year_first)
    if one.tzinfo:
        raise _Unclear("A zone's abbreviation can mean several places.")
    if not re.search(r"\d{4}", typed) or one.date() != other.date():
        raise _Unclear("Its year, month or day is missing or could be read in two ways.")
    if not 1900 <= one.year < 3000:
        raise _Unclear("Check its year.")
    return one if one.hour == other.hour else one.replace(hour=23, minute=59, second=59)


def show_time(moment: datetime) -> str:
    """In the local zone, which is named."""
    local = moment.astimezone()
    offset = f"{local:%z}"
    name = local.tzname() or ""
    zone = f"UTC{offset[:3]}:{offset[3:5]}"
    if name.isalpha():
        zone = name if name == "UTC" else f"{name} ({zone})"
    return f"{local:%Y-%m-%d %H:%M:%S} {zone}"


def to_gradebook(moment: datetime | None) -> datetime | None:
    """nbgrader stores UTC without saying so."""
    return moment.astimezone(UTC).replace(tzinfo=None) if moment else None


def from_gradebook(moment: datetime | None) -> datetime | None:
    return moment.replace(tzinfo=UTC) if moment else None
