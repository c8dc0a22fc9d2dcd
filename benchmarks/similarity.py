"""Plants disguised copies in classes made of real short programs, and counts those that rank high.

FOLDER has a subfolder per task, with `code/reference/*.py` and students' programs elsewhere under
`code/`, as in the Refactory data set. A student is one program for each task, drawn without
replacement. The first half of each folder's programs was used to design the ranking, and the
second half, which is the default, only to measure it. No program is run.
"""

import argparse
import ast
import json
import random
import subprocess
import tempfile
import time
import warnings
from pathlib import Path

from disguises import disguised

from nearbayes.classroom.similarity.ranking import similar_pairs
from nearbayes.course import Assignment, Task
from nearbayes.submission.reader import parse_submission
from nearbayes.text import Text

PLANTED, TOP = 10, 15
COPYDETECT = """
import itertools, json, pathlib, sys, copydetect
paths = sorted(pathlib.Path(sys.argv[1]).glob("*.py"))
prints = {p.stem: copydetect.CodeFingerprint(str(p), 25, 1) for p in paths}
scores = {}
for a, b in itertools.combinations(prints, 2):
    scores[a, b] = sum(copydetect.compare_files(prints[a], prints[b])[1])
print(json.dumps(sorted(scores, key=scores.get, reverse=True)[:50]))
"""
COMPARE50 = """
import json, pathlib, sys, compare50
from compare50 import _api, _data, passes
_api.Executor = _api.FauxExecutor
prepare = _data.Preprocessor(passes.structure.preprocessors)
paths = sorted(pathlib.Path(sys.argv[1]).glob("*.py"))
work = [compare50.Submission(p.parent, [p.name], preprocessor=prepare) for p in paths]
with _api.progress_bar("", disable=True):
    scores = _api.rank(work, [], set(), passes.structure, n=50)
print(json.dumps([[s.files[0].name.stem for s in (x.sub_a, x.sub_b)] for x in scores]))
"""


def read_tasks(folder: Path, half: int) -> list[tuple[str, list[str]]]:
    """Return each task's model answer, and one half of its programs that parse."""
    tasks = []
    for code in sorted(folder.glob("*/code")):
        programs = []
        for kind in sorted(p for p in code.iterdir() if p.is_dir() and p.name != "reference"):
            paths = sorted(kind.glob("*.py"))
            middle = len(paths) // 2
            programs += [p.read_text() for p in (paths[middle:] if half == 2 else paths[:middle])]
        model = next(code.glob("reference/*.py")).read_text()
        tasks.append((model, [program for program in programs if _parses(program)]))
    return tasks


def _parses(source: str) -> bool:
    try:
        return bool(ast.parse(source).body)
    except SyntaxError:
        return False


def make_class(tasks, names, size, copied, edits, rng):
    """Return each student's source, and the planted pairs, who share `copied` of the tasks."""
    columns = [
        rng.sample(programs, size) if size <= len(programs) else rng.choices(programs, k=size)
        for _, programs in tasks
    ]
    parts = {f"s{n:04}": [column[n] for column in columns] for n in range(size)}
    chosen = rng.sample(sorted(parts), 2 * PLANTED)
    planted = {(*sorted(pair),) for pair in zip(chosen[::2], chosen[1::2], strict=True)}
    for author, copier in sorted(planted):
        for task in rng.sample(range(len(tasks)), copied):
            parts[copier][task] = disguised(parts[author][task], set(names), rng, edits)
        rng.shuffle(parts[copier])
    return {student: "\n\n".join(texts) for student, texts in parts.items()}, planted


def ours(sources, assignment, model):
    def read(student, source):
        return parse_submission(student, "work.py", source.encode(), assignment)

    work = [(read(student, source), None) for student, source in sources.items()]
    return [
        pair.students for pair in similar_pairs(assignment, work, read("", ""), read("", model))
    ]


def peer(python, program, sources):
    with tempfile.TemporaryDirectory() as folder:
        for student, source in sources.items():
            Path(folder, f"{student}.py").write_text(source)
        output = subprocess.check_output([python, "-c", program, folder])
    return [(*sorted(pair),) for pair in json.loads(output)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--classes", type=int, default=5)
    parser.add_argument("--seed", type=int, default=100, help="of the first class")
    parser.add_argument("--copied", type=int, help="tasks that a copier takes [default: all]")
    parser.add_argument("--edits", type=float, default=0.2, help="chance of editing a statement")
    parser.add_argument("--half", type=int, choices=(1, 2), default=2)
    parser.add_argument("--peers", metavar="PYTHON", help="a Python with compare50 and copydetect")
    options = parser.parse_args()
    warnings.simplefilter("ignore", SyntaxWarning)

    tasks = read_tasks(options.folder, options.half)
    model = "\n\n".join(model for model, _ in tasks)
    names = [node.name for node in ast.parse(model).body if isinstance(node, ast.FunctionDef)]
    assignment = Assignment("work", Text("", ""), tuple(Task(name, 1) for name in names))
    peers = {"compare50": COMPARE50, "copydetect": COPYDETECT} if options.peers else {}
    print(f"Planted pairs, of {PLANTED}, in the top {TOP}")
    for seed in range(options.seed, options.seed + options.classes):
        copied, rng = options.copied or len(tasks), random.Random(seed)
        sources, planted = make_class(tasks, names, options.students, copied, options.edits, rng)
        start = time.process_time()
        rankings = {"nearbayes": ours(sources, assignment, model)}
        seconds = time.process_time() - start
        rankings |= {name: peer(options.peers, code, sources) for name, code in peers.items()}
        found = (f"{name} {len(planted & {*pairs[:TOP]})}" for name, pairs in rankings.items())
        print(f"class {seed}: {', '.join(found)}; nearbayes took {seconds:.1f} s of processor time")


if __name__ == "__main__":
    main()
