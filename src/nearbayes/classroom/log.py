"""Puts a line of the audit trail into words."""

from contextlib import suppress
from datetime import datetime, tzinfo
from typing import Any

from nearbayes.classroom.lines import COLON
from nearbayes.locale import tr
from nearbayes.store.records import Change
from nearbayes.text import COMMA, Text

LABELS = {
    "opens": tr("Opens"),
    "due": tr("Due"),
    "closes": tr("Closes"),
    "counts": tr("Which attempt counts"),
    "attempts": tr("Attempts allowed"),
    "feedback": tr("Feedback before it closes"),
    "weight": tr("Weight"),
    "late_percent": tr("Late penalty"),
    "sections": tr("Sections' own dates"),
    "returned": tr("Feedback returned"),
    "points": tr("Points of the tasks"),
    "visible": tr("Released"),
    "dropped": tr("Dropped"),
    "assistant": tr("Assistant"),
    "extension": tr("Extension"),
    "handed in": tr("Hand-in time"),
    "score": tr("Score that counts"),
    "chosen": tr("Chosen attempt"),
    "section": tr("Section"),
    "link": tr("Link made"),
    "practice": tr("Open for practice"),
    "minutes": tr("Minutes from Begin"),
    "more minutes": tr("More minutes"),
    "accepted": tr("Answers accepted or struck out"),
    "category": tr("Category"),
    "excused": tr("Excused"),
}
MARK_LABELS = {
    "score": tr("Score"),
    "comment": tr("Comment"),
    "extra": tr("Bonus"),
    "items": tr("Rubric items"),
    "rubric": tr("Rubric"),
    "reply": tr("Reply to a regrade request"),
    "weight": tr("Weight"),
    "drop": tr("Lowest scores left out"),
    "confirmed": tr("Mark confirmed for new work"),
}
CHOICES = {
    "best": tr("The best"),
    "last": tr("The last"),
    "full": tr("Scores and feedback"),
    "score": tr("Scores only"),
    "none": tr("Neither scores nor feedback"),
}


def describe(change: Change, zone: tzinfo) -> tuple[Text | str, Text | str, Text | str]:
    """Return what was changed, its old value and its new one, with times in this zone."""
    task, _, field = change.what.rpartition(" ")
    if task and field in MARK_LABELS:
        what: Text | str = COLON.join([task, MARK_LABELS[field]])
    else:
        what = LABELS.get(change.what, change.what)
    old, new = (_value(change.what, value, zone) for value in (change.old, change.new))
    return what, old, new


def _value(what: str, value: Any, zone: tzinfo) -> Text | str:
    match value:
        case bool():
            return tr("Yes") if value else tr("No")
        case int() | float() if what == "extension":
            return tr("{days:g} days").format(days=value) if value else "–"
        case int() | float():
            return f"{value:g}"
        case list() if value:
            return COMMA.join(map(str, value))
        case dict() if value:
            label = LABELS if what == "dates" else {}
            inner = {"sections": "dates", "dates": "due"}.get(what, "")
            parts = ((label.get(k) or str(k), _value(inner, v, zone)) for k, v in value.items())
            return COMMA.join(map(COLON.join, parts))
        case str() if what in ("counts", "feedback"):
            return CHOICES[value]
        case str() if what in LABELS and what not in ("section", "category"):
            with suppress(ValueError):
                return f"{datetime.fromisoformat(value).astimezone(zone):%Y-%m-%d %H:%M}"
    return str(value or "–")
