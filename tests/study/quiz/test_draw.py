import pytest
from quiz_samples import asked, bank_of

from nearbayes.text import UserError

DRAWN = "type: number, prompt: 'Twice <<n>>?', draw: {n: 'randint(0, 9)'}"


def test_a_seed_fixes_the_numbers_and_the_reference_gives_the_answer(study_of):
    study, bank = study_of(bank_of(f"id: q, {DRAWN}, answer: double(n), explanation: <<answer>>"))
    tries = [study.library.ask(bank, bank.questions[0]) for _ in range(40)]
    assert len({question.prompt for question in tries}) > 3
    for question in tries:
        assert question == study.library.ask(bank, bank.questions[0], question.seed)
        assert question.explanation.en == question.solution == str(2 * int(question.prompt.en[6]))


def test_numbers_are_redrawn_until_required_and_told_apart():
    fields = f"{DRAWN}, require: [n < 5], answer: n + n, mistakes: [{{answer: n * n, why: W}}]"
    assert {asked(fields, seed).prompt.en[6] for seed in range(40)} == {"1", "3", "4"}


def test_shuffling_moves_the_right_choice_and_its_letter():
    fields = "type: single, prompt: P, choices: [{text: x, correct: true}, {text: y}, {text: z}]"
    tries = [asked(fields, seed, shuffle=True) for seed in range(20)]
    assert {question.solution for question in tries} == {"A", "B", "C"}
    assert all(q.choices["ABC".index(q.solution)].text.en == "x" for q in tries)


def test_a_fixed_question_has_no_placeholders():
    assert asked("type: number, answer: 1, prompt: a <<b>> c").prompt.en == "a <<b>> c"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (f"{DRAWN}, answer: n, require: [n > 9]", "rarely or never holds"),
        (f"{DRAWN}, answer: m", "'m' is not defined"),
        (f"{DRAWN}, answer: n / 0", "ZeroDivisionError"),
        (f"{DRAWN}, answer: inf", "must be one number"),
        ("type: number, prompt: P, answer: 2^3", r"for a power, \*\*"),
        ("type: number, prompt: P, answer: '1:30'", "cannot read"),
        ("type: number, prompt: P, answer: '1,000'", "must be one number"),
        ("type: number, prompt: P, answer: 1, mistakes: [{answer: 2/2, why: W}]", "cannot be told"),
        (
            "type: single, prompt: P, choices: [{text: x, correct: true}, {text: x}]",
            "read the same",
        ),
    ],
)
def test_a_question_that_cannot_be_drawn_says_where_and_why(fields, cause):
    with pytest.raises(UserError, match=rf"^b\.yaml:4: in 'q', .*{cause}"):
        asked(fields)


@pytest.mark.parametrize(
    "expression",
    [
        '__import__("os").getpid()',
        'len(open("README.md"))',
        "os.getpid()",
        "len(double.__globals__)",
        "(1).real",
        'eval("1")',
        "(lambda: 1)()",
        "sum([n for n in [1]])",
        'len(f"{1:9}")',
        'len("%9d" % 1)',
        "len([0] * 9)",
        "1 << 9",
        "9 ** 9999",
        "len(sample(0, 9999, 5000))",
        "(n := 1)",
    ],
)
def test_a_bank_can_only_do_arithmetic(study_of, expression):
    study, bank = study_of(bank_of(f"id: q, type: number, prompt: P, answer: '{expression}'"))
    with pytest.raises(UserError, match=r"bank\.yaml:4: in 'q'"):
        study.library.ask(bank, bank.questions[0])


def test_values_cannot_multiply_in_size():
    chain = ", ".join(f"v{n + 1}: '[v{n}, v{n}]'" for n in range(12))
    with pytest.raises(UserError, match="at most 1000 items"):
        asked(f"type: number, prompt: P, answer: 1, draw: {{v0: 1, {chain}}}")
