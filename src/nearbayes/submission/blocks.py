"""Cuts source into blocks of lines that parse, and blocks that do not."""

import ast
import re
import tokenize
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from nearbayes.submission.ipython import repaired

# How many characters may be read again and again before the rest is given up as one broken block.
MAX_REREAD = 8 * 2**20
_COST_OF_A_PARSE = 500

_BLOCK_START = re.compile(r"(?![\s#)\]}]|$|(?:else|elif|except|finally)\b)")
_UNFINISHED = re.compile(r"never closed|unterminated triple|unexpected EOF")
_QUOTES = ('"""', "'''")


class SourceBlock(NamedTuple):
    """Some lines from index `start` on, and their syntax tree, whose lines count from there."""

    start: int
    lines: list[str]
    parsed: ast.Module | SyntaxError


def blocks(text: str) -> Iterator[SourceBlock]:
    lines = text.split("\n")
    whole = _parse(text)
    if isinstance(whole, ast.Module):
        yield SourceBlock(0, lines, whole)
        return
    cutter, start = _Cutter(lines), 0
    while start < len(lines):
        block = cutter.block_from(start)
        yield block
        start += len(block.lines)


class _Cutter:
    """Cuts at each line that starts in the first column, unless a string or bracket is open."""

    def __init__(self, lines: list[str]) -> None:
        self._lines, self._read = lines, 0
        starts = (i for i, line in enumerate(lines) if i and _BLOCK_START.match(line))
        self._ends = [*(i for i in starts if not lines[i - 1].startswith("@")), len(lines)]

    def block_from(self, start: int) -> SourceBlock:
        if self._read > MAX_REREAD:
            return SourceBlock(
                start, self._lines[start:], SyntaxError("too many errors to read further")
            )
        first = block = self._attempt(start, self._ends[bisect_right(self._ends, start)])
        # A string or a bracket may span several blocks.
        while isinstance(block.parsed, SyntaxError) and _UNFINISHED.search(block.parsed.msg):
            if not (end := self._closing_block(start, len(block.lines))):
                break
            block = self._attempt(start, end)
        if isinstance(block.parsed, ast.Module) or _is_commented_out(block):
            return block
        return self._before_a_stray_line(first) or first

    def _attempt(self, start: int, end: int) -> SourceBlock:
        while True:
            text = "\n".join(self._lines[start:end])
            self._read += len(text) + _COST_OF_A_PARSE
            parsed = _parse(text)
            if (
                isinstance(parsed, ast.Module)
                or self._read > MAX_REREAD
                or not self._repair(min(start + (parsed.lineno or 1), end) - 1)
            ):
                return SourceBlock(start, self._lines[start:end], parsed)

    def _repair(self, index: int) -> bool:
        line = self._lines[index]
        self._lines[index] = repaired(line)
        changed, was_magic = self._lines[index] != line, self._lines[index].strip() == "pass"
        while changed and was_magic and line.endswith("\\") and index + 1 < len(self._lines):
            index += 1
            line, self._lines[index] = self._lines[index], ""
        return changed

    def _closing_block(self, start: int, length: int) -> int | None:
        """Return the end of the block that closes a statement still open after `length` lines."""

        def source() -> Iterator[str]:
            for index in range(start, len(self._lines)):
                self._read += 4 * len(self._lines[index]) + 40  # tokenising is slower
                if self._read > MAX_REREAD:
                    return
                yield self._lines[index] + "\n"

        with suppress(SyntaxError, tokenize.TokenError, ValueError, SystemError):
            for token in tokenize.generate_tokens(source().__next__):
                if token.type == tokenize.NEWLINE and token.start[0] > length:
                    return self._ends[bisect_left(self._ends, start + token.start[0])]
        return None

    def _before_a_stray_line(self, block: SourceBlock) -> SourceBlock | None:
        """Return the statement above a wrongly indented line, if it is complete without it."""
        error = block.parsed
        if not isinstance(error, IndentationError) or not 1 < (error.lineno or 0) <= len(
            block.lines
        ):
            return None
        count = (error.lineno or 0) - 1
        before = self._attempt(block.start, block.start + count)
        if not isinstance(before.parsed, ast.Module):
            return None
        last = before.parsed.body[-1] if before.parsed.body else None
        body = getattr(last, "body", None)
        outdented = "unindent" in error.msg
        is_definition = block.lines[count].lstrip().startswith("def ")
        complete = not body or (outdented and (isinstance(body[-1], ast.Return) or is_definition))
        return before if complete else None


def _is_commented_out(block: SourceBlock) -> bool:
    """Whether it is old code in triple quotes, even if a docstring in it breaks the string."""
    code = [line.rstrip() for line in block.lines if line.strip()[:1] not in ("", "#")]
    return len(code) > 1 and code[0].startswith(_QUOTES) and code[-1] in _QUOTES


def _parse(text: str) -> ast.Module | SyntaxError:
    try:
        return ast.parse(text)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError("the code is nested too deeply, or holds a null character")
