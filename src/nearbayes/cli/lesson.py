"""`lesson`: list the lessons, or print one."""

import re
from copy import deepcopy

import click
from markdown_it.token import Token

from nearbayes.cli import layout
from nearbayes.cli.display import say
from nearbayes.cli.settings import Settings
from nearbayes.locale import tr
from nearbayes.study.lessons import Lessons
from nearbayes.study.lessons.document import Document, lesson_link, read_lesson, walk
from nearbayes.study.quiz.formulas import CONTROL, plain
from nearbayes.text import COMMA, UserError


@click.command()
@click.argument("name", required=False)
@click.argument("section", required=False)
@click.pass_obj
def lesson(settings: Settings, name: str | None, section: str | None) -> None:
    """List the lessons, or read one, or one section of it."""
    from nearbayes.store.learner import open_store

    lessons, language = Lessons(settings.course), settings.language
    if not lessons.by_name:
        say(tr("This course has no lessons."))
    elif name is None:
        rows = [(n, plain(read_lesson(one, language).title)) for n, one in lessons.by_name.items()]
        click.echo("\n".join([*layout.table(rows), ""]))
        advice = tr("Read one with: nearbayes lesson {name}").format(name=rows[0][0])
        say(settings.with_options(advice[language]))
    elif section:
        document = read_lesson(lessons.named(name), language)
        if section not in document.sections:
            message = tr("This lesson has no section {id!r}. Choose one of: {known}.")
            raise UserError(message.format(id=section, known=COMMA.join(document.sections)))
        _print(document, document.section(section), name, settings)
    else:
        document = read_lesson(lessons.named(name), language)
        _print(document, document.tokens, name, settings)
        if commands := _commands_after(lessons, name):
            say("", tr("Next:"), *(settings.with_options(f"  nearbayes {c}") for c in commands))
        with open_store() as store:
            store.record_visit(f"lesson/{name}")


def _commands_after(lessons: Lessons, name: str) -> list[str]:
    from nearbayes.labs.listing import script_labs

    read, course = lessons.by_name[name], lessons.course
    commands = [
        f"lab {lab.name}" for lab in script_labs(course).values() if name in lab.assignments
    ]
    if assignment := course.assignments.get(name):
        commands.append(f"check {name if assignment.modules else assignment.file}")
    return commands + [f"quiz {bank}" for bank in read.quizzes]


def _print(document: Document, tokens: list[Token], name: str, settings: Settings) -> None:
    from rich.markdown import Markdown

    shown = Markdown("")
    shown.parsed = _for_terminal(tokens, name, settings)
    click.secho(plain(document.title), fg="cyan", bold=True)
    click.echo("\n".join(["", *layout.lines(shown, layout.columns())]))


def _for_terminal(original: list[Token], name: str, settings: Settings) -> list[Token]:
    """Turn formulas, figures and links into text, which is all that a terminal can show."""
    tokens: list[Token] = []
    for token in deepcopy(original):
        if token.type == "math_block":
            line = Token("text", "", 0, content="    " + plain(rf"\({token.content}\)"))
            tokens += [Token("paragraph_open", "p", 1), line, Token("paragraph_close", "p", -1)]
        else:
            tokens.append(token)
    address = ""
    for _, token in walk(tokens):
        text = CONTROL.sub("\ufffd", token.content)
        if token.type == "math_inline":
            text = plain(rf"\({text}\)")
        elif token.type == "image":
            text = tr("[Figure: {caption}]").format(caption=text)[settings.language]
        elif token.type == "link_open":
            address = str(token.attrs["href"])
        elif token.type == "link_close":
            link = lesson_link(address, name)
            text = CONTROL.sub("\ufffd", f" ({link.command if link else address})")
        if re.match("text|math_inline|image|link_", token.type):
            token.type, token.children, token.nesting = "text", None, 0
            text = layout.breakable(settings.with_options(text))
        token.content = text
    return tokens
