"""Renders the templates, and gives them their filters. Values are escaped by default."""

import base64
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlencode

from jinja2 import (
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    PrefixLoader,
    StrictUndefined,
    pass_context,
)
from jinja2.runtime import Context
from markupsafe import Markup

from nearbayes.locale import tr
from nearbayes.report import TaskResult
from nearbayes.report.html import points, task_html
from nearbayes.scoring import EXCLUSIONS
from nearbayes.study.quiz import formulas
from nearbayes.text import Language, Text
from nearbayes.web.request.lesson_links import LessonLinks
from nearbayes.web.request.markdown import docstring_html, formula, prose_html

if TYPE_CHECKING:
    from nearbayes.web.request.context import RequestContext


def render(context: "RequestContext", template: str, values: dict[str, Any]) -> str:
    request, language = context.request, context.language
    # A page that answers a form has no address of its own to reopen in the other language.
    here, query = ("", {**request.query_params}) if request.method == "GET" else ("/", {})
    other = f"{here}?{urlencode(query | {'lang': 'en' if language == 'zh' else 'zh'})}"
    environment = _environment(context.site.course.root, language)
    shared = {"context": context, "other_language": other, "lessons": LessonLinks(context)}
    return environment.get_template(template).render(values | shared)


@cache
def _environment(course: Path, language: Language) -> Environment:
    """Return the templates in one language.

    `{{ text }}` shows a `Text`, and `tr(message)` one of the engine's messages. A course's own
    templates have no catalogue, and write `t(english, chinese)`.
    """

    @pass_context  # which keeps Jinja from applying it to the template's own text
    def localise(_: Context, value: object) -> object:
        return value[language] if isinstance(value, Text) else value

    def translate(message: str, **values: object) -> str:
        return tr(message).format(**values)[language]

    def choose(en: str, zh: str, **values: object) -> str:
        return Text(en, zh).format(**values)[language]

    def typeset(text: Text) -> Markup:
        return Markup(formulas.html(text[language]))

    def feedback(task: TaskResult) -> Markup:
        return Markup(task_html(task, language, prose=prose_html))

    ours = FileSystemLoader(Path(__file__).parents[1] / "templates")
    labs = PrefixLoader({"labs": FileSystemLoader(course / "labs" / "interactive")})
    environment = Environment(
        loader=ChoiceLoader([ours, labs]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=localise,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        tr=translate,
        t=choose,
        language=language,
        points=points,
        formula=formula,
        prose=prose_html,
        exclusions=EXCLUSIONS,
    )
    environment.filters.update(
        typeset=typeset,
        feedback=feedback,
        time=_time,
        contract=docstring_html,
    )
    environment.filters.update(
        number="{:g}".format, segment=lambda text: quote(text, safe=""), svg=_svg, base64=_base64
    )
    return environment


def _time(moment: datetime, zone: bool = False) -> Markup:
    """Show a time in the server's zone, until the page's script puts it into the reader's."""
    shown = f"{moment.astimezone():%Y-%m-%d %H:%M %Z}"
    tag = Markup('<time datetime="{}"{}>{}</time>')
    return tag.format(moment.isoformat(timespec="seconds"), " data-zone" * zone, shown)


def _svg(image: bytes) -> str:
    """Return an address for `<img>`, in which a browser runs none of an SVG's scripts."""
    return f"data:image/svg+xml;base64,{_base64(image)}"


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
