"""The engine's messages in each language, from the gettext catalogues in this folder."""

from gettext import translation
from pathlib import Path

from nearbayes.text import Text

DOMAIN = "nearbayes"
FOLDER = Path(__file__).parent

_chinese = translation(DOMAIN, FOLDER, ["zh"])


def tr(message: str) -> Text:
    """Return an English message together with its translation.

    Give it a string literal, so that `make messages` finds it, and fill it in with `format`.
    """
    return Text(message, _chinese.gettext(message))
