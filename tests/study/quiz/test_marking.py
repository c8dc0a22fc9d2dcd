from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from quiz_samples import asked

from nearbayes.study.quiz.marking import NO_PERCENT_SIGN, TOO_ROUGH, mark
from nearbayes.study.quiz.numbers import Unreadable, parse_number, show_number

quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)
FIFTHS = "0.2|.2|3/15|20%|2e-1|2E-1|０．２|３／１５|２０％|0,2|,2|0。2|0，2"
FIFTHS += "| 3 / 15 |+0.20|20 %|2×10^-1|1,5/7,5|2×10⁻¹|2*10^(-1)|2x10^{-1}"
OTHERS = {
    "−1.5": -1.5,
    "0,125": 0.125,
    "1.234": 1.234,
    "4,000,000": 4e6,
    "4 000 000": 4e6,
    "4.000.000": 4e6,
    "1,234.5": 1234.5,
    "1.234,5": 1234.5,
    "10^8": 1e8,
    "1.44*10**-5": 1.44e-5,
    "10²": 100,
    "400万": 4e6,
    "1 亿": 1e8,
    "5.": 5,
    "0123": 123,
}
NOT_NUMBERS = (
    "|abc|nan|inf|1/0|0/0|1/2/3|1 1/2|3²|万|1万5|1½|1e999|1e-399|1.2.3|1_0|--1|%|.|1,2,3|2+2|0x10"
)


def number(fields):
    return asked(f"type: number, prompt: P, {fields}")


def choices(kind, *texts):
    listed = ", ".join(
        f"{{text: '{t.lstrip('*')}', correct: {t.startswith('*')}, why: w{n}}}"
        for n, t in enumerate(texts)
    )
    return asked(f"type: {kind}, prompt: P, choices: [{listed}]")


@pytest.mark.parametrize(
    ("typed", "value"), [*((t, 0.2) for t in FIFTHS.split("|")), *OTHERS.items()]
)
def test_numbers_are_read_as_people_type_them(typed, value):
    assert parse_number(typed) == value


@pytest.mark.parametrize("typed", [*NOT_NUMBERS.split("|"), pytest.param("9" * 9999, id="long")])
def test_anything_else_is_unreadable(typed):
    with pytest.raises(Unreadable):
        parse_number(typed)


def test_an_ambiguous_comma_is_not_guessed():
    with pytest.raises(Unreadable, match=r"1250 or 1\.250"):
        parse_number("1,250")


@quick
@given(st.text("0123456789.,/%e+-×^ ０．x", max_size=12))
def test_any_reply_is_a_finite_number_or_unreadable(typed):
    try:
        assert abs(parse_number(typed)) < float("inf")
    except Unreadable as error:
        assert error.text.zh


@quick
@given(st.floats(-1e300, 1e300))
def test_a_shown_number_reads_back(value):
    assert parse_number(show_number(value, 17)) == value


@pytest.mark.parametrize(
    ("fields", "right", "wrong"),
    [
        ("answer: 0", ["0", "-0", "0%"], ["0.0000144", "1e-30"]),
        ("answer: 0.0000144", ["1.44e-5", "0.00144%"], ["0", "0.000048", "0.0000145"]),
        ("answer: 1797", ["1797.0"], ["1798", "1797.4"]),
        ("answer: 0.774", ["24/31"], ["0.77", "0.775"]),
        ("answer: 1000.5", ["2001/2"], ["1000", "1001"]),
        ("answer: 24/31", ["0.774", "77.4%", "0.7742", "24/31"], ["0.77", "0.775", "77.4"]),
        ("answer: 1/8, places: 2", ["0.13", "0.12", "0.125"], ["0.1", "0.14"]),
        ("answer: 200, tolerance: 0.01", ["198", "202"], ["197.9", "202.1"]),
        ("answer: -200, tolerance: 1e-2", ["-202"], ["200"]),
        ("answer: 0.1 + 0.2, tolerance: 0", ["0.3"], ["0.30001"]),
    ],
)
def test_tolerance(fields, right, wrong):
    question = number(fields)
    assert [reply for reply in right + wrong if mark(question, reply).correct] == right


