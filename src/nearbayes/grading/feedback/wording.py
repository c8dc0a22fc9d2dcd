"""What the engine says about any task, whatever the course."""

from nearbayes.course import Assignment
from nearbayes.locale import tr
from nearbayes.sandbox.protocol import SCRATCH_BYTES, SCRATCH_ENTRIES, THREADS, Limit
from nearbayes.text import Text

COMMON_MISTAKES = {
    "not-implemented": tr(
        "This function is not written yet. Replace its placeholder with your code."
    ),
    "returns-none": tr(
        "Your function returns None. Printing a result is not enough: hand it back with return."
    ),
    "mutates-input": tr(
        "Your function changes an argument in place, so the caller's data is no longer what it "
        "was. Work on a copy, or build a new value."
    ),
    "missing-validation": tr(
        "This input is not valid, and the docstring names the error to raise for it. "
        "Test for it before you compute anything."
    ),
    "forbidden-library": tr(
        "This task is to be written from scratch, and it uses {library}, so it earns nothing. "
        "Comparing with that library outside your functions is fine."
    ),
    "rounds-result": tr(
        "You round the result. Return it at full precision, and round only when you print."
    ),
    "keeps-state": tr(
        "This call is right when it comes first, but not after other calls. Something survives "
        "between calls: look for a global variable, a cache, or a list as a default argument."
    ),
}

HIDDEN_FAILS = tr("The tests that you can see pass, but a hidden test does not.")

_LIMITS: dict[Limit, Text] = {
    "time": tr(
        "ran out of time. Look for a loop that never ends, or work that is repeated needlessly"
    ),
    "waiting": tr("sleeps or waits for too long, and ran out of time"),
    "memory": tr("ran out of memory (the limit is {memory} MB)"),
    "disk": tr("wrote more than {disk} MB or {files} files"),
    "threads": tr("started more than {threads} threads"),
    "exit": tr("made Python exit"),
    "crash": tr("crashed the Python interpreter"),
    "size": tr("returned something far too large, or too deeply nested, to be the answer"),
}


def limit_phrase(limit: Limit, assignment: Assignment) -> Text:
    """What the code did, to follow a subject."""
    return _LIMITS[limit].format(
        memory=assignment.megabytes,
        disk=SCRATCH_BYTES // 2**20,
        files=SCRATCH_ENTRIES,
        threads=THREADS,
    )
