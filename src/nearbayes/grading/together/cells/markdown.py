"""Makes a student's Markdown safe for formgrader, which shows it without sanitising it.

Emphasis, lists, tables, formulas, web links and pictures still work. HTML shows as text.
"""

import re
from collections.abc import Collection

_TAG = re.compile(r"<(?=[^\s=\d])")
_TARGET = re.compile(r"\]\((?P<target>[^\s()]*\))?")
_SAFE_TARGET = re.compile(r"(https?://[\w.~:/?#@!&+,;=%-]+|\w[\w./-]*\.(png|jpe?g|gif))\)", re.I)
# These MathJax commands make links, set styles or load extensions.
_COMMAND = re.compile(r"\\(?=href|style|class|cssId|require|mmlToken|unicode|bbox|data)")


def safe_markdown(text: str, attachments: Collection[str] = ()) -> str:
    """Disable each unsafe bracket or backslash with a space, after which it reads the same."""
    attached = {f"attachment:{name})" for name in attachments}

    def target(match: re.Match[str]) -> str:
        link = match["target"] or ""
        return match[0] if link in attached or _SAFE_TARGET.fullmatch(link) else f"] ({link}"

    text = _TARGET.sub(target, text).replace("]:", "] :")
    return _COMMAND.sub(r"\\ ", _TAG.sub("< ", text))
