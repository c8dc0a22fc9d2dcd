"""Turns bytes, as people's programs save them, into text."""

import codecs
import re
from contextlib import suppress
from itertools import islice

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_LEGACY = ["gb18030", "cp1252"]
_WORD_BEYOND_ASCII = re.compile(rb"[A-Za-z]{0,20}+(?:[\x80-\xff][0-9@-\xff]?)++[A-Za-z]*")


def decode(data: bytes) -> str:
    """Return the text in any bytes, without its byte-order mark."""
    return data.decode(encoding_of(data), errors="replace").removeprefix("\ufeff")


def encoding_of(data: bytes) -> str:
    """Name the Unicode encoding of `data`, or else the likelier of GB18030 and Windows-1252."""
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    with suppress(UnicodeDecodeError):
        data.decode()
        return "utf-8"
    from charset_normalizer import from_bytes

    # The library judges by samples, so it would miss one accent in a long list, and it needs
    # more than a few letters. It gets only the words in question, repeated.
    words = [match[0] for match in islice(_WORD_BEYOND_ASCII.finditer(data), 200)]
    best = from_bytes(b" ".join(words * 10), cp_isolation=_LEGACY, threshold=10).best()
    return best.encoding if best else "cp1252"
