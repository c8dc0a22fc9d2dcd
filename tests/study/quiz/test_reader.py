import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from quiz_samples import EXAMPLE, bank_of, ones

from nearbayes.study.quiz.reader import MAX_BYTES, parse_bank, read_bank
from nearbayes.text import Text, UserError, has_chinese


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("correct: true, ", "", 9, "no right choice"),
        ("{text: Yes,", "{text: Yes, correct: yes,", 9, "`single` with 2 right choices"),
        ("id: unknown-word", "id: by-hand", 9, "'by-hand' is repeated from line 4"),
        (
            "    explanation: Add",
            "    answer: 1\n    explanation: Add",
            8,
            "key `answer` is repeated",
        ),
        ("explanation: Add", "explantion: Add", 8, "unknown field `explantion`"),
        ("{text: Yes,", "{text: Yes, surely,", 14, "unknown field `surely`"),
        ("zh: 平滑", "fr: Lissage", 2, "unknown field `fr`"),
        ("type: number", "type: essay", 5, "unknown type 'essay'"),
        ("    type: number\n", "", 4, "`type` is missing"),
        ("answer: 3/15", "places: 2", 4, "`answer` is missing"),
        ("answer: 3/15", "answer: [1]", 7, "expected text"),
        ("answer: 3/15", "answer: 1\n    tolerance: some", 8, "expected a plain number"),
        ("answer: 3/15", "answer: 1\n    tolerance: 2", 8, "must be < 1"),
        ("correct: true", "correct: perhaps", 13, "true or false"),
        ("id: smoothing", "id: ../up", 1, "letters, digits"),
        ("Add 1 above", "Hint: add 1 above", 8, "bad YAML"),
        ("    answer:", "\tanswer:", 7, "not tabs"),
        ("id: smoothing", "```yaml\nid: smoothing", 1, "``` lines"),
        ("id: smoothing", "id:\xa0smoothing", 2, "no-break"),
        ("    answer: ", "    answer：", 8, "plain colon"),
        ("prompt: A word", "prompt: #1 word", 6, "`prompt` is empty"),
        ("zh: 平滑", "zh: ''", 2, "`title` is empty"),
        ("Add 1 above", "Add \x07", 8, "control character"),
        ("Add 1 above and V below.", "*nothing", 8, "unknown alias"),
        ("answer: 3/15", "answer: !!python/object/apply:os.getcwd []", 7, "no ! tags"),
        ("answer: 3/15", "answer: " + "[" * 30, 7, "levels deep"),
        ("columns only.\n", "columns only.\n---\nid: more", 17, "one bank"),
        (
            "questions:",
            "goals: [{text: G, questions: [lost]}]\nquestions:",
            3,
            "no question 'lost'",
        ),
        ("questions:", "goals: [{text: G}]\nquestions:", 3, "nothing can meet"),
    ],
)
def test_an_error_names_file_line_and_cause(old, new, line, cause):
    with pytest.raises(UserError) as error:
        parse_bank(EXAMPLE.replace(old, new), "bank.yaml")
    assert str(error.value).startswith(f"bank.yaml:{line}: ")
    assert cause in str(error.value)
    assert has_chinese(error.value.text.zh)


@pytest.mark.parametrize("source", ["", "# nothing", "text", "- a", "id: b\ntitle: B"])
def test_a_file_that_is_no_bank(source):
    with pytest.raises(UserError, match=r"^bank\.yaml:1: "):
        parse_bank(source, "bank.yaml")


@pytest.mark.parametrize("text", ["No", "1:30", "0123", "1e-4", "null", "~", "1.10", "2027-01-02"])
def test_text_stays_as_typed(text):
    bank = parse_bank(EXAMPLE.replace("Add 1 above and V below.", text), "b")
    assert bank.questions[0].explanation == Text(text, text)


def test_a_missing_language_falls_back_and_aliases_work():
    bank = parse_bank(
        bank_of(
            "id: a, type: number, answer: 1, prompt: &p {zh: 问}",
            "id: b, type: number, answer: 1, prompt: *p",
        ),
        "b",
    )
    assert [question.prompt for question in bank.questions] == [Text("问", "问")] * 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "b.yaml").write_text(EXAMPLE, encoding, newline="\r\n")
    bank, clean = read_bank(tmp_path / "b.yaml"), parse_bank(EXAMPLE, "b")
    assert (bank.title, bank.questions) == (clean.title, clean.questions)


def test_limits_of_size(tmp_path):
    (tmp_path / "b.yaml").write_text("#" * (MAX_BYTES + 1))
    with pytest.raises(UserError, match="Split it"):
        read_bank(tmp_path / "b.yaml")
    with pytest.raises(UserError, match="<= 2000"):
        parse_bank(bank_of(*ones(*range(2001))), "b")


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    st.integers(0, len(EXAMPLE)), st.integers(0, 9), st.text("{}[]:,-&*!|>'\"#?\n\t a", max_size=3)
)
def test_a_typo_gives_a_bank_or_a_located_error(start, length, typo):
    try:
        assert parse_bank(EXAMPLE[:start] + typo + EXAMPLE[start + length :], "b").questions
    except UserError as error:
        assert str(error).split(":")[1].isdigit()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_text_that_a_hash_would_cut_short_is_refused(newline):
    def front(text):
        lines = ["id: b", "title: 平滑", "cards:", "- id: c", "  back: B", f"  front: {text}"]
        return parse_bank(newline.join(lines), "b.yaml").cards[0].front.en

    assert [front(t) for t in ("'Is #1 right?'", "C# # a comment")] == ["Is #1 right?", "C#"]
    for text in ("Is #1 right?", "样本 #1 对吗？"):
        with pytest.raises(UserError, match=r"b\.yaml:6: # starts a comment"):
            front(text)
