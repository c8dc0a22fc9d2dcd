"""Whose files are whose, in a download from an LMS or in a plain zip or folder."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import Literal

from nearbayes.course import Assignment
from nearbayes.submission.archive import Entry, listed, read_class
from nearbayes.submission.folders import Upload, find_uploads
from nearbayes.text import Text, UserError

System = Literal["Canvas", "Moodle", "Blackboard", "学习通"]

CANVAS = re.compile(
    r"(?:(?P<anonymous_late>LATE_)?anon_(?P<token>[^_]+)|(?P<name>[^_]*)(?P<late>_LATE|_late)?"
    r"_(?P<number>\d+))_(?P<version>\d{1,18})_(?P<file>.+)"
)
CANVAS_COPY = re.compile(r"-\d+(?=\.\w+$)")
MOODLE = re.compile(r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
BLACKBOARD = re.compile(
    r"(?P<owner>.+?)_(?:attempt|尝试)_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
XUEXITONG = re.compile(r"(?P<id>[A-Za-z]*\d[A-Za-z\d]*)-(?P<name>[^\d_]+)\.zip")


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


Parser = Callable[[Entry], Delivery | None]


@contextmanager
def opened_uploads(path: Path, assignment: Assignment) -> Iterator[list[Upload]]:
    """Each student's last attempt in `path`. What had to be unpacked lasts until the exit."""
    with ExitStack() as stack:
        zipped = path.suffix.lower() == ".zip" and path.is_file()
        deliveries = []
        if zipped or path.is_dir():
            deliveries = stack.enter_context(opened_deliveries(path, assignment))
        if not zipped and not any(map(_needs_unpacking, deliveries)):
            yield find_uploads(path, assignment)
            return
        last = {delivery.sender: delivery for delivery in deliveries if not delivery.stray}
        if not last:
            empty = Text("{path} holds no submissions.", "{path} 中没有提交的作业。")
            raise UserError(empty.format(path=path))
        scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="nearbayes-"))
        uploads: list[Upload] = []
        for sender, contents in zip(
            last, read_class(d.entries for d in last.values()), strict=True
        ):
            folder = Path(scratch, str(len(uploads)))
            contents.write(folder)
            uploads.append(Upload(sender.label, folder, contents.notes))
        yield uploads


@contextmanager
def opened_deliveries(path: Path, assignment: Assignment) -> Iterator[list[Delivery]]:
    """Every attempt in `path`, by student and then oldest first."""
    with listed(path) as entries:
        whole = path.resolve()
        named = whole.parent if whole.is_file() and whole.stem == assignment.name else whole
        owner = named.name if named.is_dir() else named.stem
        yield _deliveries(entries, assignment, owner, zipped=path.is_file())


def _needs_unpacking(delivery: Delivery) -> bool:
    return bool(delivery.sender.system) or any(entry.is_zip for entry in delivery.entries)


def _deliveries(
    entries: list[Entry], assignment: Assignment, owner: str, zipped: bool
) -> list[Delivery]:
    if parse := _lms_of(entries):
        return _grouped(entries, parse)
    tops = _tops(entries)
    folders = {name for name, entry in tops.items() if len(entry.parts) > 1}
    # A student's own zip: the assignment's file, and perhaps helper modules beside it.
    if _names_assignment(tops.keys() - folders, assignment) and (
        len(tops) == 1 or (zipped and not folders)
    ):
        return [Delivery(Sender(id=owner), tuple(entries), owner)]
    if len(tops) == len(folders) == 1:
        # Zipping a folder, or unzipping a download, puts one more folder around the class.
        inside = [e.at(*e.parts[1:]) for e in entries if e.parts[0] in folders and e.parts[1:]]
        students = _tops(inside)
        is_class = zipped and len(students) > 1 and not _names_assignment(students, assignment)
        if is_class or _lms_of(inside):
            return _deliveries(inside, assignment, owner, zipped=False)
    return _grouped(entries, _plain)


def _tops(entries: list[Entry]) -> dict[str, Entry]:
    """An entry for each name at the top that could be a student's."""
    return {entry.parts[0]: entry for entry in entries if not _plain(entry).stray}


def _names_assignment(names: Iterable[str], assignment: Assignment) -> bool:
    return any(PurePosixPath(name).stem.casefold() == assignment.name.casefold() for name in names)


def _lms_of(entries: list[Entry]) -> Parser | None:
    """The LMS whose way of naming fits most of the work. One odd name proves nothing."""
    tops = {entry.parts[0]: entry for entry in entries}.values()
    for parse in (_blackboard, _moodle, _canvas, _xuexitong):
        others = [entry for entry in tops if not parse(entry)]
        if len(tops) - len(others) > len(_tops(others)):
            return parse
    return None


def _grouped(entries: list[Entry], parse: Parser) -> list[Delivery]:
    pieces = [parse(entry) or _plain(entry) for entry in entries]
    if parse is _blackboard:
        pieces = _without_title(pieces)
    attempts: dict[tuple[Sender, datetime | None], list[Delivery]] = defaultdict(list)
    # Of two Canvas files with one name, the later upload comes first and so is the one read.
    for piece in sorted(pieces, key=_canvas_version, reverse=True):
        attempts[piece.sender, piece.time].append(piece)
    merged = [
        replace(group[0], entries=tuple(entry for piece in group for entry in piece.entries))
        for group in attempts.values()
    ]
    return sorted(merged, key=lambda d: (d.sender.label, d.time.timestamp() if d.time else 0))


def _canvas_version(piece: Delivery) -> int:
    match = piece.sender.system == "Canvas" and CANVAS.fullmatch(piece.origin)
    return int(match["version"]) if match else 0


def _plain(entry: Entry) -> Delivery:
    top, *below = entry.parts
    if below:
        return Delivery(Sender(id=top), (entry.at(*below),), top)
    if entry.is_work or entry.is_zip:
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
    if match := BLACKBOARD.fullmatch(entry.parts[0]):
        with suppress(ValueError, OverflowError):
            time = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S").astimezone()
            files = (entry.at(match["file"], *entry.parts[1:]),) if match["file"] else ()
            return Delivery(Sender("Blackboard", id=match["owner"]), files, entry.parts[0], time)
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
