"""Whose files are whose, in a download from an LMS or in a plain zip or folder."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import takewhile
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Literal

from nearbayes.course import Assignment
from nearbayes.files.walk import Entry, listed
from nearbayes.locale import tr
from nearbayes.submission.archive import may_be_work, read_class
from nearbayes.submission.folders import Upload, find_uploads
from nearbayes.text import UserError

System = Literal["Canvas", "Moodle", "Blackboard", "学习通"]

CANVAS = re.compile(
    r"(?:(?P<anonymous_late>LATE_)?anon_(?P<token>[^_]+)|(?P<name>[^_]*)(?P<late>_LATE|_late)?"
    r"_(?P<number>\d+))_(?P<version>[1-9]\d{0,17})_(?P<file>.+)"
)
CANVAS_COPY = re.compile(r"-\d+(?=\.\w+$)")
MOODLE = re.compile(r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
BLACKBOARD = re.compile(
    r"(?P<owner>.+?)_(?:attempt|尝试)_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
XUEXITONG = re.compile(r"(?P<id>[A-Za-z]*\d{3}[A-Za-z\d]*)-(?P<name>[^\d_]+)\.zip")


@dataclass(frozen=True)
class Sender:
    """What a download says of a student: their `id`, or the LMS's own `number`, or neither."""

    system: System | None = None
    id: str = ""
    name: str = ""
    number: str = ""
    longer_ids: tuple[str, ...] = ()  # where it is unclear at which underscore the id starts

    @property
    def label(self) -> str:
        return self.id or "_".join(filter(None, (self.name, self.number)))


@dataclass(frozen=True)
class Delivery:
    """One attempt by one student, with the files under the names that the student gave them."""

    sender: Sender
    entries: tuple[Entry, ...]
    origin: str
    time: datetime | None = None
    late: bool = False
    stray: bool = False  # a loose file that is nobody's homework, such as an index page

    @property
    def has_zip(self) -> bool:
        return any(entry.is_zip for entry in self.entries)


Parser = Callable[[Entry], Delivery | None]


@contextmanager
def opened_uploads(path: Path, assignment: Assignment) -> Iterator[list[Upload]]:
    """Each student's last attempt in `path`. What had to be unpacked lasts until the exit."""
    if not (path.is_dir() or (path.is_file() and path.suffix.lower() == ".zip")):
        yield find_uploads(path, assignment)
        return
    with opened_deliveries(path, assignment) as deliveries, TemporaryDirectory() as scratch:
        last = {delivery.sender: delivery for delivery in deliveries if not delivery.stray}
        packed, uploads = list(last.values()), {}
        if path.is_dir() and not any(sender.system for sender in last):
            # A plain folder is read in place, so one student's zip changes nothing for the rest.
            try:
                uploads = {upload.student: upload for upload in find_uploads(path, assignment)}
                packed = [delivery for delivery in packed if delivery.has_zip]
            except UserError:
                if not any(delivery.has_zip for delivery in packed):
                    raise
        labels = Counter(delivery.sender.label for delivery in packed)
        for number, contents in enumerate(read_class(delivery.entries for delivery in packed)):
            label, folder = packed[number].sender.label, Path(scratch, str(number))
            student = label if labels[label] == 1 else packed[number].origin
            contents.write(folder)
            uploads[student] = Upload(student, folder, contents.notes)
        if not uploads:
            empty = tr("{path} holds no submissions.")
            raise UserError(empty.format(path=path))
        yield [uploads[student] for student in sorted(uploads)]


@contextmanager
def opened_deliveries(path: Path, assignment: Assignment) -> Iterator[list[Delivery]]:
    """Every attempt in `path`, by student and then oldest first."""
    with listed(path) as entries:
        whole = path.resolve()
        named = whole.parent if whole.is_file() and whole.stem == assignment.name else whole
        owner = named.name if named.is_dir() else named.stem
        yield _deliveries(entries, assignment, owner, zipped=path.is_file())


def _deliveries(
    entries: list[Entry], assignment: Assignment, owner: str, zipped: bool
) -> list[Delivery]:
    if zipped and not _lms_of(entries):
        entries = _unwrapped(entries, assignment)
    if parse := _lms_of(entries):
        return _grouped(entries, parse)
    tops = _tops(entries)
    nested = any(len(entry.parts) > 1 and may_be_work(entry) for entry in entries)
    # A student's own zip: the assignment's file, perhaps with helper modules and data beside it.
    if _names_assignment(tops, assignment) and not nested and (zipped or len(tops) == 1):
        return [Delivery(Sender(id=owner), tuple(entries), owner)]
    return _grouped(entries, _plain)


def _unwrapped(entries: list[Entry], assignment: Assignment) -> list[Entry]:
    """Zipping a folder puts it around everything. It comes off, unless it is one student's."""
    tops = _tops(entries)
    inside = [entry.at(*entry.parts[1:]) for entry in entries if entry.parts[1:]]
    if len(tops) != 1 or not inside:
        return entries
    students = _tops(inside)
    is_class = len(students) > 1 and not _names_assignment(students, assignment)
    return inside if is_class or _lms_of(inside) or _names_assignment(tops, assignment) else entries


