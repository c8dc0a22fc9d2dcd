"""The built-in lessons: their arithmetic, their measured figures and the links into them."""

import csv
import math
import re
from collections import Counter
from itertools import pairwise

import pytest
from sklearn.datasets import load_digits, load_wine
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.model_selection import (
    GridSearchCV,
    StratifiedKFold,
    cross_val_score,
    train_test_split,
)
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from nearbayes.course import Course
from nearbayes.study.lessons.document import read_lesson, walk
from nearbayes.study.lessons.verify import problems
from nearbayes.study.quiz.library import Library
from nearbayes.study.quiz.verify import known_mistakes
from nearbayes.text import LANGUAGES, has_chinese

COURSE = Course()
LIBRARY = Library(COURSE)
LESSONS = LIBRARY.lessons.by_name
NUMBER = r"\d+(?:\.\d+)?%?"
# Figures that an example is given, and that follow from nothing.
GIVEN = {"knn": {"60"}}
TO_PYTHON = {
    r"\\frac\{([^{}]*)\}\{([^{}]*)\}": r"((\1)/(\2))",
    r"\\times": "*",
    r"(\d) \\pi": r"\1 * pi",
    r"\\%": "/100",
    r"\^": "**",
    r"\{": "(",
    r"\}": ")",
    r"\\": "",
}


def contents(name, language, *kinds):
    tokens = read_lesson(LESSONS[name], language).tokens
    return [token.content.strip() for _, token in walk(tokens) if token.type in kinds]


def formulas(name, language):
    return contents(name, language, "math_inline", "math_block")


def figures(name, language):
    """The decimals, percentages and large numbers in a lesson's prose and tables."""
    prose = re.sub(r"(\d),(\d{3})", r"\1\2", " ".join(contents(name, language, "text")))
    return {n for n in re.findall(NUMBER, prose) if not n.isdigit() or int(n) > 40}


def value(latex):
    """The value of one side of an equation, or None if it holds a variable."""
    for pattern, replacement in TO_PYTHON.items():
        latex = re.sub(pattern, replacement, latex)
    if re.search(r"[^\d.+\-*/() ]", re.sub(r"\b(sqrt|ln|pi|e)\b", "", latex)):
        return None
    return eval(latex, {"sqrt": math.sqrt, "ln": math.log, "pi": math.pi, "e": math.e})


def equations(formula):
    """Each pair of neighbouring sides that are numbers, with the sign between them."""
    parts = [part.strip() for part in re.split(r"(=|\\approx)", formula)]
    for sign, (left, right) in zip(parts[1::2], pairwise(parts[::2]), strict=True):
        if value(left) is not None and value(right) is not None:
            yield left, sign, right


def holds(left, sign, right):
    """`=` must be exact, and `≈` right to the last digit that is shown."""
    if sign == "=":
        return math.isclose(value(left), value(right), rel_tol=1e-12)
    places = len(right.removesuffix(r"\%").partition(".")[2]) + 2 * right.endswith("%")
    return abs(value(left) - value(right)) <= 0.5 * 10**-places


def emails(name):
    with (COURSE.root / f"labs/data/{name}.csv").open(encoding="utf-8") as file:
        _, *rows = csv.reader(file)
    return [text for text, _ in rows], [int(label) for _, label in rows]


def spam_filter(name, **options):
    return make_pipeline(CountVectorizer(**options), MultinomialNB()).fit(*emails(name))


@pytest.fixture(scope="module")
def digits():
    """For each way of scaling: k, the weights, and the accuracy in validation and on the test."""
    X, y = load_digits(return_X_y=True)
    train, test, y_train, y_test = train_test_split(
        X, y, test_size=0.2, stratify=y, random_state=42
    )

    def search(step, prepare=lambda rows: rows):
        grid = {
            "kneighborsclassifier__n_neighbors": [1, 3, 5, 7, 9],
            "kneighborsclassifier__weights": ["uniform", "distance"],
        }
        found = GridSearchCV(make_pipeline(step, KNeighborsClassifier()), grid, cv=5)
        score = found.fit(prepare(train), y_train).score(prepare(test), y_test)
        return (*found.best_params_.values(), f"{found.best_score_:.2%}", f"{score:.2%}")

    with threadpool_limits(1):
        before = search("passthrough", StandardScaler().fit(train).transform)
        return {"inside": search(StandardScaler()), "before": before, "none": search("passthrough")}


@pytest.fixture(scope="module")
def measured(digits):
    """What each lesson quotes from a data set, measured again with scikit-learn."""
    X, y = load_wine(return_X_y=True)
    models = (make_pipeline(s, KNeighborsClassifier()) for s in ("passthrough", StandardScaler()))
    wine = [f"{cross_val_score(model, X, y).mean():.1%}" for model in models]
    eight = spam_filter("eight_emails", stop_words="english")
    new = ["Get your free cash discount today", "Project report update meeting next week"]
    rows, columns = map(str, load_digits().data.shape)
    return {
        "distances": {*wine, digits["inside"][3], digits["none"][3]},
        "knn": {rows, *digits["inside"][2:]},
        "kdtree": {columns},
        "naive_bayes": {
            str(len(eight[0].vocabulary_)),
            *(f"{p:.2%}" for p in eight.predict_proba(new)[:, 1]),
        },
        "pipeline": {figure for result in digits.values() for figure in result[2:]},
    }


