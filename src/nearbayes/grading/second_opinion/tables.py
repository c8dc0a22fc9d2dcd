"""Tells a table of answers from a function that is wrong on new calls for another reason.

Being wrong proves little, since the new calls may break a rule that only the task's prose states.
But a table has the tests' values written in it, or has nothing new to say.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import Any

from nearbayes.grading.compare import plain
from nearbayes.grading.second_opinion.agreement import ARGUMENT, guess
from nearbayes.grading.second_opinion.interview import Answered, Inquiry

_IN_ANY_CODE = {-1, 0, 1, 2, "", " "}
_LEAST_COPIED, _LEAST_WORD = 2, 3


def is_no_better_than_luck(new: Sequence[Answered], misses: Sequence[Answered]) -> bool:
    """Whether 40% are wrong, and under a third are right beyond what one guess gets.

    A function of single values may be a whole lookup over a few valid ones. So one right answer
    that is not its default is more than luck.
    """
    wrong = set(map(id, misses))
    right = Counter(_guess(each) for each in new if id(each) not in wrong)
    ((default, _),) = Counter(map(_guess, new)).most_common(1)
    if right.keys() - {default} and all(_are_single(each.question) for each in new):
        return False
    beyond_one_guess = right.total() - max(right.values(), default=0)
    return len(misses) >= 0.4 * len(new) and 3 * beyond_one_guess < len(new)


def says_nothing_new(old: Sequence[Answered], new: Sequence[Answered]) -> bool:
    """Whether the new calls get only a default and a few of the answers to the tests' calls.

    One answer to everything may be what the task allows, unless it is taken from the solution's.
    """
    before, given = set(map(_guess, old)), Counter(map(_guess, new))
    errors = {each.answer.raised for each in new}
    if len(given.keys() - before) > 1 or errors - {"", "KeyError", "IndexError"}:
        return False
    if _is_right_between(old, new):
        return False
    if len(before | given.keys()) == 1:
        rights = {value for each in old for value in _scalars(each.question.right.value)}
        taken = (rights - _IN_ANY_CODE).intersection(_scalars(old[0].answer.value))
        return bool(taken) or not any(each.is_wrong for each in old)
    if all(g.startswith(ARGUMENT) for g in before) and any(each.is_wrong for each in old):
        return False
    right = {guess(each.question.right, each.question.case) for each in new}
    are_few = 3 * len(given) <= len(right) and not any(g.startswith(ARGUMENT) for g in given)
    return are_few or max(given.values()) >= 0.8 * len(new)


def copies_the_tests(
    made: Iterable[Inquiry], constants: Collection[Any], usual: Collection[Any]
) -> bool:
    """Whether its `constants` have values of the tests' calls that the solution's `usual` lack."""
    values = {v for q in made for v in _scalars([q.case.args, q.case.kwargs, q.right.value])}
    copied = (v for v in values - _IN_ANY_CODE if _has(constants, v) and not _has(usual, v))
    return len(list(copied)) >= _LEAST_COPIED


def _are_single(question: Inquiry) -> bool:
    return all(type(argument) in (int, str) for argument in question.case.args)


def _is_right_between(old: Sequence[Answered], new: Sequence[Answered]) -> bool:
    """Whether a function of one integer is wrong only beyond the tests' least and greatest."""
    if any([*map(type, each.question.case.args)] != [int] for each in (*old, *new)):
        return False
    tested = [each.question.case.args for each in old]
    between = [each for each in new if min(tested) < each.question.case.args < max(tested)]
    return len(between) > 1 and not any(each.is_wrong for each in between)


def _has(constants: Collection[Any], value: Any) -> bool:
    if type(value) is str and len(value) >= _LEAST_WORD:
        return any(value in each for each in constants if type(each) is str)
    return value in constants


def _scalars(value: Any) -> list[Any]:
    items = []
    with suppress(OverflowError):
        items.append(plain(value))
    for item in items:
        items += [*item, *item.values()] if type(item) is dict else ()
        items += item if type(item) in (list, tuple, set) else ()
    return [item for item in items if type(item) in (int, float, str)]


def _guess(answered: Answered) -> str:
    return guess(answered.answer, answered.question.case)
