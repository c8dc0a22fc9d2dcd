"""Sorts the files in an LMS's download, or in a plain zip or folder, into students' attempts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, tzinfo
from itertools import takewhile, zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

from nearbayes.course import Assignment
from nearbayes.files.walk import Entry, listed
from nearbayes.locale import tr
from nearbayes.text import UserError
from nearbayes.uploads.archive import may_be_work, read_class
from nearbayes.uploads.folders import (
    Upload,
    file_owner,
    find_uploads,
    is_one_submission,
    student_ids,
)
from nearbayes.uploads.lms_names import (
    PARSERS,
    Delivery,
    Parser,
    Sender,
    blackboard,
    canvas,
    canvas_file,
    canvas_group,
)

IsGroup = Callable[[str], object]
"""Says whether a group is known by this name."""


def _no_group(name: str) -> bool:
    return False


@contextmanager
def opened_uploads(path: Path, assignment: Assignment) -> Iterator[list[Upload]]:
    """List each student's last attempt in `path`. What had to be unpacked lasts until the exit."""
    if not (path.is_dir() or (path.is_file() and path.suffix.lower() == ".zip")):
        yield find_uploads(path, assignment)
        return
    with _opened(path, assignment, None, _no_group) as deliveries, TemporaryDirectory() as scratch:
        if path.is_dir() and not any(delivery.sender.system for delivery in deliveries):
            yield find_uploads(path, assignment)  # a plain folder is read in place
            return
        last = {d.sender if d.sender.system else d.origin: d for d in deliveries if not d.stray}
        if not last:
            raise UserError(tr("{path} holds no submissions.").format(path=path))
        labels = Counter(delivery.sender.label for delivery in last.values())
        uploads = []
        read = read_class((delivery.entries for delivery in last.values()), assignment)
        for number, (delivery, contents) in enumerate(zip(last.values(), read, strict=True)):
            label, folder = delivery.sender.label, Path(scratch, str(number))
            contents.write(folder)
            loose = folder / delivery.origin if (delivery.origin,) in contents.files else None
            student = label if labels[label] == 1 else delivery.origin
            uploads.append(Upload(student, loose or folder, contents.notes))
        yield sorted(uploads, key=lambda upload: upload.student)


@contextmanager
def opened_deliveries(
    path: Path, assignment: Assignment, zone: tzinfo | None = None, is_group: IsGroup = _no_group
) -> Iterator[list[Delivery]]:
    """List every attempt in `path`, by student and then oldest first.

    The times in a download are read in `zone`, or else in the local zone. In a plain folder or
    zip, `ann.py` and `ann/` are one attempt.
    """
    with _opened(path, assignment, zone, is_group) as deliveries:
        yield _merged(deliveries, by_origin=False)


@contextmanager
def _opened(
    path: Path, assignment: Assignment, zone: tzinfo | None, is_group: IsGroup
) -> Iterator[list[Delivery]]:
    whole, zipped = path.resolve(), path.is_file()
    named = whole.parent if zipped and file_owner(whole.name) == assignment.name else whole
    owner = named.name if named.is_dir() else file_owner(named.name)
    with listed(path) as entries:
        if zipped and not _lms_of(entries):
            entries = _unwrapped(entries, assignment)
        parse = _lms_of(entries)
        if not parse and (
            is_one_submission(entries, assignment) or _is_lone_file(entries, assignment)
        ):
            yield [Delivery(Sender(id=owner), tuple(entries), owner)]
            return
        pieces = [parse(entry, zone) if parse else None for entry in entries]
        named_by_lms = list(filter(None, pieces))
        others = _plain([entry for entry, piece in zip(entries, pieces, strict=True) if not piece])
        if parse:  # an index page or a sheet beside the work
            others = [replace(d, stray=d.stray or _is_document(d)) for d in others]
        if parse is blackboard:
            named_by_lms = _without_title(named_by_lms)
        if parse is canvas:
            named_by_lms = list(_with_groups(named_by_lms, is_group))
        yield _merged([*named_by_lms, *others], by_origin=True)


def _is_document(piece: Delivery) -> bool:
    return all(e.name == piece.origin and not may_be_work(e) for e in piece.entries)


def _is_lone_file(entries: list[Entry], assignment: Assignment) -> bool:
    """Whether there is only a `knn.zip` or `knn.pdf`, which is not from a student named `knn`."""
    tops = _owners(entries)
    loose = {entry.name for entry in entries}
    return len(tops) == 1 and tops.keys() <= loose and _names_assignment(tops, assignment)


