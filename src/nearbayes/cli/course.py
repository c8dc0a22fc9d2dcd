from importlib.util import find_spec
from pathlib import Path

import click

from nearbayes.cli.settings import Settings
from nearbayes.course import Assignment, Course
from nearbayes.text import UserError

FORMATS = ("gift", "qti", "gradescope")


@click.group()
@click.pass_context
def course(ctx: click.Context) -> None:
    """Write and prove a course.

    The course is --course DIR, or else this folder if it is one, or else the built-in one.
    """
    if ctx.obj.course_root is None and any(Path("assignments").glob("*.yaml")):
        ctx.obj = Settings(ctx.obj.language, Path())


@course.command()
@click.pass_obj
def build(settings: Settings) -> None:
    """Generate the stubs from the solutions."""
    from nearbayes.authoring import stubs

    written = stubs.build(settings.course)
    click.echo("\n".join(f"wrote {path}" for path in written) or "The stubs are up to date.")


@course.command()
@click.argument("name")
@click.pass_obj
def new(settings: Settings, name: str) -> None:
    """Scaffold an assignment, in --course DIR or else in this folder."""
    from nearbayes.authoring.scaffold import new_assignment

    root = settings.course_root or Path()
    for path in new_assignment(root, name):
        click.echo(f"wrote {path}")
    click.echo(f"Edit them. Then, in {root.resolve()}, run:")
    click.echo("  nearbayes course build\n  nearbayes course verify")


@course.command()
@click.argument("names", metavar="[ASSIGNMENT]...", nargs=-1)
@click.option("--mutants", is_flag=True, help="Also list the mutants that no check notices.")
@click.pass_obj
def verify(settings: Settings, names: tuple[str, ...], mutants: bool) -> None:
    """Prove the assignments and, when none is named, the quizzes. Exits 1 on any problem."""
    from nearbayes.authoring.verify import problems
    from nearbayes.learning.lessons.verify import problems as lesson_problems
    from nearbayes.learning.quiz.verify import problems as quiz_problems

    if mutants and not find_spec("mutmut"):
        raise UserError("--mutants needs mutmut. In the checkout, run: pip install '.[mutants]'")
    found = 0
    for assignment in _chosen(settings.course, names):
        found += _tell(assignment.name, list(problems(settings.course, assignment)))
        if mutants:
            from nearbayes.authoring.mutants import survivors

            tried, survived = survivors(settings.course, assignment)
            click.echo("\n  ".join([f"  {len(survived)} of {tried} mutants survive", *survived]))
    if not names:
        found += _tell("quizzes", [p[settings.language] for p in quiz_problems(settings.course)])
        found += _tell("lessons", [p[settings.language] for p in lesson_problems(settings.course)])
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
    from nearbayes.learning.quiz.export import export_quizzes

    assignments = _chosen(settings.course, names)
    quizzes = tuple(name for name in formats or FORMATS if name != "gradescope")
    written = export_quizzes(settings.course, folder, settings.language, quizzes) if quizzes else []
    if not formats or "gradescope" in formats:
        written += [
            export_gradescope(settings.course, a, folder, settings.language) for a in assignments
        ]
    for path in written:
        click.echo(f"wrote {path}")


def _chosen(course: Course, names: tuple[str, ...]) -> list[Assignment]:
    return [course.assignment(name) for name in names or course.assignments]


def _tell(subject: str, problems: list[str]) -> int:
    click.secho(f"{'✗' if problems else '✓'} {subject}", fg="red" if problems else "green")
    for problem in problems:
        click.echo(f"  {problem}")
    return len(problems)
