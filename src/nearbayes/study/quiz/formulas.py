r"""Renders plain text with LaTeX between `\(` and `\)`, for a terminal or a page."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from html import escape, unescape
from typing import Any

from nearbayes.locale import tr
from nearbayes.text import Text

FORMULA = re.compile(r"\\\(((?:(?!\\\().){1,1000}?)\\\)", re.DOTALL)
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
SCRIPTS = {
    "^": dict(zip("0123456789-+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", strict=True)),
    "_": dict(zip("0123456789ij", "₀₁₂₃₄₅₆₇₈₉ᵢⱼ", strict=True)),
}
# pylatexenc drops the space between two commands, so these bring their own.
SPACED = {"mid": "|", "times": "×", "cdot": "·", "approx": "≈", "propto": "∝", "ne": "≠"}
SPACED |= {"le": "≤", "ge": "≥"}
SYMBOLS = {name: f" {sign} " for name, sign in SPACED.items()}
SYMBOLS |= {"ln": "ln ", "log": "log ", "left": "", "right": ""}
ATOM = re.compile(r"[\d.]+|[^\W\d]+|[^\W\d]\w?|\w*\([^()]*\)")


def plain(text: str) -> str:
    """Return text for a terminal, with formulas such as (2 + α)/(10 + 5α) and no control codes."""
    return CONTROL.sub("\ufffd", _render(text, str, _unicode))


def html(text: str) -> str:
    """Return escaped text for a page, with formulas as MathML."""
    return _render(text, html_with_tex, _mathml)


def html_with_tex(text: str) -> str:
    """Return escaped text for a page that typesets LaTeX by itself."""
    return escape(CONTROL.sub("\ufffd", text)).replace("\n", "<br>")


def formula_problems(text: str) -> list[Text]:
    """Return what in a bank's text would not be typeset as its author meant."""
    problems = [problem for latex in FORMULA.findall(text) for problem in latex_problems(latex)]
    if re.search(r"\\[()]", FORMULA.sub("", text)):
        problems.append(tr(r"a formula is not enclosed. Pair each \( with a \)."))
    return problems


def latex_problems(latex: str) -> list[Text]:
    try:
        _unicode(latex)
        typeset = _mathml(latex)
    except Exception:
        message = tr("cannot typeset `{formula}`. Check its braces and arguments.")
        return [message.format(formula=latex.strip())]
    return [
        tr("the command {name} cannot be shown. Use a plainer one.").format(name=f"\\{name}")
        for name in re.findall(r"\\([a-zA-Z]+)", latex)
        if f"\\{name}" in typeset or not _contexts()[1].get_macro_spec(name)
    ]


def _render(text: str, words: Callable[[str], str], typeset: Callable[[str], str]) -> str:
    def formula(source: str) -> str:
        try:
            return typeset(source)
        except Exception:  # neither library has one base class; `course verify` reports it
            return words(source)

    parts = FORMULA.split(text)
    return "".join(formula(part) if n % 2 else words(part) for n, part in enumerate(parts))


@lru_cache(maxsize=1024)
def _mathml(formula: str) -> str:
    from xml.etree.ElementTree import tostring

    from latex2mathml.converter import convert_to_element

    # The library's own serialiser unescapes its output, which would let markup through.
    root = convert_to_element(formula)
    for element in root.iter():
        element.text = unescape(element.text or "")
        for attribute in ("href", "style", "class"):
            element.attrib.pop(attribute, None)
    return tostring(root, encoding="unicode", short_empty_elements=False)


@lru_cache(maxsize=1024)
def _unicode(formula: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text
    from pylatexenc.latexwalker import LatexWalker

    parsing, writing = _contexts()
    source = re.sub(r"(?<!\\)%", r"\\%", formula)  # a percent sign, not a comment
    nodes = LatexWalker(source, parsing, tolerant_parsing=False).get_latex_nodes()[0]
    spaces = {"between-macro-and-chars": False, "between-latex-constructs": True}
    writer = LatexNodes2Text(writing, strict_latex_spaces=spaces)
    text = " ".join(writer.nodelist_to_text(nodes).split())
    return re.sub(r"\b(log|ln) (?=[_₀-₉(])", r"\1", text)


@cache
def _contexts() -> tuple[Any, Any]:
    """Return pylatexenc's rules, plus the brackets that keep a fraction or a power's meaning."""
    from pylatexenc import latex2text, latexwalker, macrospec

    parsing = latexwalker.get_default_latex_context_db()
    scripts = [macrospec.SpecialsSpec(s, macrospec.MacroStandardArgsParser("{")) for s in SCRIPTS]
    fractions = [macrospec.MacroSpec(name, "{{") for name in ("frac", "dfrac", "tfrac")]
    parsing.add_context_category("nearbayes", fractions, specials=scripts, prepend=True)
    macros = SYMBOLS | {"frac": _fraction, "dfrac": _fraction, "tfrac": _fraction, "sqrt": _root}
    writing = latex2text.get_default_latex_context_db()
    writing.add_context_category(
        "nearbayes",
        [latex2text.MacroTextSpec(name, rule) for name, rule in macros.items()],
        specials=[latex2text.SpecialsTextSpec(sign, _script) for sign in SCRIPTS],
        prepend=True,
    )
    return parsing, writing


# pylatexenc hands its writer only to a rule with a parameter named `l2tobj`.
def _fraction(node: Any, l2tobj: Any) -> str:
    return "/".join(map(_bracketed, _arguments(node, l2tobj)))


def _root(node: Any, l2tobj: Any) -> str:
    degree, radicand = _arguments(node, l2tobj)
    return f"{_bracketed(radicand)}^(1/{degree})" if degree else f"√{_bracketed(radicand)}"


def _script(node: Any, l2tobj: Any) -> str:
    sign, (text,) = node.specials_chars, _arguments(node, l2tobj)
    small = SCRIPTS[sign]
    return "".join(map(small.__getitem__, text)) if {*text} <= {*small} else sign + _bracketed(text)


def _arguments(node: Any, writer: Any) -> list[str]:
    return [writer.node_arg_to_text(node, n).strip() for n in range(len(node.nodeargd.argnlist))]


def _bracketed(text: str) -> str:
    return text if ATOM.fullmatch(text) else f"({text})"