def test_every_assignment_has_a_lesson_and_no_link_is_dead():
    assert list(LESSONS) == list(COURSE.assignments)
    assert problems(COURSE) == []


def test_every_mistake_question_and_goal_links_to_a_section():
    named = [name.split("/") for name in known_mistakes(COURSE) if "/" in name]
    assert len(named) > 300
    assert all(LIBRARY.lessons.for_task(task, mistake).section for task, mistake in named)
    for bank in LIBRARY.banks.values():
        for item in (*bank.questions, *bank.goals):
            assert "#" in item.lesson, item
    led_to = [quiz for lesson in LESSONS.values() for quiz in lesson.quizzes]
    assert sorted(led_to) == sorted(LIBRARY.banks)


@pytest.mark.parametrize("name", LESSONS)
def test_both_languages_have_the_same_sections_formulas_and_figures(name):
    english, chinese = (read_lesson(LESSONS[name], language) for language in LANGUAGES)
    assert list(english.sections) == list(chinese.sections)
    assert has_chinese(chinese.title)
    with_digits = [
        Counter(formula for formula in formulas(name, language) if re.search(r"\d", formula))
        for language in LANGUAGES
    ]
    assert with_digits[0] == with_digits[1]
    assert figures(name, "en") == figures(name, "zh")


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", LESSONS)
def test_every_figure_is_computed_or_measured(name, language, measured):
    found = [equation for formula in formulas(name, language) for equation in equations(formula)]
    assert found
    assert [equation for equation in found if not holds(*equation)] == []
    computed = set(re.findall(NUMBER, " ".join(map(" ".join, found)).replace("\\%", "%")))
    quoted = measured.get(name, set())
    assert quoted <= figures(name, language)
    assert figures(name, language) - computed - quoted <= GIVEN.get(name, set())


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_cites_no_textbook_and_its_chinese_pictures_have_no_english(name):
    for language in LANGUAGES:
        assert not re.search("textbook|chapter|教材", " ".join(contents(name, language, "text")))
    document = read_lesson(LESSONS[name], "zh")
    for _, token in walk(document.tokens):
        if token.type == "image":
            picture = document.figure(token.attrs["src"]).read_text(encoding="utf-8")
            assert not re.search(r"[a-z]{3}[^<>]*</text>", picture)


def test_the_arithmetic_check_notices_a_wrong_figure():
    for wrong in (r"\frac{24}{31} \approx 77.5\%", r"0.3 \times 0.8 = 0.25", r"1/3 = 0.333"):
        assert [holds(*equation) for equation in equations(wrong)] == [False]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_is_short_has_no_stray_markup_and_defines_no_function(name, language):
    prose = " ".join(contents(name, language, "text"))
    assert not re.search(r"[$*\\]|\{#", prose)
    assert len(prose.split()) < 1000 if language == "en" else len(prose) < 2500
    assert "def " not in " ".join(contents(name, language, "fence"))


def test_the_settings_that_the_searches_choose(digits):
    chosen = [result[:2] for result in digits.values()]
    assert chosen == [(5, "uniform"), (5, "distance"), (1, "uniform")]
    texts, labels = emails("sixteen_texts")
    train, test, y_train, y_test = train_test_split(
        texts, labels, test_size=0.25, stratify=labels, random_state=42
    )
    search = GridSearchCV(
        spam_filter("sixteen_texts"),
        {"multinomialnb__alpha": [0.5, 1, 2]},
        cv=StratifiedKFold(3, shuffle=True, random_state=42),
        scoring="f1",
    ).fit(train, y_train)
    result = (*search.best_params_.values(), search.best_score_, search.score(test, y_test))
    assert result == (0.5, 1, 1)


def test_the_worked_models_are_those_of_scikit_learn():
    model = spam_filter("four_emails")
    table = [value(f) for f in formulas("naive_bayes", "en") if re.fullmatch(r"\d/9", f)]
    assert table == pytest.approx(math.e ** model[1].feature_log_prob_.T.ravel())
    spam = model.predict_proba(["win free", "win free quantum", "quantum"])[:, 1]
    assert spam == pytest.approx([0.75, 0.75, 0.5])
    orbit, the = TfidfVectorizer().fit_transform(["the orbit " * 3, *["the"] * 8]).toarray()[0]
    for weight in (orbit, the):
        assert any(f.endswith(f"{weight:.3f}") for f in formulas("newsgroups", "en"))
