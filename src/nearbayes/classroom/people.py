"""Students, and how an id, a name or an LMS's number is matched to one."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from nearbayes.submission.lms import Sender
from nearbayes.text import UserError


class Person(Struct, frozen=True, order=True):
    """The fields are named as in nbgrader's gradebook."""

    id: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_user_id: str = ""

    @property
    def name(self) -> str:
        if is_chinese(self.last_name + self.first_name):
            return self.last_name + self.first_name
        return f"{self.first_name} {self.last_name}".strip()

    @property
    def label(self) -> str:
        return f"{self.id} ({self.name})" if self.name else self.id


def is_chinese(name: str) -> bool:
    return all("\u3400" <= character <= "\u9fff" for character in name)


def split_name(name: str) -> tuple[str, str]:
    """(first, last) from `Ann Lee` or `Lee, Ann`. A name of one word is a last name."""
    if is_chinese(name.replace(" ", "")):
        return "", name.replace(" ", "")
    if "," in name:
        last, _, first = name.partition(",")
    else:
        first, _, last = name.rpartition(" ")
    return first.strip(), last.strip()


def loose_id(student: str) -> str:
    """Equal for ids that differ only by case or leading zeros."""
    return student.casefold().lstrip("0")


def _name_key(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name))).casefold()


def _name_keys(name: str) -> set[str]:
    """The name starting from each of its words, since systems differ on which comes first."""
    words = name.split()
    return {_name_key("".join(words[i:] + words[:i])) for i in range(len(words))}


class Unmatched(Exception):
    """Says why nobody, or more than one student, fits."""

    def __init__(self, reason: str, stranger: bool = False) -> None:
        super().__init__(reason)
        self.stranger = stranger


class Roster:
    def __init__(self, people: Iterable[Person]) -> None:
        self.people = {person.id: person for person in people}
        self._index: dict[tuple[str, str], list[Person]] = defaultdict(list)
        for person in self.people.values():
            keys = [("id", loose_id(person.id)), ("lms", person.lms_user_id)]
            keys += [("email", person.email.casefold())]
            keys += [("name", key) for key in _name_keys(f"{person.first_name} {person.last_name}")]
            for kind, key in keys:
                if key:
                    self._index[kind, key].append(person)

    def lookalikes(self, student: str) -> list[Person]:
        return [p for p in self._index.get(("id", loose_id(student)), []) if p.id != student]

    def named(self, name: str) -> list[Person]:
        return sorted({p for key in _name_keys(name) for p in self._index.get(("name", key), [])})

    def with_email(self, email: str) -> Person | None:
        found = self._index.get(("email", email.casefold()), [])
        return found[0] if len(found) == 1 else None

    def person(self, student: str) -> Person:
        """The student with exactly this id."""
        try:
            return self._with_id([student])
        except Unmatched as error:
            raise UserError(f"Student {student!r}: {error}.") from None

    def match(self, sender: Sender) -> Person:
        """The one student whom `sender` can be; raises `Unmatched` rather than guess."""
        if sender.id:
            return self._with_id([*sender.longer_ids, sender.id])
        named = self.named(sender.name)
        numbered = self._index.get(("lms", sender.number), [])
        if sender.system == "Canvas":
            # Its numbers last for the whole course. One may also be an id on a list without names.
            if not numbered and (same := self.people.get(sender.number)):
                numbered = [same] if same in named or not same.name else []
            found = numbered or [person for person in named if not person.lms_user_id]
        else:
            # Moodle's belong to one assignment, so a name that disagrees is not overruled.
            found = [person for person in numbered if person in named] or numbered + named
        if len(found) > 1:
            raise Unmatched("could be " + " or ".join(person.label for person in found))
        if not found:
            raise Unmatched("no student on the roster has this name or LMS number", stranger=True)
        return found[0]

    def _with_id(self, readings: list[str]) -> Person:
        for student in readings:
            if student in self.people:
                return self.people[student]
        if alike := self.lookalikes(readings[-1]):
            names = " and ".join(person.label for person in alike)
            raise Unmatched(
                f"not on the roster, but differs from {names} only by case or leading zeros"
            )
        raise Unmatched("not on the roster", stranger=True)