def _tops(entries: list[Entry]) -> dict[str, Entry]:
    """An entry for each name at the top that could be a student's."""
    return {entry.parts[0]: entry for entry in entries if not _plain(entry).stray}


def _names_assignment(names: Iterable[str], assignment: Assignment) -> bool:
    return any(PurePosixPath(name).stem.casefold() == assignment.name.casefold() for name in names)


def _lms_of(entries: list[Entry]) -> Parser | None:
    """The LMS whose way of naming fits most of the work. One odd name proves nothing."""
    tops = {entry.parts[0]: entry for entry in entries}.values()
    for parse in (_blackboard, _moodle, _canvas, _xuexitong):
        pieces = list(filter(None, map(parse, tops)))
        others = _tops([entry for entry in tops if not parse(entry)])
        if len(pieces) > len(others) and _tells_students_apart(pieces):
            return parse
    return None


def _tells_students_apart(pieces: list[Delivery]) -> bool:
    """`cs_2027_1_knn.py` and `cs_2027_2_knn.py` only look like one Canvas user's files."""
    senders = {piece.sender for piece in pieces}
    if len({sender.id or sender.number for sender in senders}) < len(senders):
        return False
    canvas = [match for piece in pieces if (match := _canvas_name(piece))]
    files = {match.group("token", "number", "file") for match in canvas}
    return not canvas or len(files) > len(canvas) / 2


def _grouped(entries: list[Entry], parse: Parser) -> list[Delivery]:
    pieces = [parse(entry) or _plain(entry) for entry in entries]
    if parse is _blackboard:
        pieces = _without_title(pieces)
    attempts: dict[tuple[Sender, datetime | None], list[Delivery]] = defaultdict(list)
    # Of two Canvas files with one name, the later upload comes first and so keeps the name.
    for piece in sorted(pieces, key=_canvas_version, reverse=True):
        attempts[piece.sender, piece.time].append(piece)
    merged = [
        replace(group[0], entries=tuple(entry for piece in group for entry in piece.entries))
        for group in attempts.values()
    ]
    return sorted(merged, key=lambda d: (d.sender.label, d.time.timestamp() if d.time else 0))


def _canvas_name(piece: Delivery) -> re.Match[str] | None:
    return CANVAS.fullmatch(piece.origin) if piece.sender.system == "Canvas" else None


def _canvas_version(piece: Delivery) -> int:
    return int(match["version"]) if (match := _canvas_name(piece)) else 0


def _plain(entry: Entry) -> Delivery:
    top, *below = entry.parts
    if below:
        return Delivery(Sender(id=top), (entry.at(*below),), top)
    if may_be_work(entry):
        return Delivery(Sender(id=PurePosixPath(top).stem), (entry,), top)
    return Delivery(Sender(id=top), (entry,), top, stray=entry.open is not None)


def _canvas(entry: Entry) -> Delivery | None:
    match = CANVAS.fullmatch(entry.parts[0])
    if not match or len(entry.parts) > 1:
        return None
    name = "anon" if match["token"] else match["name"]
    sender = Sender("Canvas", name=name, number=match["token"] or match["number"])
    late = bool(match["late"] or match["anonymous_late"])
    return Delivery(sender, (entry.at(CANVAS_COPY.sub("", match["file"])),), entry.name, late=late)


def _moodle(entry: Entry) -> Delivery | None:
    match = MOODLE.fullmatch(entry.parts[0])
    parts = match and tuple(filter(None, (match["file"], *entry.parts[1:])))
    if not match or not parts:
        return None
    sender = Sender("Moodle", name=match["name"], number=match["number"])
    return Delivery(sender, (entry.at(*parts),), entry.parts[0])


def _blackboard(entry: Entry) -> Delivery | None:
    if len(entry.parts) == 1 and (match := BLACKBOARD.fullmatch(entry.name)):
        with suppress(ValueError, OverflowError):
            time = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S").astimezone()
            files = (entry.at(match["file"]),) if match["file"] else ()
            return Delivery(Sender("Blackboard", id=match["owner"]), files, entry.name, time)
    return None


def _without_title(pieces: list[Delivery]) -> list[Delivery]:
    """Split `<title>_<user>`. Either may hold underscores, but all files share the title."""
    owners = {p.sender.id for p in pieces if p.sender.system}
    columns = zip(*(owner.split("_")[:-1] for owner in owners), strict=False)
    shared = sum(1 for _ in takewhile(lambda words: len(set(words)) == 1, columns))

    def user(owner: str) -> Sender:
        longer = tuple(owner.split("_", words)[-1] for words in range(1, shared))
        return Sender("Blackboard", id=owner.split("_", shared)[-1], longer_ids=longer)

    return [replace(p, sender=user(p.sender.id)) if p.sender.system else p for p in pieces]


def _xuexitong(entry: Entry) -> Delivery | None:
    match = XUEXITONG.fullmatch(entry.name)
    if not match or len(entry.parts) > 1:
        return None
    return Delivery(Sender("学习通", id=match["id"], name=match["name"]), (entry,), entry.name)
