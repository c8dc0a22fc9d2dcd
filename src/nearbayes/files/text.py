"""Turns bytes, as people's programs save them, into text."""

import codecs
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

OUR_LANGUAGES = ("gb18030", "cp1252")
ANY_LANGUAGE = (*OUR_LANGUAGES, "big5hkscs", "cp932", "cp949", "cp1250", "cp1251")
"""The legacy encodings of a table. A name or a comment has too few letters to tell them apart."""

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_WORD_BEYOND_ASCII = re.compile(rb"[A-Za-z]{0,20}+(?:[\x80-\xff][0-9@-\xff]?)++[A-Za-z]*")


def decode(data: bytes, encoding: str = "") -> str:
    """Return the text in any bytes, without its byte-order mark."""
    return data.decode(encoding or encoding_of(data), errors="replace").removeprefix("\ufeff")


def encoding_of(data: bytes, legacy: Sequence[str] = OUR_LANGUAGES) -> str:
    """Name the Unicode encoding of `data`, or else the likeliest of the `legacy` ones."""
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    with suppress(UnicodeDecodeError):
        data.decode()
        return "utf-8"
    from chardet import detect

    # Given everything, it takes a few Chinese names among English words for Western letters.
    words = b"\n".join(match[0] for match in islice(_WORD_BEYOND_ASCII.finditer(data), 2000))
    return detect(words, include_encodings=legacy, compat_names=False)["encoding"] or "cp1252"
