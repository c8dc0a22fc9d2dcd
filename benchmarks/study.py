"""Times a learner's and an author's commands, at the usual size and at ten times it.

    python benchmarks/study.py [WORD...]

Each figure is the processor time of one new process and its children. The larger course has each
question, card, goal and lesson ten times. Answers and texts are synthetic. A WORD picks rows.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml
from quiz_start import NEARBAYES, fill
from timing import use_our_environment

from nearbayes.authoring.scaffold import new_assignment
from nearbayes.course import Course

ANSWERS, TEXTS, ASSIGNMENTS = 1000, 2000, 2
VERIFY_STUDY = """
from pathlib import Path
from nearbayes.course import Course
from nearbayes.study.lessons import verify as lessons
from nearbayes.study.quiz import verify as banks
assert not banks.problems(Course(Path("course"))) + lessons.problems(Course(Path("course")))
"""
STUDY, AUTHOR = [*NEARBAYES, "--course", "course"], [*NEARBAYES, "--course", "authored", "course"]
CASES = {
    "quiz, the list": [*STUDY, "quiz"],
    "quiz, a whole bank": [*STUDY, "quiz", "distances"],
    "review, 30 items": [*STUDY, "review"],
    "progress": [*STUDY, "progress"],
    "progress --json": [*STUDY, "progress", "--json"],
    "lesson, the list": [*STUDY, "lesson"],
    "lesson smoothing": [*STUDY, "lesson", "smoothing"],
    "lab newsgroups DATA": [*NEARBAYES, "lab", "newsgroups", "texts.csv"],
    "course export, quizzes": [*STUDY, "course", "export", "--format=gift", "--format=qti"],
    "course verify, banks and lessons": [sys.executable, "-c", VERIFY_STUDY],
    "course build": [*AUTHOR, "build"],
    "course verify, assignments": [*AUTHOR, "verify"],
}


def write_course(root, times):
    for name in ("assignments", "solutions", "graders", "quizzes", "lessons"):
        shutil.copytree(Course().root / name, root / name)
    for path in root.glob("quizzes/*.yaml"):
        bank = yaml.load(path.read_text("utf-8"), yaml.CBaseLoader)
        for kind in bank.keys() & {"questions", "cards"}:
            copies = (i | {"id": f"{i['id']}-{n}"} for n in range(1, times) for i in bank[kind])
            bank[kind] = [*bank[kind], *copies]
        bank["goals"] *= times
        text = yaml.dump(bank, Dumper=WithoutAliases, allow_unicode=True, sort_keys=False)
        path.write_text(text, "utf-8")
    for path in root.glob("lessons/*.md"):
        path.write_text(path.read_text("utf-8") * times, "utf-8")


class WithoutAliases(yaml.CSafeDumper):
    def ignore_aliases(self, data):
        return True


def write_texts(path, count):
    chance = random.Random(0)
    topics = (chance.randrange(10) for _ in range(count))
    rows = (
        " ".join(f"w{chance.randrange(5000) + 99 * t}" for _ in range(80)) + f",t{t}"
        for t in topics
    )
    path.write_text("\n".join(["text,target", *rows]))


def prepare(folder, times):
    write_course(folder / "course", times)
    write_texts(folder / "texts.csv", TEXTS * times)
    fill(folder, ANSWERS * times, Course(folder / "course"))
    for number in range(ASSIGNMENTS * times):
        new_assignment(folder / "authored", f"a{number}")
    for built in (*folder.glob("authored/assignments/*.py"), *folder.glob("authored/**/*.json")):
        built.unlink()


def seconds(name, folder, times):
    """Run a case. Each question takes one of the replies, and is asked again after the other."""
    replies = b"1\na\n" * (30 if name.startswith("review") else 15 * times)
    environment = os.environ | {"NEARBAYES_HOME": str(folder)}
    before = sum(os.times()[2:4])
    subprocess.run(
        CASES[name], input=replies, cwd=folder, env=environment, capture_output=True, check=True
    )
    return sum(os.times()[2:4]) - before


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("words", nargs="*", metavar="WORD")
    words = parser.parse_args().words or [""]
    use_our_environment()
    with tempfile.TemporaryDirectory() as scratch:
        folders = {times: Path(scratch, str(times)) for times in (1, 10)}
        for times, folder in folders.items():
            prepare(folder, times)
        for name in (name for name in CASES if any(word in name for word in words)):
            usual, tenfold = (seconds(name, folder, times) for times, folder in folders.items())
            print(f"{name:34}{usual:6.2f} s {tenfold:6.2f} s", flush=True)


if __name__ == "__main__":
    main()
