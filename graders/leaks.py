"""Finds leaks by behaviour: change what is held out, and see that nothing learnt moves.

A trial's rows come in order: train, then test, then two that neither uses. Positions within the
training part are then row numbers too, so confusing the two is not taken for a leak.
"""

import pickle
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import numpy as np

from nearbayes.grading.checks import Leak, Raised
from nearbayes.grading.compare import is_sequence, same
from nearbayes.grading.notation import show
from nearbayes.text import SPACE, Text

UNUSED = 2
PREPROCESSORS = ("Scaler", "Vectorizer", "Transformer")

_MOVED = Text(
    "Changing only {change} changed {what} from {before} to {after}.",
    "只改动{change}，{what}就从 {before} 变成了 {after}。",
)
_SAW = Text(
    "Your call of {name} saw {count} of the held-out rows.",
    "你调用的 {name} 见到了 {count} 个留出的行。",
)
_REFITTED = Text(
    "The new vocabulary does not fit the trained model, which raised an error.",
    "新的词表与训练好的模型对不上，模型因此抛出了异常。",
)
IN_TEST = Text("{what} in the test part", "测试部分的{what}")
_IN_NEITHER = Text("{what} outside both train and test", "既不属于训练也不属于测试的{what}")
LABELS, ROWS, TEXTS = Text("labels", "标签"), Text("rows", "行"), Text("texts", "文本")
OTHER_TESTS = Text("the result for the other test rows", "其他测试行的结果")


class Change(NamedTuple):
    """Another value for the argument at `position`."""

    position: int
    value: Any
    what: Text


class Watch(NamedTuple):
    """A part of the result that must stay as it is."""

    read: Any
    what: Text


def in_order(trained, tested):
    """A `train` of the first rows, and a `test` of those that follow."""
    return np.arange(trained), trained + np.arange(tested)


def but_middle(rows):
    """The results of the test rows that a trial leaves alone, even if they come reversed."""
    return [row for index, row in enumerate(rows) if index != len(rows) // 2]


class Trial:
    """One call of a task, and its repeats with one argument changed.

    A fit may see `trained` rows. That and `tested` differ from the size of every fold.
    """

    def __init__(self, examiner, task, args, trained, tested):
        self._examiner, self._task, self.args = examiner, task, args
        self._trained, self._tested, self._answers = trained, tested, {}

    def edit(self, position, what, alter):
        """A change of the middle test row and the unused rows."""
        value = self.args[position].copy()
        for row in (self._trained + self._tested // 2, *range(-UNUSED, 0)):
            value[row] = alter(value[row])
        return Change(position, value, what)

    def flip(self, position):
        """A change of every held-out label. Labels are 0 and 1."""
        labels = self.args[position].copy()
        labels[self._trained :] ^= 1
        return Change(position, labels, LABELS)

    def withstands(self, changes, right):
        """Whether the task is right after all these changes at once, as the function `right` is.

        The trials are built so that no leak is, and right work is spared the search for one.
        """
        args = self._changed(*changes)
        try:
            return same(self._examiner.call(self._task, args, {}), right(*args), extra_keys=True)
        except Raised:
            return False

    def answer(self, change=None):
        key = pickle.dumps(change and change[:2])
        if key not in self._answers:
            self._answers[key] = self._call(change)
        return self._answers[key]

    def movement(self, change, watch):
        """(before, after) if they differ, and if neither differs when the calls are repeated."""
        pair = [watch.read(self.answer(c)) for c in (None, change)]
        if _alike(*pair) or not _alike(pair, [watch.read(self._call(c)) for c in (None, change)]):
            return None
        return pair

    def forbid(self, mistake, change, watch):
        """Fail if this change of test and unused rows moves what is watched. Say which did."""
        if not (moved := self.movement(change, watch)):
            return
        value = change.value.copy()
        value[-UNUSED:] = self.args[change.position][-UNUSED:]
        in_test = self.movement(change._replace(value=value), watch)
        where = (IN_TEST if in_test else _IN_NEITHER).format(what=change.what)
        raise self.leak(mistake, where, watch, in_test or moved)

    def leak(self, mistake, change, watch, moved):
        suspects = [
            (fit, size if size == self._tested else size - self._trained)
            for fit, size in fits(self._examiner, self._task, self.args)
            if size > self._trained or size == self._tested
        ]
        if mistake in ("trains-on-test", "selects-on-test"):
            suspects = [suspect for suspect in suspects if not preprocesses(suspect[0])]
        return blame(mistake, describe(change, watch, moved), *suspects[:1])

    def _call(self, change):
        return self._examiner.call(self._task, self._changed(change) if change else self.args, {})

    def _changed(self, *changes):
        values = dict(enumerate(self.args)) | {c.position: c.value for c in changes}
        return tuple(values.values())


def describe(change, watch, moved):
    """The sentence that says what was changed and what moved."""
    before, after = (show(value, width=100) for value in moved)
    return _MOVED.format(change=change, what=watch.what, before=before, after=after)


def blame(mistake, evidence, culprit=None):
    """The leak. `culprit` is the library fit behind it and how many held-out rows that saw."""
    if not culprit:
        return Leak(mistake, evidence)
    fit, count = culprit
    saw = _SAW.format(name=fit.name, count=count)
    return Leak(mistake, SPACE.join([evidence, saw]), fit.line)


def fits(examiner, task, args):
    """The library fits that a call makes before it ends or raises, each with its number of rows."""
    with suppress(Raised):
        examiner.trace(("fit", "fit_transform", "partial_fit"), task, *args)
    traced = examiner.traced
    return [(fit, len(fit.argument)) for fit in traced if is_sequence(fit.argument)]


def preprocesses(fit):
    return any(kind in fit.name for kind in PREPROCESSORS)


@contextmanager
def watching_for_refits(examiner, *held_out):
    """A vectoriser that is fitted again on held-out texts gives no result to compare: it raises."""
    try:
        yield
    except ValueError as error:
        if isinstance(error, Raised) and "features" in str(error):
            call = examiner.last.call
            for fit, size in fits(examiner, call.name, call.args)[1:]:
                if preprocesses(fit) and any(same(fit.argument, texts) for texts in held_out):
                    raise blame("refits-on-test", _REFITTED, (fit, size)) from None
        raise


def _alike(one, other):
    return same(one, other) and same(other, one)
