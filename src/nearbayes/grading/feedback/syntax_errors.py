"""Puts Python's syntax errors into words that a beginner can act on."""

import re
import unicodedata

from nearbayes.grading.notation import tidy
from nearbayes.locale import tr
from nearbayes.text import Text

_PUNCTUATION = str.maketrans("“”‘’。、【】《》—", "\"\"''.,[]<>-")
_ADVICE = {
    "expected ':'": tr("A colon is missing at the end of the line"),
    "never closed": tr("A bracket is opened and never closed"),
    "unmatched|does not match": tr("A closing bracket has no partner"),
    "unterminated": tr("A string has no closing quote"),
    "[Ii]ndent": tr("The indentation does not fit the lines around it"),
    "'return' outside": tr(
        "A return stands outside its function. Indent it like the lines above it"
    ),
    "": tr("Python cannot read this line"),
}


def explain_syntax_error(error: str) -> Text:
    """Return advice followed by Python's own message, without a final full stop."""
    if found := re.search(r"invalid character '(.)'", error):
        meant = unicodedata.normalize("NFKC", found[1].translate(_PUNCTUATION))
        if meant.isascii():
            return tr(
                "{typed} is a full-width or typographic character. Switch your input method to "
                "English, and type {meant} instead (SyntaxError)"
            ).format(typed=found[1], meant=meant)
    advice = next(advice for sign, advice in _ADVICE.items() if re.search(sign, error))
    return tr("{advice} ({error})").format(advice=advice, error=tidy(error))
