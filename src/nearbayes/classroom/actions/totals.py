"""Changes what the course total is made of: the categories, and who is excused from what."""

from collections.abc import Iterator

from msgspec.structs import replace

from nearbayes.classroom.actions import action
from nearbayes.classroom.actions.rules import require_weight
from nearbayes.classroom.changes import log_change
from nearbayes.classroom.export.lms_sheet import excused_in
from nearbayes.classroom.gradebook import Gradebook
from nearbayes.classroom.lines import COLON, result_line
from nearbayes.locale import tr
from nearbayes.store.records import Category
from nearbayes.text import COMMA, Text, UserError

MAX_DROP = 1000

CATEGORY = tr("weight {weight:g}, lowest left out: {drop}. It holds: {names}.")
OUTSIDE = tr("In no category, so each counts beside them by its own weight: {names}.")


def set_category(
    book: Gradebook,
    name: str,
    by: str,
    weight: float | None = None,
    drop: float | None = None,
    remove: bool = False,
) -> list[Text]:
    """Add, change or remove a category. What is left out keeps its value."""
    name = name.strip()
    with book.database.transaction():
        old = book.database.record(Category, "categories", name=name)
        if name in ("", "none") or not name.isprintable():  # `--category none` removes one
            raise UserError(tr("Give the category a name."))
        if not old and (remove or weight is None):
            message = tr("There is no category {name!r}. To add it, give it a weight.")
            raise UserError(message.format(name=name))
        new = old or Category(name, 0)
        if weight is not None:
            require_weight(weight)
            new = replace(new, weight=weight)
        if drop is not None:
            if drop not in range(MAX_DROP):
                raise UserError(tr("How many scores are left out is a whole number from 0 up."))
            new = replace(new, drop=int(drop))
        after = None if remove else new
        log_change(book, by, "", "", f"{name} weight", old and old.weight, after and after.weight)
        log_change(book, by, "", "", f"{name} drop", old.drop if old else 0, new.drop)
        if after:
            book.database.put("categories", name=name, value=after)
        else:
            book.database.remove("categories", name=name)
    return [tr("Saved."), *category_lines(book)]


def category_lines(book: Gradebook) -> Iterator[Text]:
    """Describe each category, and name the work that counts in none of them."""
    policies = {name: each.policy for name, each in book.releases().items() if each.policy.weight}
    for category in (categories := book.categories()):
        names = [name for name in policies if policies[name].category == category.name]
        values = {"weight": category.weight, "drop": category.drop}
        yield COLON.join([category.name, CATEGORY.format(names=COMMA.join(names or "–"), **values)])
        policies = {name: policy for name, policy in policies.items() if name not in names}
    if not categories:
        yield tr("There are no categories, so each assignment counts by its own weight.")
    elif policies:
        yield OUTSIDE.format(names=COMMA.join(f"{n} ({p.weight:g})" for n, p in policies.items()))


def excuse(book: Gradebook, name: str, student: str, by: str, undo: bool = False) -> list[Text]:
    """Leave an assignment out of a student's total, or count it again."""
    with action(book, by, name, [student]) as moves:
        log_change(book, by, name, student, "excused", book.result(name, student).excused, not undo)
        change = book.database.remove if undo else book.database.put
        change("excuses", assignment=name, learner=student)
    return [result_line(book, name, student), *moves]


def import_excuses(
    book: Gradebook, filename: str, data: bytes, by: str, name: str = "", column: str | None = None
) -> list[Text]:
    """Excuse the work that an LMS's sheet marks so, in one assignment or in all. None is undone."""
    if column and not name:
        raise UserError(tr("Name the one assignment whose scores go into this column."))
    notes: list[Text] = []
    found = excused_in(
        book, [name] if name else list(book.releases()), filename, data, column, notes
    )
    with book.database.transaction():
        lines = [line for key in sorted(found) for line in excuse(book, *key, by)]
    return [tr("Excused in the sheet: {count}.").format(count=len(found)), *lines, *notes]
