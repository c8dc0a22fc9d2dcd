"""The built-in banks."""

import math
import re
from collections import Counter
from fractions import Fraction
from statistics import NormalDist

import pytest

from nearbayes.course import run_module
from nearbayes.study.quiz.bank import ExplainQuestion, SingleQuestion
from nearbayes.study.quiz.formulas import plain
from nearbayes.study.quiz.marking import mark
from nearbayes.study.quiz.numbers import show_number
from nearbayes.study.quiz.reader import parse_bank
from nearbayes.study.quiz.verify import problems
from nearbayes.text import EMPTY, LANGUAGES


@pytest.fixture(scope="module")
def questions(library):
    return {q.id: (bank, q) for bank in library.banks.values() for q in bank.questions}


@pytest.fixture(scope="module")
def tasks(library):
    return {name for a in library.course.assignments.values() for name in a.task_names}


def test_the_banks_verify(library):
    assert problems(library.course, draws=20) == []


def test_there_is_enough_and_the_chapters_own_are_there(library, questions, tasks):
    computed = [
        q
        for _, q in questions.values()
        if q.draw and tasks & set(re.findall(r"\w+", " ".join([q.answer, *q.draw.values()])))
    ]
    cards = {card.id for bank in library.banks.values() for card in bank.cards}
    assert (len(questions) >= 80, len(computed) >= 15, len(cards) >= 25) == (True, True, True)
    self_test = "k-one drop-evidence three-fifteenths conditional-independence vocabulary-first"
    errata = "scale-before-folds always-scale rescued-score outside-vocabulary odd-k"
    assert {*self_test.split(), *errata.split(), "tree-in-high-dimensions"} <= questions.keys()
    assert {"posterior-card", "smooth-both", "logs-card", "vocabulary-card"} <= cards


def test_every_task_is_on_the_checklist(library, tasks):
    assert {t for bank in library.banks.values() for g in bank.goals for t in g.tasks} == tasks


def test_every_catalogued_mistake_has_one_question(library, questions):
    treated = Counter(name for _, question in questions.values() for name in question.treats)
    assert max(treated.values()) == 1
    named = {
        (wrong.task, wrong.mistake.id)
        for name in library.course.assignments
        for wrong in run_module(library.course.mistakes_path(name)).catalogue.implementations
        if wrong.mistake.explanation
    }
    assert named
    assert {(t, m) for t, m in named if m not in treated and f"{t}/{m}" not in treated} == set()


def test_everything_is_explained_in_both_languages(library, questions):
    for _, question in questions.values():
        if isinstance(question, ExplainQuestion):
            assert re.search("[\u4e00-\u9fff]", question.explanation.zh)
            continue
        wrong = getattr(question, "mistakes", None) or [
            c for c in question.choices if not c.correct
        ]
        whys = [entry.why for entry in wrong]
        assert EMPTY not in whys
        assert len(set(whys)) == len(whys) > 0
        for text in (question.prompt, question.explanation, *whys):
            assert re.search("[\u4e00-\u9fff]", text.zh), question.id
    assert all(c.back.en != c.back.zh for bank in library.banks.values() for c in bank.cards)


@pytest.mark.parametrize("language", LANGUAGES)
def test_neither_place_nor_length_gives_the_right_choice_away(questions, language):
    singles = [q.choices for _, q in questions.values() if isinstance(q, SingleQuestion)]

    def score(rank):
        """The share right when always picking the best-ranked choice, and guessing among ties."""
        total = 0
        for choices in singles:
            ranks = [rank(n, len(plain(c.text[language]))) for n, c in enumerate(choices)]
            best = [c for c, r in zip(choices, ranks, strict=True) if r == max(ranks)]
            total += sum(choice.correct for choice in best) / len(best)
        return total / len(singles)

    by_place = [lambda n, _, place=place: n == place for place in range(4)]
    for rank in (lambda _, length: length, lambda _, length: -length, *by_place):
        assert 0.12 < score(rank) < 0.36


@pytest.mark.parametrize(
    ("id", "right", "slip"),
    [
        ("three-fifteenths", "0.2", "0.3"),
        ("free-word", "77.4%", "80%"),
        ("evidence", "0.1475", "0.144"),
        ("rescued-score", "0.0000144", "0.000048"),
        ("four-emails", "1/3", "3/7"),
        ("win-free-quantum", "75%", "1/27"),
        ("eight-emails", "90.39%", "0.909"),
        ("brier", "0.37", "0.35"),
        ("age-income", "4e6", "10^8"),
    ],
)
def test_worked_answers(library, questions, id, right, slip):
    asked = library.ask(*questions[id])
    assert mark(asked, right).correct
    assert (mark(asked, slip).correct, len(mark(asked, slip).remarks)) == (False, 1)


