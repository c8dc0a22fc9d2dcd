"""Markdown as HTML: lessons, docstrings and written answers. HTML in the source stays text."""

import base64
import mimetypes
import re
import textwrap
from collections.abc import Sequence
from copy import deepcopy
from functools import lru_cache
from typing import Any
from urllib.parse import quote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from nearbayes.study.lessons import Link
from nearbayes.study.lessons.document import (
    Document,
    join_chinese_lines,
    lesson_link,
    markdown,
    prices_plugin,
    walk,
)
from nearbayes.study.quiz import formulas
from nearbayes.submission.notebooks.answers import Written, picture_type

# A few lines of macros that use each other can take hours to expand.
_MACRO = re.compile(r"\\(\w*def|\w*newcommand|\w*newenvironment|DeclareMathOperator)")


def formula(latex: str, display: str = "block") -> Markup:
    typeset = formulas.html(rf"\({latex}\)")
    return Markup(typeset.replace('display="inline"', f'display="{display}"'))


@lru_cache(1024)
def docstring_html(docstring: str) -> Markup:
    """Render paragraphs, lists and code. A docstring's `*`, `_` and `>>>` are Python, not style."""
    blocks = [
        textwrap.indent(textwrap.dedent(block), "    ") if re.match(" |>>>", block) else block
        for block in docstring.split("\n\n")
    ]
    parser = MarkdownIt("zero").enable(["code", "fence", "list", "backticks", "newline"])
    tokens = parser.parse("\n\n".join(blocks))
    join_chinese_lines(tokens)
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def lesson_address(link: Link) -> str:
    return f"/lessons/{quote(link.lesson)}" + (f"#{quote(link.section)}" if link.section else "")


def lesson_html(document: Document, name: str) -> Markup:
    tokens = deepcopy(document.tokens)
    for _, token in walk(tokens):
        if token.type == "link_open" and (link := lesson_link(str(token.attrs["href"]), name)):
            token.attrs["href"] = lesson_address(link)
        elif token.type == "image" and (path := document.figure(str(token.attrs["src"]))):
            data = base64.b64encode(path.read_bytes()).decode()
            token.attrs["src"] = f"data:{mimetypes.guess_type(path)[0]};base64,{data}"
    parser = markdown()
    parser.add_render_rule("math_inline", _math)
    parser.add_render_rule("math_block", _math)
    parser.add_render_rule("image", _figure)
    parser.add_render_rule("table_open", lambda *_: '<div class="scroll"><table>')
    parser.add_render_rule("table_close", lambda *_: "</table></div>")
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def prose_html(text: str) -> Markup:
    """Render anyone's Markdown, with formulas as Jupyter takes them. It loads no image."""

    def math(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
        latex, is_inline = tokens[index].content, tokens[index].type == "math_inline"
        if _MACRO.search(latex):
            return str(Markup("<code>{}</code>").format(latex))
        return str(formula(latex, "inline" if is_inline else "block"))

    def image(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
        source = str(tokens[index].attrs["src"])
        if source.startswith("data:image/"):
            return str(Markup('<img src="{}" alt="{}">').format(source, tokens[index].content))
        return str(Markup('<span class="badge">{}</span>').format(source.split(":")[-1]))

    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True).use(amsmath_plugin)
    parser.use(prices_plugin)
    for kind in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        parser.add_render_rule(kind, math)
    parser.add_render_rule("image", image)
    return Markup(parser.render(text))


def answer_html(written: Written) -> Markup:
    """Render an answer's text, and below it what its code printed and its pictures."""
    parts = [prose_html(written.text)]
    parts += [Markup("<pre>{}</pre>").format(written.output)] if written.output else []
    for number, picture in enumerate((*written.pictures, *written.plots), 1):
        parts.append(Markup('<img src="{}" alt="#{}">').format(picture_address(picture), number))
    return Markup().join(parts)


def picture_address(picture: bytes) -> str:
    return f"data:image/{picture_type(picture)};base64,{base64.b64encode(picture).decode()}"


def _math(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    if tokens[index].block:
        return f'<div class="scroll">{formula(tokens[index].content)}</div>'
    # A browser would let the punctuation after a formula start the next line.
    mark = ""
    for after in tokens[index + 1 : index + 2]:
        if after.type == "text" and after.content.startswith(tuple(".,:;，。、；：）")):
            mark, after.content = after.content[0], after.content[1:]
    return f'<span class="unbroken">{formula(tokens[index].content, "inline")}{mark}</span>'


def _figure(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    """Show an image with its description under it."""
    figure = Markup(
        '<img src="{0}" alt="{1}"><small class="caption" aria-hidden="true">{1}</small>'
    )
    return str(figure.format(tokens[index].attrs["src"], tokens[index].content))
