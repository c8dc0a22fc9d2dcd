"""The `course` commands, for whoever writes assignments."""

from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

import click

from nearbayes.cli.display import say
from nearbayes.cli.settings import Settings
from nearbayes.course import Course
from nearbayes.locale import tr
from nearbayes.text import COMMA, Text, UserError

FORMATS = ("gift", "qti", "gradescope")
_SIGNS_OF_A_COURSE = ("assignments/*.yaml", "graders/test_*.py", "solutions/*", "source/*/*.ipynb")


@click.group()
@click.pass_context
def course(ctx: click.Context) -> None:
    """Write and verify a course.

    The course is --course DIR, or else this folder if it is one, or else the built-in one.
    """
    if ctx.obj.course_root is None and any(any(Path().glob(s)) for s in _SIGNS_OF_A_COURSE):
        ctx.obj = Settings(ctx.obj.language, Path())


@course.command()
@click.pass_obj
def build(settings: Settings) -> None:
    """Generate the stubs from the solutions."""
    from nearbayes.authoring import stubs

    written = stubs.build(settings.course)
    say(*_wrote(written) or [tr("The stubs are up to date.")])


@course.command()
@click.argument("name")
@click.pass_obj
def new(settings: Settings, name: str) -> None:
    """Write a small assignment to start from, in --course DIR or else in this folder."""
    from nearbayes.authoring.scaffold import new_assignment

    root = settings.course_root or Path()
    say(*_wrote(new_assignment(root, name)))
    say(tr("Edit them. Then, in {folder}, run:").format(folder=root.resolve()))
    say("  nearbayes course build", "  nearbayes course verify")


@course.command()
@click.argument("name")
@click.pass_context
def draft(ctx: click.Context, name: str) -> None:
    """Write graders/test_NAME.py from solutions/NAME.py, and verify it."""
    from nearbayes.authoring.draft import write_draft

    root = ctx.obj.course_root or Path()
    notes = write_draft(Course(root), name)
    say(*_wrote([root / "graders" / f"test_{name}.py"]), *map(_indented, notes))
    say(tr("Read it, and delete each check whose inputs the docstring does not allow."))
    if not (has_mutants := bool(find_spec("mutmut"))):
        say(tr("Listing the mutants that survive needs mutmut: pip install '.[mutants]'"))
    ctx.obj = Settings(ctx.obj.language, root)
    ctx.invoke(verify, names=(name,), mutants=has_mutants)


@course.command()
@click.argument("names", metavar="[ASSIGNMENT]...", nargs=-1)
@click.option("--mutants", is_flag=True, help="Also list the mutants that no check notices.")
@click.pass_obj
def verify(settings: Settings, names: tuple[str, ...], mutants: bool) -> None:
    """Verify these assignments, or else the whole course. Exits 1 on any problem."""
    from nearbayes.authoring.translations import untranslated
    from nearbayes.authoring.verify import problems
    from nearbayes.study.lessons.verify import problems as lesson_problems
    from nearbayes.study.quiz.verify import problems as quiz_problems

    if mutants and not find_spec("mutmut"):
        advice = tr("--mutants needs mutmut. In the checkout, run: pip install '.[mutants]'")
        raise UserError(advice)
    found, course = 0, settings.course
    for name in names or course.names:
        try:
            assignment = course.assignment(name)
        except UserError as error:
            if name not in course.names:
                raise
            found += _print_problems(name, [error.text])
            continue
        if count := _print_problems(name, problems(course, assignment)):
            found += count
            continue
        if places := untranslated(course, assignment):
            said = tr("Note: these have no Chinese, and are shown in English: {places}.")
            say(_indented(said.format(places=COMMA.join(places))))
        if mutants and assignment.runner == "pytest":
            from nearbayes.authoring.mutants import survivors

            tried, survived = survivors(course, assignment)
            said = tr("{n} of {tried} mutants survive").format(n=len(survived), tried=tried)
            say(_indented(said), *map(_indented, survived))
    if not names and (course.root / "quizzes").is_dir():
        found += _print_problems(tr("quizzes"), quiz_problems(course))
    if not names and (course.root / "lessons").is_dir():
        found += _print_problems(tr("lessons"), lesson_problems(course))
    if found:
        raise SystemExit(1)


@course.command()
@click.argument("folder", metavar="[DIR]", default="export", type=click.Path(path_type=Path))
@click.option(
    "--format",
    "formats",
    multiple=True,
    type=click.Choice(FORMATS),
    help="The format to write [default: all].",
)
@click.option(
    "--assignment", "names", multiple=True, help="The assignment for Gradescope [default: all]."
)
@click.pass_obj
def export(
    settings: Settings, folder: Path, formats: tuple[str, ...], names: tuple[str, ...]
) -> None:
    """Write Moodle GIFT and Canvas QTI quizzes, and Gradescope autograders."""
    from nearbayes.adapters.gradescope import export_gradescope
    from nearbayes.study.quiz.export import export_quizzes

    assignments = [settings.course.assignment(n) for n in names or settings.course.assignments]
    quizzes = tuple(name for name in formats or FORMATS if name != "gradescope")
    written = export_quizzes(settings.course, folder, settings.language, quizzes) if quizzes else []
    if not formats or "gradescope" in formats:
        written += [
            export_gradescope(settings.course, a, folder, settings.language) for a in assignments
        ]
    say(*_wrote(written))


def _wrote(paths: Iterable[Path]) -> list[Text]:
    return [tr("wrote {path}").format(path=path) for path in paths]


def _indented(line: Text | str) -> Text:
    return Text.verbatim("  {line}").format(line=line)


def _print_problems(subject: Text | str, found: Iterable[Text]) -> int:
    problems, language = list(found), click.get_current_context().obj.language
    name = Text.verbatim(subject)[language]
    click.secho(f"{'✗' if problems else '✓'} {name}", fg="red" if problems else "green")
    say(*(_indented(line) for problem in problems for line in problem[language].splitlines()))
    return len(problems)
