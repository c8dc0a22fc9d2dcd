"""The kinds of field that pages read, and the answers that are not pages."""

from typing import Annotated
from urllib.parse import quote

from fastapi import Form
from fastapi.responses import RedirectResponse, Response
from pydantic import AfterValidator


def unix_lines(text: str) -> str:
    """Undo the CRLF line ends with which a browser sends a form's text."""
    return text.replace("\r\n", "\n").encode(errors="replace").decode()


Field = Annotated[str, Form(), AfterValidator(unix_lines)]
Flag = Annotated[bool, Form()]


def redirect(url: str) -> Response:
    return RedirectResponse(url, 303)


def attachment(filename: str, data: bytes) -> Response:
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{quote(filename, safe='')}"}
    return Response(data, headers=headers, media_type="application/octet-stream")
