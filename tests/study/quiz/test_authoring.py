"""Verifying and exporting a course's banks."""

import html
import re
import shutil
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

import pytest
from quiz_samples import EXAMPLE, bank_of, ones

from nearbayes.course import Course
from nearbayes.study.quiz.export import VARIANTS, export_quizzes
from nearbayes.study.quiz.verify import problems
from nearbayes.text import UserError, has_chinese

NUMBER = "id: q, type: number, answer: 1"
DRAWN = "id: q, type: number, draw: {n: 'randint(1, 20)'}"
AWKWARD = [
    "k = 1",
    "{a} ~ #b: c",
    "%50% $5 or $6",
    "[plain] <b> & -> `x`",
    "C:\\n\\",
    "a\n\n// *b*",
]
CHOICES = ", ".join(
    f'{{text: "{text}", correct: {n < 3}, why: "why {text}"}}'
    for n, text in enumerate(t.replace("\\", "\\\\").replace("\n", "\\n") for t in AWKWARD)
)
EXPORTED = bank_of(
    f"id: many, type: multiple, prompt: P, choices: [{CHOICES}]",
    "id: one, type: single, prompt: P, explanation: E,"
    " choices: [{text: x}, {text: y, correct: on}]",
    "id: zero, type: number, prompt: P, answer: 0",
    "id: tiny, type: number, prompt: P, answer: 0.0000144, mistakes: [{answer: 0.000048, why: W}]",
    r"id: third, type: number, prompt: '\(\frac{1}{3}\)?', answer: 1/3, places: 5",
    f"{DRAWN}, prompt: Twice <<n>>, answer: double(n)",
)


