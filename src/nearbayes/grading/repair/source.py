"""Puts edited statements back into a submission, and describes the change to the student."""

import textwrap

from msgspec.structs import replace

from nearbayes.grading.repair.code import changed_runs
from nearbayes.grading.repair.search import Version
from nearbayes.report import Repair, printable
from nearbayes.submission.reader import Submission
from nearbayes.submission.statements import Statement


def is_editable(statement: Statement, submission: Submission) -> bool:
    """Whether it is a definition that compiles, and whose first line is as the file has it."""
    if statement.syntax_error or statement.kind not in ("function", "other"):
        return False
    written = submission.source.split("\n")[statement.line - 1 : statement.line]
    return bool(written) and written[0].strip().startswith(statement.source.split("\n")[0].strip())


def edited_submission(submission: Submission, version: Version) -> Submission:
    """Return the submission with the edits made. Its digest differs, and so do its inputs."""
    statements, script = (
        tuple(replace(s, source=version[s]) if s in version else s for s in group)
        for group in (submission.statements, submission.script)
    )
    modules = []
    for module in submission.modules:
        own = {s: text for s, text in version.items() if submission.module_at(s.line) is module}
        lines = edited_source(submission, own).split("\n")
        after = submission.source.count("\n") - module.offset - module.text.count("\n")
        modules.append(replace(module, text="\n".join(lines[module.offset : len(lines) - after])))
    return replace(submission, statements=statements, script=script, modules=tuple(modules))


def edited_source(submission: Submission, version: Version) -> str:
    """Return the student's whole source with only the edited lines changed."""
    lines = submission.source.split("\n")
    for run, new in reversed(_runs(submission, version)):
        lines[run.start : run.stop] = new
    return "\n".join(lines)


def describe(submission: Submission, version: Version) -> Repair:
    """Say where the edits are: at the first line of each run, or the one above an added line."""
    lines = submission.source.split("\n")
    numbers, change = [], []
    for run, new in _runs(submission, version):
        above = max((i for i in range(run.start) if lines[i].strip()), default=0)
        numbers.append(1 + (run.start if run else above))
        change += [] if run else [(" ", lines[above])]
        change += [*(("-", lines[i]) for i in run), *(("+", line) for line in new)]
    texts = textwrap.dedent("\n".join(line.expandtabs(4) for _, line in change)).split("\n")
    shown = (f"{sign} {printable(text)}" for (sign, _), text in zip(change, texts, strict=True))
    numbers = list(dict.fromkeys(numbers))
    return Repair(tuple(numbers), tuple(map(submission.place, numbers)), "\n".join(shown))


def _runs(submission: Submission, version: Version) -> list[tuple[range, list[str]]]:
    """Return the runs of the source's lines that change, counted from 0, and their new lines."""
    lines, runs = submission.source.split("\n"), []
    for statement, text in sorted(version.items(), key=lambda pair: pair[0].line):
        start = statement.line - 1
        indent = lines[start].removesuffix(lines[start].lstrip())
        # A statement's text stops before a comment on its last line.
        last = statement.source.rpartition("\n")[2]
        comment = lines[statement.last_line - 1].partition(last)[2]
        for run, new in changed_runs(statement.source, text):
            new = [indent + line for line in new]
            if new and run and start + run.stop == statement.last_line:
                new[-1] += comment
            runs.append((range(start + run.start, start + run.stop), new))
    return runs