def _unwrapped(entries: list[Entry], assignment: Assignment) -> list[Entry]:
    """Take off the one folder that holds everything in a zip, unless it is one student's."""
    tops = _owners(entries)
    inside = [entry.at(*entry.parts[1:]) for entry in entries if entry.parts[1:]]
    if len(tops) != 1 or not inside or is_one_submission(entries, assignment):
        return entries
    students = _owners(inside)
    is_class = len(students) > 1 and not is_one_submission(inside, assignment)
    return inside if is_class or _lms_of(inside) or _names_assignment(tops, assignment) else entries


def _owners(entries: list[Entry]) -> dict[str, str]:
    """Give the owner of each name at the top that could be a student's."""
    folders = {entry.parts[0] for entry in entries if entry.parts[1:]}
    return student_ids(folders, {entry.name for entry in entries} & {e.parts[0] for e in entries})


def _names_assignment(names: Iterable[str], assignment: Assignment) -> bool:
    return any(file_owner(name).casefold() == assignment.name.casefold() for name in names)


def _plain(entries: list[Entry]) -> list[Delivery]:
    tops, pieces = _owners(entries), []
    for entry in entries:
        top, *below = entry.parts
        if below:
            pieces.append(Delivery(Sender(id=top), (entry.at(*below),), top))
        elif top in tops:
            pieces.append(Delivery(Sender(id=file_owner(top)), (entry,), top))
        else:
            pieces.append(Delivery(Sender(id=top), (entry,), top, stray=entry.open is not None))
    return pieces


def _lms_of(entries: list[Entry]) -> Parser | None:
    """Find the LMS whose way of naming fits most of the work. One odd name proves nothing."""
    tops = {entry.parts[0]: entry for entry in entries}.values()
    for parse in PARSERS:
        pieces = {entry: parse(entry, None) for entry in tops}
        others = [e for e, piece in pieces.items() if not piece and (e.parts[1:] or may_be_work(e))]
        named = list(filter(None, pieces.values()))
        if len(named) > len(others) and _tells_students_apart(named):
            return parse
    return None


def _tells_students_apart(pieces: list[Delivery]) -> bool:
    """Whether the senders are real, unlike one Canvas user read from `cs_2027_1_knn.py` and on."""
    if pieces[0].sender.system not in ("Canvas", "学习通"):
        return True
    senders = {piece.sender for piece in pieces}
    if len({sender.id or sender.number for sender in senders}) < len(senders):
        return False
    return len({(piece.sender, canvas_file(piece)) for piece in pieces}) > len(pieces) / 2


def _merged(pieces: list[Delivery], by_origin: bool) -> list[Delivery]:
    attempts: dict[tuple[Sender, datetime | str | None], list[Delivery]] = defaultdict(list)
    # Of two Canvas files with one name, the later upload comes first and so keeps the name.
    for piece in sorted(pieces, key=lambda piece: piece.version, reverse=True):
        apart = by_origin and not piece.sender.system
        attempts[piece.sender, piece.origin if apart else piece.time].append(piece)
    merged = []
    for group in attempts.values():  # every file's own name comes before any second name
        in_turn = zip_longest(*(piece.entries for piece in group))
        merged.append(replace(group[0], entries=tuple(e for each in in_turn for e in each if e)))
    return sorted(merged, key=lambda d: (d.sender.label, d.time.timestamp() if d.time else 0))


def _without_title(pieces: list[Delivery]) -> list[Delivery]:
    """Split Blackboard's `<title>_<user>`. Either may hold underscores, but all share the title."""
    owners = {piece.sender.id for piece in pieces}
    columns = zip(*(owner.split("_")[:-1] for owner in owners), strict=False)
    shared = sum(1 for _ in takewhile(lambda words: len(set(words)) == 1, columns))

    def user(owner: str) -> Sender:
        longer = tuple(owner.split("_", words)[-1] for words in range(1, shared))
        return Sender("Blackboard", id=owner.split("_", shared)[-1], longer_ids=longer)

    return [replace(piece, sender=user(piece.sender.id)) for piece in pieces]


def _with_groups(pieces: list[Delivery], is_group: IsGroup) -> Iterator[Delivery]:
    """Tell Canvas's `group_1_77_900_a.py` from user 1's file number 77, called `900_a.py`.

    It is a group's if the group is known, or there is a `group_2`, or a second file number 77.
    """
    files = Counter((piece.sender, piece.version) for piece in pieces)
    namesakes = Counter(sender.name for sender in {piece.sender for piece in pieces})
    groups = [canvas_group(piece) for piece in pieces]
    people = {piece.sender.name for piece, group in zip(pieces, groups, strict=True) if not group}
    for piece, group in zip(pieces, groups, strict=True):
        name = piece.sender.name
        is_numbered = namesakes[name] > 1 and name != "anon" and name not in people
        is_shared = files[piece.sender, piece.version] > 1
        is_likely = is_group(piece.sender.label) or is_numbered or is_shared
        yield group if group and is_likely else piece