@pytest.mark.parametrize(
    ("fields", "precision", "solution"),
    [
        ("answer: 3/15", "", "0.2"),
        ("answer: 1.44e-5", "", "0.0000144"),
        ("answer: 24/31", "Round to 3 decimal places.", "0.774"),
        ("answer: 1/8100", "Round to 6 decimal places.", "0.000123"),
        ("answer: 1/8, places: 2", "Round to 2 decimal places.", "0.13"),
        ("answer: 7/3, places: 0", "Round to a whole number.", "2"),
        ("answer: 5, tolerance: 0.02", "Answer to within 2%.", "5"),
    ],
)
def test_a_question_that_needs_rounding_says_so(fields, precision, solution):
    question = number(fields)
    assert (question.precision.en, question.solution) == (precision, solution)
    assert question.instruction.en.endswith(precision)


@quick
@given(st.fractions(-1000, 1000, max_denominator=5000), st.integers(0, 5))
def test_the_rounded_answer_is_right_and_its_neighbours_are_wrong(value, places):
    question = number(f"answer: {value}, places: {places}")
    unit = Fraction(1, 10**places)
    for steps in (-1, 0, 1):
        reply = round(value, places) + steps * unit
        assert mark(question, str(reply)).correct == (abs(reply - value) <= unit / 2)


def test_a_known_mistake_gets_its_own_explanation():
    question = number(
        "answer: 3/15, mistakes: [{answer: 3/10, why: top}, {answer: 3/11, why: once}]"
    )
    whys = {r: [x.why.en for x in mark(question, r).remarks] for r in ("0.3", "0.273", "0.2", "7")}
    assert whys == {"0.3": ["top"], "0.273": ["once"], "0.2": [], "7": []}


@pytest.mark.parametrize(
    ("reply", "whys"),
    [
        ("77%", [TOO_ROUGH]),
        ("0.77", [TOO_ROUGH]),
        ("77.4", [NO_PERCENT_SIGN]),
        ("7740%", []),
        ("0.78", []),
        ("1", []),
    ],
)
def test_a_miswritten_answer_is_wrong_and_is_told_why(reply, whys):
    verdict = mark(number("answer: 24/31"), reply)
    assert (verdict.correct, [remark.why for remark in verdict.remarks]) == (False, whys)


@pytest.mark.parametrize("reply", ["b", "B", "Ｂ", "b)", "(B)", "No, never", " no,  NEVER. "])
def test_a_choice_by_letter_or_text(reply):
    assert mark(choices("single", "Yes", "*No, never", "3"), reply).correct


@pytest.mark.parametrize("reply", ["", "d", "ab", "a,b", "2", "maybe", ","])
def test_an_unclear_single_choice_is_unreadable(reply):
    with pytest.raises(Unreadable, match="A to C"):
        mark(choices("single", "Yes", "*No", "3"), reply)


@pytest.mark.parametrize("reply", ["ac", "C A", "a,c", "Ａ，Ｃ", "A、C", "red; blue", "a, blue"])
def test_several_choices(reply):
    assert mark(choices("multiple", "*red", "green", "*blue"), reply).correct


@pytest.mark.parametrize(("reply", "remarks"), [("a", "AC"), ("abc", "ABC"), ("b", "BAC")])
def test_multiple_choice_needs_the_exact_set(reply, remarks):
    verdict = mark(choices("multiple", "*red", "green", "*blue"), reply)
    assert not verdict.correct
    assert "".join(remark.letter for remark in verdict.remarks) == remarks


def test_a_word_is_a_text_before_it_is_letters_and_a_lone_letter_is_a_label():
    question = choices("multiple", "b", "good", "*bad", "Good")
    assert [mark(question, r).picked for r in ("bad", "b", "Good")] == [(2,), (1,), (3,)]


def test_the_letters_that_a_page_sends_are_labels_even_if_a_choice_reads_the_same():
    question = choices("multiple", "*x", "*y", "A,B", "a, b")
    assert [mark(question, reply).picked for reply in ("A,B", question.solution)] == [(0, 1)] * 2
    assert mark(choices("single", "x", "y", "*A, B"), "a, b").correct


@pytest.mark.parametrize("typed", ["1/2*10**3", "1/2×10^3", "1/2 x 10³"])
def test_a_power_of_ten_after_a_fraction_is_not_guessed(typed):
    with pytest.raises(Unreadable):
        parse_number(typed)


def test_an_authors_fraction_times_a_power_of_ten_is_read_as_python():
    solutions = [number(f"answer: {a}").solution for a in ("1/2*10**3", "1/2e3", "2*10**3/10**2")]
    assert solutions == ["500", "0.0005", "20"]
