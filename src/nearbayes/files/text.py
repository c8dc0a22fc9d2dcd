"""Turns bytes, as people's programs save them, into text."""

from bs4.dammit import UnicodeDammit


def decode(data: bytes) -> str:
    """A byte-order mark decides; without one, the first of these encodings that fits."""
    encodings = ["utf-8", "gb18030", "cp1252", "latin-1"]
    return (UnicodeDammit(data, user_encodings=encodings).unicode_markup or "") if data else ""