def test_skipping_the_step_under_test_is_never_right(library, questions):
    for seed in range(200):
        assert not mark(library.ask(*questions["weighted-vote"], seed), "2").correct
        asked = library.ask(*questions["additive"], seed)
        count, total = re.findall(r"\d+", asked.prompt.en)[:2]
        assert not mark(asked, f"{count}/{total}").correct


def bayes(prior, spam, ham):
    return prior * spam / (prior * spam + (1 - prior) * ham)


def classify(a, b, c, d, _):
    likelihoods = [
        (win + 1) ** 2 * (team + 1) / (win + team + 2) ** 3 for win, team in ((a, b), (c, d))
    ]
    return bayes(0.5, *likelihoods)


def gaps(numbers):
    return [abs(a - b) for a, b in zip(numbers, numbers[len(numbers) // 2 :], strict=False)]


# Each works from the numbers in the English prompt, without the reference solutions.
BY_HAND = {
    "kth-neighbour": lambda *n: sorted(range(5), key=lambda i: abs(n[2 + i] - n[8]))[int(n[7]) - 1],
    "weighted-vote": lambda *n: max(1 / n[1], 1 / n[3] + 1 / n[5]),
    "euclidean": lambda *n: math.dist(n[:3], n[3:]),
    "manhattan": lambda *n: sum(gaps(n)),
    "minkowski": lambda p, *n: sum(gap**p for gap in gaps(n)) ** (1 / p),
    "chebyshev": lambda *n: max(gaps(n)),
    "scale": lambda *n: math.sqrt(sum((x - sum(n) / 4) ** 2 for x in n) / 4),
    "z-score": lambda mean, deviation, x, *_: (x - mean) / deviation,
    "root-point": lambda *n: sorted(n[::2])[2],
    "child-point": lambda _, *n: sorted(n[1::2])[1],
    "contrast": lambda a, b, c, q: (max(a, b, c) - q) / (min(a, b, c) - q) - 1,
    "one-word": bayes,
    "two-words": lambda prior, a, b, c, d: bayes(prior, a * b, c * d),
    "base-rate": lambda _, __, frauds, hit, alarm: bayes(frauds / 1000, hit, alarm),
    "laplace": lambda total, count, size: (count + 1) / (total + size),
    "additive": lambda count, total, size, alpha: (count + alpha) / (total + alpha * size),
    "class-row": lambda *n: (n[1] + 1) / (sum(n[:4]) + 4),
    "priors": lambda *n: sum(n[5:10]) / 5,
    "classify": classify,
    "log-score": lambda prior, a, b, m, n: prior + m * a + n * b,
    "from-logs": lambda spam, ham: 1 / (1 + math.exp(ham - spam)),
    "bernoulli-estimate": lambda *n: (sum(map(bool, n[:5])) + 1) / 7,
    "bernoulli-score": lambda n, win, team, _: (win + 1) * (n - team + 1) / (n + 2) ** 2,
    "gaussian-density": lambda a, b, x: NormalDist((a + b) / 2, (b - a) / 2).pdf(x),
}


def by_hand(id, prompt):
    if id == "vocabulary-size":
        return len(set(" ".join(re.findall("“(.*?)”", prompt)).lower().split()))
    return BY_HAND[id](*map(Fraction, re.findall(r"-?\d+(?:\.\d+)?", prompt)))


def test_each_drawn_answer_follows_from_its_prompt_and_ends_its_explanation(library, questions):
    drawn = [(bank, q) for bank, q in questions.values() if q.draw]
    for bank, question in drawn:
        tries = [library.ask(bank, question, seed) for seed in range(12)]
        assert len({asked.prompt for asked in tries}) >= 5
        for asked in tries:
            expected = float(by_hand(asked.id, plain(asked.prompt.en)))
            assert asked.answer.value == pytest.approx(expected), asked.prompt.en
            for language in LANGUAGES:
                assert asked.solution in asked.explanation[language], asked.prompt.en
            for slip in asked.mistakes:
                verdict = mark(asked, show_number(slip.value))
                assert not verdict.correct
                assert [remark.why for remark in verdict.remarks] == [slip.why]


def test_the_bank_in_the_manual_runs(library):
    manual = "".join(page.read_text("utf-8") for page in library.course.root.glob("docs/*/*.md"))
    (source,) = re.findall(r"```yaml\n(id: my-smoothing\n.*?)```", manual, re.S)
    bank = parse_bank(source, "manual")
    assert [library.ask(bank, q, shuffle=False).solution for q in bank.questions[:2]] == [
        "0.2",
        "A",
    ]
    assert library.ask(bank, bank.questions[2]).mistakes
