"""Markdown as HTML: lessons, and the docstrings of tasks. HTML in the source stays text."""

import base64
import mimetypes
import re
import textwrap
from collections.abc import Sequence
from copy import deepcopy
from typing import Any
from urllib.parse import quote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from nearbayes.learning.lessons import Link
from nearbayes.learning.lessons.document import (
    Document,
    join_chinese_lines,
    lesson_link,
    markdown,
    walk,
)
from nearbayes.learning.quiz import formulas


def formula(latex: str, display: str = "block") -> Markup:
    typeset = formulas.html(rf"\({latex}\)")
    return Markup(typeset.replace('display="inline"', f'display="{display}"'))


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
