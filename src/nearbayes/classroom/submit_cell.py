"""Adds to a notebook the cell that hands it in, and has the client's messages."""

import json
from pathlib import Path

from nearbayes.classroom import submit_client
from nearbayes.course.handout import new_cell
from nearbayes.files.notebook import SUBMIT_MARK
from nearbayes.locale import tr
from nearbayes.text import Language

_TITLE = tr("Run this cell to hand in the notebook.")
_ABOUT = tr(
    "## Hand in\n\nThe cell below sends this notebook to the class's site and shows the feedback. "
    "It asks first, and needs your personal sign-in link, which is never saved in the notebook."
)
_WORDS = {
    "paste": tr("To hand this notebook in, paste your sign-in link. Enter alone cancels: "),
    "as_whom": tr("Hand in as {name}? y = yes, n = no, c = change or forget the link: "),
    "agree": tr("Hand it in all the same? y = yes, n = no: "),
    "save": tr("Waiting for the notebook to be saved. Press Ctrl+S, or ⌘S on a Mac. ({code})"),
    "not_saved": tr(
        "Nothing was submitted, because no freshly saved copy of this notebook was found. "
        "Run the cell again and save while it waits. In Colab, or if that does not help, "
        "download the notebook and upload it on the class's site."
    ),
    "whole_folder": tr(
        "This hands in all of {folder}, with each file as it was last saved. y = yes, n = no: "
    ),
    "not_sent": tr("Nothing was submitted."),
    "stopped": tr("Stopped. Run the cell again: unchanged work never uses a second attempt."),
    "not_a_link": tr("That is not a sign-in link. Copy all of it, from http to its end."),
    "too_large": tr("With {file}, the work is larger than 50 MB. Nothing was submitted."),
    "left_out": tr("Left out {file}: with it, the work is larger than 50 MB."),
    "certificate": tr(
        "The certificate of {site} was not accepted ({cause}). Check this computer's date and time."
    ),
    # These three are for a request to the route of that name that the site does not answer.
    "who": tr("Cannot reach the site at {site} ({cause}). Nothing was submitted. Try again later."),
    "upload": tr(
        "No answer came from {site} ({cause}), so your work may not have arrived. "
        "Send it again: unchanged work never uses a second attempt."
    ),
    "feedback": tr(
        "Your work is saved, but {site} no longer answers ({cause}). "
        "For the feedback, send it again: unchanged work never uses a second attempt."
    ),
}


def client_words(language: Language) -> dict[str, str]:
    return {key: text[language] for key, text in _WORDS.items()} | {"language": language}


def with_submit_cell(
    data: bytes, site: str, assignment: str, parts: list[str], language: Language
) -> bytes:
    """Return the notebook with the cell and its heading at the end, unless it is unreadable."""
    client = Path(submit_client.__file__).read_text(encoding="utf-8") + "run_cell(*arguments)"
    arguments = {"arguments": (site, assignment, parts, client_words(language))}
    # With globals of its own, the client neither changes the student's names nor depends on them.
    code = (
        f"# {_TITLE[language]}  ({SUBMIT_MARK})\nexec({client!r}, {arguments!r})  # {SUBMIT_MARK}"
    )
    about = f"<!-- {SUBMIT_MARK} -->\n{_ABOUT[language]}\n<!-- {SUBMIT_MARK} -->"
    cells = [
        new_cell("markdown", about, {"editable": False}),
        new_cell("code", code, {"editable": False, "jupyter": {"source_hidden": True}}),
    ]
    try:
        notebook = json.loads(data)
        if notebook["nbformat_minor"] >= 5:  # older formats forbid a cell's id
            cells = [cell | {"id": f"submit-{cell['cell_type']}"} for cell in cells]
        notebook["cells"] += cells
    except (ValueError, LookupError, TypeError):
        return data
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode(errors="replace") + b"\n"
