"""Small banks for the quiz tests."""

from nearbayes.study.quiz.draw import draw
from nearbayes.study.quiz.reader import parse_bank

EXAMPLE = """\
id: smoothing
title: {en: Smoothing, zh: 平滑}      # any text is a plain string or one string per language
questions:
  - id: by-hand
    type: number
    prompt: A word occurs twice among a class's 10 words, and V = 5. What is its Laplace estimate?
    answer: 3/15                      # `tolerance` is optional
    explanation: Add 1 above and V below.
  - id: unknown-word
    type: single                      # or `multiple`
    prompt: Does smoothing give weight to a word outside the vocabulary?
    choices:
      - {text: No, correct: true, why: The vectoriser drops it first.}
      - {text: Yes, why: That holds for a known word that one class never used.}
    explanation: Smoothing acts on the vocabulary's columns only.
"""


def bank_of(*questions, rest=""):
    """A bank's source. Question n, given as the inside of a flow mapping, is on line 4 + n."""
    return "id: b\ntitle: B\nquestions:\n" + "".join(f"  - {{{q}}}\n" for q in questions) + rest


def ones(*ids):
    """Questions whose answer is 1."""
    return [f"id: {id}, type: number, prompt: P, answer: 1" for id in ids]


def asked(fields, seed=0, shuffle=False):
    bank = parse_bank(bank_of(f"id: q, {fields}"), "b.yaml")
    return draw(bank, bank.questions[0], seed, lambda name: None, shuffle=shuffle)
