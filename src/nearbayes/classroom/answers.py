"""A class's written questions, and the answers to them from the site and from notebooks."""

from datetime import datetime
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec.structs import replace

from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.moves import logging_moves
from nearbayes.classroom.sources import digest_of, paths_under
from nearbayes.course.notebooks.config import config_files
from nearbayes.course.notebooks.source import Source
from nearbayes.locale import tr
from nearbayes.store import attempts
from nearbayes.store.records import Answer, now
from nearbayes.submission.notebooks import answers as notebooks
from nearbayes.submission.notebooks.answers import Written, WrittenQuestion, picture_type
from nearbayes.text import Language, UserError

MAX_CHARACTERS = 20_000
MAX_PICTURES = 8
MAX_PICTURE_BYTES = 16 * 2**20

TOO_LONG = tr("An answer may have {count} characters, and this one has {length}.")
TOO_MANY = tr("An answer may have {count} pictures, of {size} MB together.")


def questions(book: Gradebook, name: str, language: Language) -> dict[str, WrittenQuestion]:
    """Return the released questions that staff mark by hand, by task."""
    release = book.release(name)
    if not release.manual:
        return {}
    found = notebooks.questions(source) if (source := released_source(book, name)) else {}
    for task in book.folder.course.assignment(name).written:
        found[task.name] = WrittenQuestion(task.prompt[language], "", is_text=True)
    return {
        task: found.get(task, WrittenQuestion())
        for task in release.points
        if task in release.manual
    }


def read_answer(book: Gradebook, name: str, answer: Answer | None) -> Written:
    database = book.database
    if not answer:
        return Written()
    if not answer.attempt:
        text, pictures = msgspec.json.decode(_blob(book, answer.digest))
        return Written(text, tuple(_blob(book, digest) for digest in pictures))
    (attempt,) = attempts.select(database, id=answer.attempt)
    source, report = released_source(book, name), attempts.report(database, attempt)
    if not (source and report):
        return Written()
    found = notebooks.read_answers(source, attempts.files(database, attempt), report)
    return found.get(answer.task, Written())


def saved_answers(book: Gradebook, name: str, student: str, task: str) -> list[Answer]:
    """Return every version that the student saved on the site, the newest first."""
    saved = book.database.records(Answer, "written", assignment=name, learner=student)
    return sorted((each for each in saved if each.task == task), key=lambda a: a.at or now())[::-1]


def save_answer(
    book: Gradebook, name: str, student: str, task: str, written: Written, at: datetime
) -> None:
    """Add a version of the student's answer. It uses no attempt, and overwrites nothing."""
    written = replace(written, text=written.text.replace("\r\n", "\n").strip())
    if not (written.text or written.pictures):
        raise UserError(tr("Write an answer, or add a picture."))
    if len(written.text) > MAX_CHARACTERS:
        raise UserError(TOO_LONG.format(count=MAX_CHARACTERS, length=len(written.text)))
    if len(written.pictures) > MAX_PICTURES or sum(map(len, written.pictures)) > MAX_PICTURE_BYTES:
        raise UserError(TOO_MANY.format(count=MAX_PICTURES, size=MAX_PICTURE_BYTES >> 20))
    if not all(map(picture_type, written.pictures)):
        raise UserError(tr("A picture must be a PNG, JPEG or GIF file."))
    blobs = {sha256(picture).hexdigest(): picture for picture in written.pictures}
    blobs[written.digest] = msgspec.json.encode((written.text, list(blobs)))
    with logging_moves(book, student, name, [student]):
        for digest, data in blobs.items():
            book.database.run("INSERT OR IGNORE INTO blobs VALUES (?, ?)", digest, data)
        answer = Answer(student, task, written.digest, at)
        book.database.add("written", assignment=name, learner=student, value=answer)


def _blob(book: Gradebook, digest: str) -> bytes:
    return bytes(book.database.run("SELECT data FROM blobs WHERE digest = ?", digest)[0][0])


def released_source(book: Gradebook, name: str) -> Source | None:
    folder = book.folder.source(name)
    files = [*config_files(book.folder.root), *paths_under(folder)]
    version = digest_of(files) + book.release(name).source + repr(book.release(name).points)
    return _read_source(folder, version) if any(folder.glob("[!.]*.ipynb")) else None


@lru_cache(8)
def _read_source(folder: Path, version: str) -> Source:
    return Source(folder, as_released=True)
