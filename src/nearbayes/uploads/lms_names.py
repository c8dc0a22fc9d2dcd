"""Reads the sender and the time from the name that an LMS gives a file in its download."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Literal

from nearbayes.files.walk import Entry
from nearbayes.uploads.archive import may_be_work

System = Literal["Blackboard", "Brightspace", "Canvas", "Moodle", "学习通"]

_BLACKBOARD = re.compile(
    r"(?P<owner>.+?)_(?:attempt|尝试)_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
_BRIGHTSPACE = re.compile(
    r"(?=.{,255}$)(?P<number>\d+)-\d+ - (?P<name>.+?) ?- "
    r"(?P<time>[\w ,.]*\d{4}[\w ,.:]*?\d\d(?: ?[AaPp]\.?[Mm]\.?)?)(?: ?- (?P<file>.+))?"
)
_CANVAS = re.compile(
    r"(?:(?P<anonymous_late>LATE_)?anon_(?P<token>[^_]+)|(?P<name>[^.]*?)(?P<late>_LATE|_late)?"
    r"_(?P<number>\d+))_(?P<version>[1-9]\d{0,17})_(?P<file>.+)"
)
_CANVAS_COPY = re.compile(r"-\d\d?(?=\.\w+$)")
_CANVAS_IDS = re.compile(r"(?P<version>[1-9]\d{0,17})_(?P<file>.+)")
_MOODLE = re.compile(
    r"(?P<name>.+?)(?:_(?P<number>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?"
)
_MOODLE_ANONYMOUS = re.compile(r"Participante?|Partecipante|Teilnehmer.*|Deelnemer|参[与加][人者]")
_XUEXITONG = re.compile(r"(?P<id>[A-Za-z]*\d{3}[A-Za-z\d]*)-(?P<name>[^\d_]+)")


@dataclass(frozen=True)
class Sender:
    """What a download says of a student or a group: an `id`, or a name and the LMS's `number`."""

    system: System | None = None
    id: str = ""
    name: str = ""
    number: str = ""
    longer_ids: tuple[str, ...] = ()  # where it is unclear at which underscore the id starts
    anonymous: bool = False

    @property
    def label(self) -> str:
        return self.id or "_".join(filter(None, (self.name, self.number)))


@dataclass(frozen=True)
class Delivery:
    """One attempt in a download, with the files under the names that the student gave them.

    `origin` is its name in the download.
    """

    sender: Sender
    entries: tuple[Entry, ...]
    origin: str
    time: datetime | None = None
    late: bool = False
    stray: bool = False  # a loose file that is nobody's homework, such as an index page
    version: int = 0  # Canvas's number for the file, which is higher for a later upload


Parser = Callable[[Entry, tzinfo | None], Delivery | None]
"""Reads one file's name, with its time in the given zone or else the local one."""


def blackboard(entry: Entry, zone: tzinfo | None) -> Delivery | None:
    """Read a Blackboard name. The sender's id still begins with the assignment's title."""
    if len(entry.parts) == 1 and (match := _BLACKBOARD.fullmatch(entry.name)):
        with suppress(ValueError, OverflowError):
            time = _in_zone(datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S"), zone)
            files = (entry.at(match["file"]),) if match["file"] else ()
            return Delivery(Sender("Blackboard", id=match["owner"]), files, entry.name, time)
    return None


def brightspace(entry: Entry, zone: tzinfo | None) -> Delivery | None:
    top, *below = entry.parts
    match = _BRIGHTSPACE.fullmatch(top.replace("\u202f", " "))
    if not match or not (parts := (*filter(None, [match["file"]]), *below)):
        return None
    sender = Sender("Brightspace", name=match["name"], number=match["number"])
    time = written_time(re.sub(r"(?<=\d{4})(,? \d\d?)_?(\d\d)\b", r"\1:\2", match["time"]), zone)
    return Delivery(sender, (entry.at(*parts),), top, time)


def canvas(entry: Entry, zone: tzinfo | None) -> Delivery | None:
    match = _CANVAS.fullmatch(entry.parts[0])
    if not match or len(entry.parts) > 1:
        return None
    name = "anon" if match["token"] else match["name"]
    sender = Sender("Canvas", name=name, number=match["token"] or match["number"])
    late = bool(match["late"] or match["anonymous_late"])
    files = _canvas_names(entry, match["file"])
    return Delivery(sender, files, entry.name, late=late, version=int(match["version"]))


def canvas_group(delivery: Delivery) -> Delivery | None:
    """Read a Canvas name in the other way that it may allow: with a sender such as `group_1`."""
    if not (match := _CANVAS_IDS.fullmatch(canvas_file(delivery))):
        return None
    sender = Sender("Canvas", name=delivery.sender.label, number=str(delivery.version))
    files = _canvas_names(delivery.entries[0], match["file"])
    return Delivery(sender, files, delivery.origin, version=int(match["version"]))


def _canvas_names(entry: Entry, name: str) -> tuple[Entry, ...]:
    """Take off the number that a resubmission adds. Data keeps it too, as it may be its own."""
    first = entry.at(_CANVAS_COPY.sub("", name))
    return (first,) if may_be_work(first) or first.name == name else (entry.at(name), first)


def canvas_file(delivery: Delivery) -> str:
    """Return the file's name with the number that Canvas adds on a resubmission."""
    return delivery.origin.partition(f"_{delivery.version}_")[2]


def moodle(entry: Entry, zone: tzinfo | None) -> Delivery | None:
    top, *below = entry.parts
    match = _MOODLE.fullmatch(top)
    if not match or not (parts := (*filter(None, [match["file"]]), *below)):
        return None
    anonymous = bool(_MOODLE_ANONYMOUS.fullmatch(match["name"]))
    sender = Sender("Moodle", name=match["name"], number=match["number"] or "", anonymous=anonymous)
    return Delivery(sender, (entry.at(*parts),), top)


def xuexitong(entry: Entry, zone: tzinfo | None) -> Delivery | None:
    is_loose_zip = entry.name.endswith(".zip") and len(entry.parts) == 1
    sender = xuexitong_sender(entry.name.removesuffix(".zip")) if is_loose_zip else None
    return Delivery(sender, (entry,), entry.name) if sender else None


def xuexitong_sender(stem: str) -> Sender | None:
    """Read `ID-NAME`, which names a student's zip, and so the folder that it is unzipped to."""
    match = _XUEXITONG.fullmatch(stem)
    return Sender("学习通", id=match["id"], name=match["name"]) if match else None


PARSERS: tuple[Parser, ...] = (blackboard, brightspace, moodle, canvas, xuexitong)


def written_time(text: str, zone: tzinfo | None) -> datetime | None:
    """Read a date and time in English or Chinese, if it can be read in only one way."""
    from dateutil import parser

    text = re.sub(r"(\d{4})年\s*(\d+)月\s*(\d+)日\s*(?:(?:星期|周).)?", r"\1-\2-\3 ", text)
    with suppress(ValueError, OverflowError):
        one = parser.parse(text, default=datetime(2000, 1, 1), ignoretz=True)
        day_first = not re.match(r"\d{4}", text)
        other = parser.parse(
            text, default=datetime(2004, 3, 3, 1), ignoretz=True, dayfirst=day_first
        )
        return _in_zone(one, zone) if one == other else None
    return None


def _in_zone(wall_clock: datetime, zone: tzinfo | None) -> datetime:
    return wall_clock.replace(tzinfo=zone) if zone else wall_clock.astimezone()
