"""Collects from nbgrader's exchange. Every submission there becomes an attempt."""

from contextlib import suppress
from pathlib import Path

from nearbayes.adapters.nbgrader.config import exchange_folder, load_config
from nearbayes.adapters.nbgrader.mirror.submitted import read_work
from nearbayes.classroom import changes
from nearbayes.classroom.actions import action
from nearbayes.classroom.collect import Collection, parse_timestamp
from nearbayes.classroom.folder import is_student_id
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.intake import TIMESTAMP
from nearbayes.classroom.people import Person
from nearbayes.locale import tr
from nearbayes.text import Text, UserError

NO_EXCHANGE = tr(
    "This machine has no exchange that you can read. Name a zip or a folder to collect."
)
NOT_IN_EXCHANGE = tr(
    "{name} is not in the exchange. Release it first, or name a zip or a folder to collect."
)


def collect_exchange(
    book: Gradebook, name: str, by: str, only: str | None = None, inbound: Path | None = None
) -> list[Text]:
    """Collect everyone's work, or `only` one student's. Those not on the roster are added."""
    book.release(name)
    config = load_config(book.folder)
    inbound = inbound or exchange_folder(config, "inbound")
    try:
        if not inbound:
            raise FileNotFoundError
        if not inbound.exists() and not book.release(name).visible:
            raise UserError(NOT_IN_EXCHANGE.format(name=name))
        paths = sorted(inbound.iterdir())
    except OSError:
        raise UserError(NO_EXCHANGE) from None
    collection, had_roster = Collection(book, name), bool(book.people())
    with action(book, by, name) as moves:
        for path in paths:
            student, _, stamp = path.name.partition(f"+{name}+")
            if not stamp or only not in (None, student):
                continue
            at = None
            with suppress(ValueError, OverflowError):
                at = parse_timestamp(stamp.rsplit("+", 1)[0].encode())
            # Anyone can write to the inbound folder, and one bad name must not stop the class.
            if not (at and is_student_id(student) and path.is_dir()) or path.is_symlink():
                collection.unmatched[path.name] = tr("`nbgrader submit` did not make this")
            elif not (path / TIMESTAMP).exists():
                collection.unmatched[path.name] = tr(
                    "it has no timestamp; it may still be arriving"
                )
            else:
                if not book.user(student):
                    changes.enrol(book, [Person(student)], by)
                    if had_roster:
                        collection.warn(student, tr("collected, though not on the roster."))
                work = read_work(path, book.folder.course.assignment(name), at)
                collection.take(student, work.files, at, "exchange", **work.details)
                with suppress(KeyError):
                    if config.ExchangeCollect.get("check_owner", True) and path.owner() != student:
                        whose = tr("submitted by the account {owner}.")
                        collection.warn(student, whose.format(owner=path.owner()))
    return [*collection.lines(), *moves]
