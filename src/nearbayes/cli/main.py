"""The `nearbayes` command. A subcommand's module is imported only when it is needed."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from pathlib import Path

import click

from nearbayes.cli.settings import Settings
from nearbayes.cli.translation import locale_language, translate_click, translated
from nearbayes.locale import tr
from nearbayes.text import LANGUAGES, Language, UserError

COMMANDS = {
    "lesson": "lesson:lesson",
    "start": "start:start",
    "check": "check:check",
    "submit": "submit:submit",
    "hint": "hint:hint",
    "quiz": "quiz:quiz",
    "review": "quiz:review",
    "progress": "progress:progress",
    "lab": "lab:lab",
    "serve": "serve:serve",
    "grade": "grade:grade",
    "class": "classroom:classroom",
    "course": "course:course",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, name = COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(import_module(f"nearbayes.cli.{module}"), name)
        return translated(command, _language(ctx))

    def get_help(self, ctx: click.Context) -> str:
        return click.Group.get_help(translated(self, _language(ctx)), ctx)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except UserError as error:
            said = f"{error.text[ctx.obj.language]}\n  {error.typed}".rstrip()
            click.echo(ctx.obj.with_options(said), err=True)
            ctx.exit(2)
        except OSError as error:
            if not error.filename:  # such as a closed pipe, which click ends quietly
                raise
            failed = tr("Cannot use {path}: {cause}.")
            cause = failed.format(path=error.filename, cause=error.strerror)
            click.echo(cause[ctx.obj.language], err=True)
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo(err=True)
            ctx.exit(130)


def _choose_language(ctx: click.Context, _: click.Parameter, chosen: Language | None) -> Language:
    language = chosen or locale_language()
    translate_click(language)
    return language


def _language(ctx: click.Context) -> Language:
    """Return the user's language, also for a `--help` that is handled before `--lang` is."""
    language: Language = ctx.params.get("lang") or locale_language()
    return language


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--lang",
    type=click.Choice(LANGUAGES),
    is_eager=True,
    callback=_choose_language,
    help="The language to speak [default: the locale's].",
)
@click.option(
    "--course",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Use the course in DIR, not the built-in one.",
)
@click.version_option(package_name="nearbayes", help="Show the version and exit.")
@click.pass_context
def nearbayes(ctx: click.Context, lang: Language, course: Path | None) -> None:
    """Grade Python coursework, or study k-nearest neighbours and naive Bayes."""
    ctx.obj = Settings(lang, course)


def main() -> None:
    # Our arrays are small, and we use the cores for whole submissions instead.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # most of a short run is imports, which make no garbage
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    atexit.register(gc.freeze)  # nor need the modules be searched for garbage on the way out
    translate_click(locale_language())
    nearbayes(prog_name="nearbayes")
