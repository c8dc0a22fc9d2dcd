"""Time `nearbayes class grade` on synthetic classes of 200 and 2,000 students.

    python benchmarks/class_grade.py [--students N ...] [--stock N]

Every student hands in a different notebook, and every third has a mistake. The time is that of the
whole command: start-up, grading, the gradebook and feedback pages. `--stock N` also times
`nbgrader autograde` with a kernel, and its `generate_feedback`, on N of the same notebooks.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

ASSIGNMENT = "distances"
MISTAKES = ("return x", "raise NotImplementedError", "return 1 / 0")
ENVIRONMENT = {name: value for name, value in os.environ.items() if "DONTWRITEBYTE" not in name}
ENVIRONMENT["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])


def seconds(folder: Path, *command: str) -> float:
    start = time.perf_counter()
    run = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    if run.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{run.stderr}")
    return time.perf_counter() - start


def hand_in(folder: Path, students: int) -> None:
    source = (folder / "source" / ASSIGNMENT / f"{ASSIGNMENT}.ipynb").read_text(encoding="utf-8")
    for number in range(students):
        notebook = json.loads(source)
        answers = [
            c for c in notebook["cells"] if c["metadata"].get("nbgrader", {}).get("solution")
        ]
        for cell in answers:
            cell["source"] = re.sub(r"### \w+ SOLUTION", f"# student {number}", cell["source"])
        if number % 3 == 0:
            cell, mistake = answers[number % len(answers)], MISTAKES[number // 3 % len(MISTAKES)]
            cell["source"] = cell["source"].replace(f"# student {number}", mistake, 1)
        work = folder / "submitted" / f"s{number:05}" / ASSIGNMENT
        work.mkdir(parents=True)
        (work / f"{ASSIGNMENT}.ipynb").write_text(json.dumps(notebook))


def time_ours(template: Path, students: int) -> dict[str, float]:
    folder = shutil.copytree(template, template.with_name(f"ours-{students}"))
    hand_in(folder, students)
    grade = "nearbayes", "class", "grade", ASSIGNMENT
    times = {
        "grade": seconds(folder, *grade),
        "grade again": seconds(folder, *grade),
        "report": seconds(folder, "nearbayes", "class", "report", ASSIGNMENT),
    }
    if len(list(folder.glob("feedback/*/*/*.html"))) != students:
        sys.exit("Not every student has feedback.")
    return times


def time_stock(template: Path, students: int) -> dict[str, float]:
    """Without our configuration, a kernel runs each notebook's visible checks, and no others."""
    folder = shutil.copytree(template, template.with_name("stock"))
    (folder / "nbgrader_config.py").write_text("")
    hand_in(folder, students)
    steps = "autograde", "generate_feedback"
    return {step: seconds(folder, "nbgrader", step, ASSIGNMENT) for step in steps}


def show(label: str, times: dict[str, float]) -> None:
    print(
        f"{label}:", ", ".join(f"{step} {taken:.1f} s" for step, taken in times.items()), flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--students", type=int, nargs="+", default=[200, 2000], metavar="N")
    parser.add_argument("--stock", type=int, default=0, metavar="N")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        template = Path(scratch, "template")
        seconds(Path(scratch), "nearbayes", "--lang", "en", "class", "init", template.name)
        seconds(template, "nearbayes", "class", "release", ASSIGNMENT)
        ours = {}
        for students in sorted({*options.students, options.stock} - {0}):
            ours[students] = time_ours(template, students)
            show(f"nearbayes, {students} students", ours[students])
        few, many = min(options.students), max(options.students)
        if few < many:
            print(
                f"{many} take {ours[many]['grade'] / ours[few]['grade']:.1f} times as long as {few}"
            )
        if options.stock:
            stock = time_stock(template, options.stock)
            show(f"nbgrader, {options.stock} students", stock)
            ratio = stock["autograde"] / ours[options.stock]["grade"]
            print(f"class grade is {ratio:.1f} times as fast as nbgrader autograde")


if __name__ == "__main__":
    main()
