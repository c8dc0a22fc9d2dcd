"""Reads times as instructors type them, and writes them. A time with no zone is in the class's."""

import re
import unicodedata
import warnings
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from dateutil import parser

from nearbayes.locale import tr
from nearbayes.text import EMPTY, UserError

ZONE = re.compile(
    r"(?P<rest>.*?)\s*(?:(?P<region>[A-Za-z]+(?:/[A-Za-z][\w+-]*)+)"
    r"|(?P<utc>UTC|GMT|Z)?\s*(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?)",
    re.IGNORECASE,
)
UNREADABLE = tr(
    "Cannot read the time {text!r}. {cause} Write it like '2027-03-05 23:59', with '+08:00' or "
    "'Asia/Shanghai' for another zone."
)


def parse_time(text: str, zone: tzinfo) -> datetime:
    """Return the time in UTC. A date without a time is the end of that day."""
    typed = unicodedata.normalize("NFKC", text).strip()
    typed = re.sub(
        r"(\d{4})\s*[年.]\s*(\d+)\s*[月.]\s*(\d+)\s*[日号]?", r"\1-\2-\3 ", typed
    ).strip()
    typed = re.sub(r"(?<=\s)24:00(:00)?(?![:\d])", "23:59:59", typed)
    try:
        typed, named = _split_zone(typed)
        return _wall_clock(typed).replace(tzinfo=named or zone).astimezone(UTC)
    except (UserError, ValueError, OverflowError, KeyError, OSError, Warning) as error:
        cause = error.text if isinstance(error, UserError) else EMPTY
        raise UserError(UNREADABLE.format(text=text, cause=cause)) from None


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
        raise UserError(tr("A zone's abbreviation can mean several places."))
    if not re.search(r"\d{4}", typed) or one.date() != other.date():
        raise UserError(tr("Its year, month or day is missing or could be read in two ways."))
    if not 1900 <= one.year < 3000:
        raise UserError(tr("Check its year."))
    return one if one.hour == other.hour else one.replace(hour=23, minute=59, second=59)


def show_time(moment: datetime, zone: tzinfo) -> str:
    """Write the time in this zone, and name the zone."""
    local = moment.astimezone(zone)
    offset = f"{local:%z}"
    name = local.tzname() or ""
    label = f"UTC{offset[:3]}:{offset[3:5]}"
    if name.isalpha():
        label = name if name == "UTC" else f"{name} ({label})"
    return f"{local:%Y-%m-%d %H:%M:%S} {label}"
