from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nearbayes.cli import layout
from nearbayes.study.quiz.formulas import formula_problems, html, plain


@pytest.mark.parametrize(
    ("latex", "shown"),
    [
        (r"\frac{2 + \alpha}{10 + \alpha V}", "(2 + α)/(10 + α V)"),
        (r"\frac{3}{15} \times \frac{1}{2}", "3/15 × 1/2"),
        (r"\frac{1}{\frac{2}{3}}", "1/(2/3)"),
        (r"\sqrt{\sum_i (x_i - y_i)^2}", "√(∑ᵢ (xᵢ - yᵢ)²)"),
        (r"65^{1/3} \approx 10^{-8}", "65^(1/3) ≈ 10⁻⁸"),
        (r"\sqrt[3]{8}", "8^(1/3)"),
        (r"P(\text{垃圾} \mid w)", "P(垃圾 | w)"),
        (r"O(D \log N)", "O(D log N)"),
        (r"\log_2 N + \ln(x)", "log₂ N + ln(x)"),
        (r"5% + 5\% = 0.1", "5% + 5% = 0.1"),
    ],
)
def test_a_formula_keeps_its_meaning_in_a_terminal(latex, shown):
    assert plain(rf"So \({latex}\).") == f"So {shown}."
    assert formula_problems(rf"\({latex}\)") == []


@pytest.mark.parametrize("text", ["$5 or $6", "[x] [/bold]", "a_b^2 {c} 50%", r"C:\new *x* `y`"])
def test_plain_text_is_left_alone(text):
    assert plain(text) == html(text) == text


def test_markup_and_control_codes_stay_text():
    assert "\x1b" not in plain("\x1b[2J")
    page = fromstring("<p>" + html(r"<b> & \(\frac{a}{\text{<i>}} \href{x}{y}\)") + "</p>")
    tags = {element.tag.rpartition("}")[2] for element in page.iter()}
    assert {"math", "mfrac"} <= tags
    assert not {"b", "i"} & tags
    assert not any("href" in element.attrib for element in page.iter())
    assert "<b> & a<i>" in "".join(page.itertext())


@pytest.mark.parametrize("text", [r"\(\frac{1\)", r"\(\nosuch x\)", r"\(x", r"\(x^\)"])
def test_a_broken_formula_is_reported_and_still_shown(text):
    assert formula_problems(text)
    assert plain(text)
    assert html(text)


@settings(derandomize=True, max_examples=80, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(["word ", "a\n", "似然", "，x ", "（词）", "“free” "]), max_size=40)
)
def test_wrapping_fits_the_screen_and_loses_nothing(pieces):
    text = "".join(pieces)
    wrapped = layout.wrap(text, 24, "A) ")
    assert max(map(layout.width, wrapped.split("\n"))) <= 24
    assert "".join(wrapped.split()) == "A)" + "".join(text.split())


def test_a_chinese_line_does_not_start_with_a_comma():
    assert layout.wrap("先验似然，后验", 8) == "先验似\n然，后验"
