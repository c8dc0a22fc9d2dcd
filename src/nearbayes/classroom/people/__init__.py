"""Describes students, and matches an id, a login, a name or an LMS's number to one of them."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from nearbayes.locale import tr
from nearbayes.text import COMMA, Text, UserError
from nearbayes.uploads.lms_names import Sender


class Person(Struct, frozen=True, order=True):
    """One student. The first five fields are named as in nbgrader's gradebook.

    `lms_user_id` is the number in an LMS's download, and `login` is the user name there.
    """

    id: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_user_id: str = ""
    login: str = ""
    section: str = ""
    group: str = ""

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
    """Split `Ann Lee` or `Lee, Ann` into (first, last). A name of one word is a last name."""
    if is_chinese(name.replace(" ", "")):
        return "", name.replace(" ", "")
    if "," in name:
        last, _, first = name.partition(",")
    else:
        first, _, last = name.rpartition(" ")
    return first.strip(), last.strip()


def loose_id(student: str) -> str:
    """Return a key that is equal for ids that differ only by case or leading zeros."""
    return student.casefold().lstrip("0")


def _name_key(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name))).casefold()


def _name_keys(name: str) -> set[str]:
    """Return a key for each rotation of the name's words, since systems differ on their order."""
    words = name.split()
    return {_name_key("".join(words[i:] + words[:i])) for i in range(len(words))}


class Unmatched(Exception):
    """Nobody, or more than one student, fits. A `stranger` resembles nobody on the roster."""

    def __init__(self, text: Text, stranger: bool = False) -> None:
        super().__init__(text.en)
        self.text, self.stranger = text, stranger


class Roster:
    """A class's students by id, with ways to find one. It raises `Unmatched` rather than guess."""

    def __init__(self, people: Iterable[Person]) -> None:
        self.people = {person.id: person for person in people}
        self._index: dict[tuple[str, str], list[Person]] = defaultdict(list)
        for person in self.people.values():
            keys = {("id", loose_id(person.id)), ("lms", person.lms_user_id)}
            keys |= {("email", person.email.casefold()), ("login", person.login.casefold())}
            keys |= {("name", key) for key in _name_keys(f"{person.first_name} {person.last_name}")}
            keys |= {("group", _name_key(g)) for g in (person.group, *person.group.split(","))}
            for kind, key in keys:
                if key:
                    self._index[kind, key].append(person)

    def lookalikes(self, student: str) -> list[Person]:
        return [p for p in self._index.get(("id", loose_id(student)), []) if p.id != student]

    def named(self, name: str) -> list[Person]:
        return sorted({p for key in _name_keys(name) for p in self._index.get(("name", key), [])})

    def members(self, group: str) -> list[Person]:
        return self._index.get(("group", _name_key(group)), [])

    def with_email(self, email: str) -> Person | None:
        return self._only("email", email.casefold())

    def with_login(self, login: str) -> Person | None:
        return self._only("login", login.casefold())

    def person(self, student: str) -> Person:
        """Return the student with exactly this id, or raise a `UserError`."""
        if student not in self.people:
            message = tr("Student {student!r}: {why}.")
            raise UserError(message.format(student=student, why=self._absent(student).text))
        return self.people[student]

    def match(self, sender: Sender) -> Person:
        """Return the one student whom `sender` can be."""
        if sender.id:
            return self._with_id(sender)
        named = self.named(sender.name)
        numbered = self._index.get(("lms", sender.number), [])
        if sender.system == "Canvas":
            # Its numbers last for the whole course. One may also be an id on a list without names.
            if not numbered and (same := self.people.get(sender.number)):
                numbered = [same] if same in named or not same.name else []
            found = numbered or [person for person in named if not person.lms_user_id]
        elif sender.anonymous:
            found = numbered
        else:
            # Moodle's number belongs to one assignment, or to a group, so it needs the name too.
            named = named or self._with_login_and_name(sender.name)
            found = [p for p in numbered if p in named] or (numbered + named if named else [])
        if len(found) > 1:
            raise Unmatched(tr("could be {names}").format(names=_labels(found, tr(" or "))))
        if not found:
            why = tr("no student or group on the roster has this name or LMS number")
            raise Unmatched(why, stranger=True)
        return found[0]

    def _only(self, kind: str, key: str) -> Person | None:
        found = self._index.get((kind, key), [])
        return found[0] if len(found) == 1 else None

    def _with_login_and_name(self, words: str) -> list[Person]:
        """Find the student for a login or id followed by a name, as some sites write them."""
        login, _, name = words.partition(" ")
        person = self.with_login(login) or self.people.get(login)
        return [person] if person and (person in self.named(name) or not person.name) else []

    def _with_id(self, sender: Sender) -> Person:
        for reading in (*sender.longer_ids, sender.id):
            by_id, by_login = self.people.get(reading), self.with_login(reading)
            first = by_login if sender.system == "Blackboard" else by_id
            if person := first or by_id or by_login:
                return person
        raise self._absent(sender.id)

    def _absent(self, student: str) -> Unmatched:
        if alike := self.lookalikes(student):
            why = tr("not on the roster, but differs from {names} only by case or leading zeros")
            return Unmatched(why.format(names=_labels(alike, COMMA)))
        return Unmatched(tr("not on the roster"), stranger=True)


def _labels(people: Iterable[Person], between: Text) -> Text:
    return between.join(person.label for person in people)
