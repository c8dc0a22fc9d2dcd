"""Decides whose each attempt in a download is."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from nearbayes.classroom.folder import is_student_id
from nearbayes.classroom.people import Person, Roster, Unmatched, split_name
from nearbayes.locale import tr
from nearbayes.text import Text
from nearbayes.uploads.lms_names import Delivery, Sender, xuexitong_sender


@dataclass
class Matches:
    """Attempts with their students, and why each other name in the download has none."""

    found: list[tuple[Person, Delivery]] = field(default_factory=list)
    unmatched: dict[str, Text] = field(default_factory=dict)


def match_deliveries(deliveries: Iterable[Delivery], roster: Roster, enrol: bool) -> Matches:
    """Match attempts to students. A group's attempt is found once for each member.

    With `enrol`, a sender who resembles nobody on the roster becomes a new `Person`.
    """
    matches = Matches()
    claims: dict[str, list[tuple[Person, Delivery]]] = defaultdict(list)
    for delivery in (replace(d, sender=_by_roster(d.sender, roster)) for d in deliveries):
        try:
            for person in _owners(delivery, roster, enrol):
                claims[person.id].append((person, delivery))
        except Unmatched as reason:
            matches.unmatched[delivery.origin] = reason.text
    for student, claimed in claims.items():
        if len({delivery.sender for _, delivery in claimed}) == 1:
            matches.found += claimed
        else:
            why = tr("more than one sender matches {student}").format(student=student)
            matches.unmatched |= {delivery.origin: why for _, delivery in claimed}
    return matches


def _by_roster(sender: Sender, roster: Roster) -> Sender:
    """Take a folder `ID-NAME` for an unzipped 学习通 download, if the roster has that student.

    The name alone cannot tell: `2027-spring` has the same form, and so may a whole id.
    """
    if sender.system or sender.id in roster.people or roster.with_login(sender.id):
        return sender
    if (read := xuexitong_sender(sender.id)) and (person := roster.people.get(read.id)):
        return read if not person.name or person in roster.named(read.name) else sender
    return sender


def _owners(delivery: Delivery, roster: Roster, enrol: bool) -> list[Person]:
    sender = delivery.sender
    if delivery.stray:
        raise Unmatched(tr("not a .py file, a notebook or a zip"))
    if (members := roster.members(sender.name)) and not roster.named(sender.name):
        return members
    try:
        return [roster.match(sender)]
    except Unmatched as reason:
        if not (enrol and reason.stranger):
            raise
    if not is_student_id(sender.label):
        raise Unmatched(tr("nbgrader cannot use this name as a student id"))
    return [Person(sender.label, *split_name(sender.name), lms_user_id=sender.number)]