def course_of(root, source):
    (root / "quizzes/b.yaml").write_text(source, "utf-8")
    return Course(root)


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        (bank_of(f"{DRAWN}, prompt: <<n>>, answer: 1 / (n - 17)"), 4, "ZeroDivisionError"),
        (bank_of(f"{DRAWN}, prompt: P, answer: n"), 4, "same prompt"),
        (bank_of(f"{DRAWN}, prompt: {{en: <<n>>, zh: 几}}, answer: n"), 4, "different <<values>>"),
        (bank_of(rf"{NUMBER}, prompt: \(\nosuch\)"), 4, "cannot be shown"),
        (bank_of(f"{NUMBER}, prompt: P, treats: [double/adds]"), 4, "mistake 'double/adds'"),
        (bank_of(*ones("q"), rest="goals: [{text: G, tasks: [triple]}]"), 5, "no task 'triple'"),
        (bank_of(*ones("q", "q")), 5, "repeated"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_verify_names_file_line_and_cause(root, source, line, cause):
    (problem,) = problems(course_of(root, source))
    assert problem.en.startswith(f"{root.resolve() / 'quizzes' / 'b.yaml'}:{line}: ")
    assert cause in problem.en
    assert has_chinese(problem.zh)


@pytest.mark.parametrize(
    "texts",
    [
        "prompt: {en: What is it}",
        "prompt: {zh: 多少}",
        "prompt: {en: A, zh: 甲}, explanation: It is so",
    ],
)
def test_one_language_is_enough(root, texts):
    assert problems(course_of(root, bank_of(f"{NUMBER}, {texts}"))) == []


def test_verify_passes_a_sound_bank_or_none_but_not_two_with_one_id(root):
    assert problems(course_of(root, EXAMPLE)) == []
    shutil.copy(root / "quizzes/b.yaml", root / "quizzes/c.yml")
    assert "c.yml:1: the id 'smoothing' is repeated" in problems(Course(root))[0].en
    shutil.rmtree(root / "quizzes")
    assert problems(Course(root)) == []


def read_gift(text):
    """Split GIFT on its unescaped signs: name -> (stem, [(sign, weight, text, why)], feedback)."""

    def restored(part):
        part = re.sub("[\ue000-\ue07f]", lambda sign: chr(ord(sign[0]) - 0xE000), part.strip())
        return html.unescape(part.replace("<br>", "\n"))

    questions = {}
    hidden = re.sub(r"\\([\\#=~{}:])", lambda sign: chr(0xE000 + ord(sign[1])), text)
    for block in hidden.strip().split("\n\n"):
        if not block.startswith("$CATEGORY: "):
            name, stem, body = re.fullmatch(
                r"::(.+?)::\[html\]([^{}]*)\{#?([^{}]*)\}", block
            ).groups()
            body, _, general = body.partition("####")
            answers = re.findall(r"([=~])(?:%(.*?)%)?([^=~#]*)#?([^=~#]*)", body)
            questions[name] = (
                restored(stem),
                [(*map(restored, a),) for a in answers],
                restored(general),
            )
    return questions


def read_qti(path):
    with ZipFile(path) as package:
        manifest = fromstring(package.read("imsmanifest.xml"))
        return fromstring(package.read(manifest.find(".//{*}file").get("href")))


def test_gift(root, tmp_path):
    (path,) = export_quizzes(course_of(root, EXPORTED), tmp_path / "out", "en", ["gift"])
    questions = read_gift(path.read_text("utf-8"))
    weights = ["33.33333"] * 3 + ["-100"] * 3
    assert questions["many"][1] == [
        ("~", w, t, f"why {t}") for w, t in zip(weights, AWKWARD, strict=True)
    ]
    assert questions["one"] == ("P", [("~", "", "x", ""), ("=", "", "y", "")], "E")
    assert questions["zero"][1] == [("=", "100", "0:0", "")]
    assert [(a[1], a[2].split(":")[0], a[3]) for a in questions["tiny"][1]] == [
        ("100", "0.0000144", ""),
        ("0", "0.000048", "W"),
    ]
    assert questions["third"][0] == r"\(\frac{1}{3}\)? Round to 5 decimal places."
    draws = {questions[f"q-{n + 1}"][0]: questions[f"q-{n + 1}"][1][0][2] for n in range(VARIANTS)}
    assert len(draws) == VARIANTS
    assert all(int(answer.split(":")[0]) == 2 * int(stem[6:]) for stem, answer in draws.items())


def test_qti(root, tmp_path):
    (path,) = export_quizzes(course_of(root, EXPORTED), tmp_path, "en", ["qti"])
    quiz = read_qti(path)
    items = {item.get("title"): item for item in quiz.iterfind(".//{*}item")}

    def bounds(name):
        return [float(items[name].findtext(f".//{{*}}{tag}")) for tag in ("vargte", "varlte")]

    def choices(name):
        scoring = items[name].find(".//{*}setvar/..")
        excluded = {e.text for e in scoring.iterfind(".//{*}not/{*}varequal")}
        right = {e.text for e in scoring.iterfind(".//{*}varequal")} - excluded
        return [
            (
                html.unescape(re.sub("<.*?>", "", text.replace("<br>", "\n"))),
                label.get("ident") in right,
            )
            for label in items[name].iterfind(".//{*}response_label")
            for text in [label.findtext(".//{*}mattext")]
        ]

    assert choices("many") == [(text, n < 3) for n, text in enumerate(AWKWARD)]
    assert choices("one") == [("x", False), ("y", True)]
    assert bounds("zero") == [0, 0]
    # Canvas rounds a reply to four places, so this one is asked for times ten.
    assert bounds("third") == pytest.approx([10 / 3 - 5e-5, 10 / 3 + 5e-5])
    assert bounds("tiny") == pytest.approx([1.43856, 1.44144])
    assert "multiplied by <math" in items["tiny"].findtext(".//{*}mattext")
    group = quiz.find(".//{*}section/{*}section")
    assert (len(group.findall("{*}item")), group.findtext(".//{*}selection_number")) == (
        VARIANTS,
        "1",
    )


def test_nothing_is_exported_from_a_broken_course_or_into_a_file(root, tmp_path):
    with pytest.raises(UserError, match=r"b\.yaml:4"):
        export_quizzes(
            course_of(root, bank_of(f"{DRAWN}, prompt: P, answer: m")), tmp_path / "o", "en"
        )
    assert not (tmp_path / "o").exists()
    with pytest.raises(UserError, match="Cannot write"):
        export_quizzes(course_of(root, EXAMPLE), root / "quizzes/b.yaml", "en")


def test_the_whole_course_exports(library, tmp_path):
    export_quizzes(library.course, tmp_path, "zh")
    for bank in library.banks.values():
        expected = sum(VARIANTS if question.draw else 1 for question in bank.questions)
        assert len(read_gift((tmp_path / f"{bank.id}.gift.txt").read_text("utf-8"))) == expected
        quiz = read_qti(tmp_path / f"{bank.id}.qti.zip")
        assert len(quiz.findall(".//{*}item")) == expected
        assert quiz[0].get("title") == bank.title.zh
