"""Reads numbers in the forms that people type, and formats them for display."""

import math
import re
from decimal import Decimal

from nearbayes.locale import tr
from nearbayes.text import UserError

MAX_LENGTH = 100
DASHES = "\u02d7\u2010\u2011\u2012\u2013\u2014\u2015\u2043\u2212\u2796\u30fc\ufe58\ufe63"
# Not NFKC, which would read 10² as 102.
ASCII = {0xFF01 + n: 0x21 + n for n in range(94)} | str.maketrans("。⁄÷×\u3000\xa0", ".//*  ")
ASCII |= str.maketrans(DASHES, "-" * len(DASHES))
RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
SCALES = {"%": Decimal("0.01"), "万": Decimal(10**4), "亿": Decimal(10**8)}
TERM = re.compile(
    r"(?P<sign>[+-]?) *(?:(?P<digits>[\d.,][\d., ]*?)"
    r"(?:(?:e| *[*x] *10(?:\^|\*\*))(?P<exponent>[+-]?\d+))?|10(?:\^|\*\*)(?P<power>[+-]?\d+))"
)
GROUPED = re.compile(r"[1-9]\d{0,2}(?P<gap>[., ])\d{3}(?:(?P=gap)\d{3})*(?:(?!(?P=gap))[.,]\d+)?")

NOT_A_NUMBER = tr("That is not a number I can read. Write it like 0.2, 3/15, 20% or 2e-1.")
AMBIGUOUS = tr("{typed} could mean {whole} or {decimal}. Type the one you mean.")


class Unreadable(UserError):
    """A reply that cannot be marked. Ask again: it costs nothing."""


def parse_number(typed: str) -> float:
    text = typed.translate(ASCII).strip().lower()
    terms = (text[:-1] if text[-1:] in SCALES else text).split("/")
    # 1/2×10^3 is 500 to some, and 0.0005 to others.
    if len(text) > MAX_LENGTH or len(terms) > 2 or re.search(r"/.*[*x] *10[^\d]", text):
        raise Unreadable(NOT_A_NUMBER)
    try:
        exact = _term(terms[0]) / (_term(terms[1]) if terms[1:] else 1)
        value = float(exact * SCALES.get(text[-1], 1))
    except ArithmeticError:
        raise Unreadable(NOT_A_NUMBER) from None
    if not math.isfinite(value) or (exact and not value):
        raise Unreadable(NOT_A_NUMBER)
    return value


def show_number(value: float, digits: int = 10) -> str:
    """Up to `digits` significant digits; an exponent only where zeros get hard to count."""
    rounded = f"{value + 0.0:.{digits}g}"
    return f"{Decimal(rounded):f}" if 1e-9 <= abs(value) < 1e15 else rounded


def round_half_up(value: float, places: int = 0) -> float:
    """Round halves away from zero, so that 0.5625 becomes 0.563 whatever the float error."""
    return round(value + math.copysign(1e-6 * 10.0**-places, value), places)


def _term(text: str) -> Decimal:
    text = re.sub("[⁰¹²³⁴-⁹⁻⁺]+", lambda power: "^" + power[0].translate(RAISED), text)
    match = TERM.fullmatch(re.sub(r"(\^|\*\*)[({]([+-]?\d+)[)}]", r"\1\2", text).strip())
    if not match or abs(exponent := int(match["exponent"] or match["power"] or 0)) > 400:
        raise Unreadable(NOT_A_NUMBER)
    return Decimal(f"{match['sign']}{_ungrouped(match['digits'] or '1')}e{exponent}")


def _ungrouped(digits: str) -> str:
    """Drop the separators of thousands, and make the decimal mark a point."""
    grouped = GROUPED.fullmatch(digits)
    marks = re.sub(r"\d", "", digits)
    if grouped and marks == ",":
        whole, decimal = digits.replace(",", ""), digits.replace(",", ".")
        raise Unreadable(AMBIGUOUS.format(typed=digits, whole=whole, decimal=decimal))
    if grouped and marks != ".":
        digits = digits.replace(grouped["gap"], "")
    return digits.replace(",", ".")
