"""Writes the banks as files for an LMS. A parameterised question is drawn a few times."""

from collections.abc import Iterable
from pathlib import Path

from nearbayes.course import Course
from nearbayes.locale import tr
from nearbayes.study.quiz.bank import Bank, Question
from nearbayes.study.quiz.draw import Asked
from nearbayes.study.quiz.gift import gift
from nearbayes.study.quiz.library import Library
from nearbayes.study.quiz.qti import qti
from nearbayes.text import Language, Text, UserError

VARIANTS = 5
FORMATS = {"gift": (".gift.txt", gift), "qti": (".qti.zip", qti)}


def export_quizzes(
    course: Course, folder: Path, language: Language, formats: Iterable[str] = ("gift", "qti")
) -> list[Path]:
    """Write one file per bank and format. Nothing is written unless every bank can be drawn."""
    library = Library(course)
    writers = [FORMATS[name] for name in formats]
    files = {}
    for bank in (bank for bank in library.banks.values() if bank.questions):
        questions = [_variants(library, bank, question) for question in bank.questions]
        for suffix, write in writers:
            files[folder / f"{bank.id}{suffix}"] = write(bank.title, questions, language)
    try:
        for path, data in files.items():
            folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
    except OSError as error:
        message = tr("Cannot write {path}: {reason}.")
        raise UserError(message.format(path=error.filename, reason=error.strerror)) from None
    return list(files)


def _variants(library: Library, bank: Bank, question: Question) -> list[Asked]:
    """Return draws that differ from each other, and are the same on every export."""
    found: dict[Text, Asked] = {}
    for seed in range(10 * VARIANTS if question.draw else 1):
        asked = library.ask(bank, question, seed, shuffle=False)
        found.setdefault(asked.prompt, asked)
        if len(found) == VARIANTS:
            break
    return list(found.values())
