"""A lesson's Markdown file, parsed into a title, sections and tokens."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from msgspec import Struct

from nearbayes.course import read_course_file
from nearbayes.study.lessons import Lesson, Link
from nearbayes.text import LANGUAGES, Language

SECTION_ID = re.compile(r"\s*\{#([\w-]+)\}$")
NO_SPACE = re.compile("[\u2e80-\u9fff\uff01-\uff60]+|[，。、；：？！].")
PRICE = re.compile(
    r"""\$\d(
        [^$]*\s\$\d                             # the next dollar sign is a price too,
      | ([^$]*\$(?=[A-Za-z\\])                  # or it has a letter or a command after it,
        | (?=[^$]*?(\s[A-Za-z]{2}|[\u4e00-\u9fff]))[^$\\]*\$(?!\s)  # or only words before it,
        )[^$]*[^$\s]\$                          # and opens a formula
    )""",
    re.VERBOSE,
)


class Document(Struct, frozen=True):
    """`sections` maps each heading's id to its text. `tokens` holds all but the title."""

    path: Path
    title: str
    sections: dict[str, str]
    tokens: list[Token]

    def section(self, id: str) -> list[Token]:
        """Return the tokens from this heading up to the next one that is at least as high."""
        headings = [(n, t) for n, t in enumerate(self.tokens) if t.type == "heading_open"]
        start, first = next((n, t) for n, t in headings if t.attrs["id"] == id)
        end = next((n for n, t in headings if n > start and t.tag <= first.tag), None)
        return self.tokens[start:end]

    def figure(self, source: str) -> Path | None:
        """Return an image's file, if it is inside the lessons' folder."""
        path = (self.path.parent / unquote(source)).resolve()
        return path if path.is_relative_to(self.path.parent.resolve()) and path.is_file() else None


def markdown() -> MarkdownIt:
    """Return a parser for CommonMark with tables and `$` formulas. HTML in the source is text."""
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False)
    return parser.use(prices_plugin)


def prices_plugin(parser: MarkdownIt) -> None:
    """Keep the `$` of a price from pairing with the `$` that opens a later formula."""

    def price(state: StateInline, silent: bool) -> bool:
        if not PRICE.match(state.src, state.pos):
            return False
        state.pending += "" if silent else "$"
        state.pos += 1
        return True

    parser.inline.ruler.before("math_inline", "price", price)


def read_lesson(lesson: Lesson, language: Language) -> Document:
    path = lesson.path(language)
    return _parse(path, lesson.name, read_course_file(path))


def lesson_link(address: str, lesson: str) -> Link | None:
    """Return the lesson that an address such as `knn.md#vote` or `#vote` in `lesson` leads to."""
    scheme, host, file, _, section = urlsplit(unquote(address))
    if scheme or host or (file and not file.endswith(".md")):
        return None
    return Link(re.sub(rf"(\.({'|'.join(LANGUAGES)}))?\.md$", "", file) or lesson, section)


def walk(tokens: Iterable[Token]) -> Iterator[tuple[int, Token]]:
    """Yield every token, inline ones too, with the line on which its block starts."""
    line = 1
    for token in tokens:
        line = token.map[0] + 1 if token.map else line
        yield from ((line, inner) for inner in (token, *(token.children or ())))


def join_chinese_lines(tokens: Iterable[Token]) -> None:
    """Drop the space that a line break in the source would put between Chinese characters."""
    for inline in (token.children or [] for token in tokens):
        for before, token, after in zip(inline, inline[1:], inline[2:], strict=False):
            around = before.content[-1:] + after.content[:1]
            if token.type == "softbreak" and NO_SPACE.fullmatch(around):
                token.type = "text"


@lru_cache(maxsize=256)
def _parse(path: Path, name: str, source: str) -> Document:
    tokens = markdown().parse(source)
    join_chinese_lines(tokens)
    title = name
    if tokens and tokens[0].tag == "h1":
        title, tokens = _words(tokens[1]), tokens[3:]
    sections: dict[str, str] = {}
    for heading, inline in pairwise(tokens):
        if heading.type == "heading_open":
            id = re.sub(r"\W+", "-", _words(inline).lower()).strip("-")
            if inline.children and (given := SECTION_ID.search(inline.children[-1].content)):
                id, inline.children[-1].content = given[1], given.string[: given.start()]
            while not id or id in sections:
                id += "-"
            heading.attrs["id"], sections[id] = id, _words(inline)
    return Document(path, title, sections, tokens)


def _words(inline: Token) -> str:
    return "".join(child.content for child in inline.children or ())
