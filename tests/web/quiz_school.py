"""A synthetic class with a graded quiz, and browser tabs that take it."""

import json
import re
import shutil
from datetime import UTC, datetime, timedelta

from classroom.kit import Instructor
from web.in_process import ClassSite, Client
from web.served import make_class, soup, words

from nearbayes.course import Course

QUIZ, NAME = "/graded/distances", "quiz-distances"
BANK = """
id: distances
title: Sums
questions:
  - id: add
    type: number
    draw: {a: 'randint(100, 999)', b: 'randint(1, 3)'}
    prompt: What is <<a>> + <<b>>?
    answer: a + b
    mistakes: [{answer: a + 2, why: SECRET why}]
    explanation: SECRET sum
  - id: pick
    type: single
    prompt: Which is a bird?
    choices:
      - {text: owl, correct: true, why: SECRET owl}
      - {text: cat}
      - {text: dog}
      - {text: eel}
  - id: several
    type: multiple
    prompt: Which are even?
    choices: [{text: two, correct: true}, {text: four, correct: true}, {text: five}]
  - {id: words, type: explain, prompt: Why add?, explanation: SECRET model}
cards: [{id: card, front: A bird?, back: SECRET card}]
goals: [{text: Add, questions: [add]}]
"""


def hours(count):
    return (datetime.now(UTC) + timedelta(hours=count)).isoformat()


def make_template(root):
    """The bank has the id of the class's one assignment."""
    for part in ("assignments", "graders", "solutions"):
        shutil.copytree(Course().root / part, root / "course" / part)
    (root / "course/quizzes").mkdir()
    folder = make_class(root / "c", {}, {"distances": None}, root / "course")
    (root / "roster.csv").write_text("id,name,section\nann,Ann A,S1\nbob,Bob B,S2\n")
    run = Instructor(folder.root)
    run("roster", root / "roster.csv"), run("staff", "tia")
    return root


class School:
    """A class with the quiz released, whose site runs in this process."""

    def __init__(self, template, root):
        self.bank = template / "course/quizzes/bank.yaml"
        self.bank.write_text(BANK)
        self.bank.with_name("second.yaml").unlink(missing_ok=True)
        self.run = Instructor(shutil.copytree(template / "c", root))
        self.release("--closes", hours(1))
        self.restart()

    def restart(self):
        self.site = ClassSite(self.run.root)
        self.app = self.site.app

    def release(self, *options, **outcome):
        return self.run("release", "--quiz", "distances", *options, **outcome)

    def close(self):
        self.release("--closes", hours(0))

    def edit(self, old, new):
        text = self.bank.read_text()
        assert old in text
        self.bank.write_text(text.replace(old, new))

    def enter(self, user):
        return self.site.enter(user, Tab)

    def scores(self):
        students = json.loads(self.run("report", NAME, "--json"))["students"]
        return {s["student"]: s["score"] for s in students if s["status"] != "missing"}


class Tab(Client):
    def page(self, path=QUIZ):
        return super().page(path)

    def begin(self):
        return soup(self.send_form(f"{QUIZ}/begin"))

    def fill(self, page, submit=False, **replies):
        """Send the form as a browser does. Choices are given by their texts."""
        data = {"submit": ["true"]} if submit else {}
        for field in page.select("#paper input"):
            id = field["name"].partition("reply/")[2]
            if field["type"] in ("hidden", "text"):
                data[field["name"]] = [replies.get(id, field["value"])]
            elif (
                words(field.parent, "span") in replies[id]
                if id in replies
                else field.has_attr("checked")
            ):
                data.setdefault(field["name"], []).append(field["value"])
        return self.post(f"{QUIZ}/replies", data=data)

    def take(self, **replies):
        page = self.begin()
        return soup(self.fill(page, True, **right(page) | replies).raise_for_status())

    def marked(self):
        return self.page(self.page().select("#attempts a")[-1]["href"])


def right(page):
    a, b = re.search(r"What is (\d+) \+ (\d+)", page.text).groups()
    return {"add": str(int(a) + int(b)), "pick": "owl", "several": "two four"}
