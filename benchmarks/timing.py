"""What the benchmarks of `class grade` share: both kinds of time, and stock's from a sample."""

import argparse
import os
from typing import NamedTuple

from peers import BIN

MIN_SAMPLE = 20


class Time(NamedTuple):
    clock: float
    processor: float

    def __str__(self):
        return f"{self.clock:.1f} s (processor {self.processor:.1f} s)"


def use_our_environment():
    os.environ["PATH"] = f"{BIN}{os.pathsep}{os.environ['PATH']}"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def measured(run, *arguments, **options):
    """Call a function that runs a command and returns its seconds by the clock."""
    before = sum(os.times()[2:4])
    return Time(run(*arguments, **options), sum(os.times()[2:4]) - before)


def sample_size(text):
    if 0 < int(text) < MIN_SAMPLE:
        raise argparse.ArgumentTypeError(f"give 0, or at least {MIN_SAMPLE}")
    return int(text)


def stock_line(time_of, sample, size, ours):
    """Compare our time with nbgrader's, which is worked out from one student and the sample."""
    time_of(1)  # writes the bytecode
    one, stock = time_of(1) if sample < size else None, time_of(min(sample, size))
    if one:
        growth = (size - 1) / (sample - 1)
        stock = Time(*(a + (b - a) * growth for a, b in zip(one, stock, strict=True)))
    clock, processor = (theirs / own for theirs, own in zip(stock, ours, strict=True))
    return (
        f"nbgrader, {size} students (from {min(sample, size)}): {stock}, "
        f"{clock:.1f}x ours (processor {processor:.1f}x)"
    )
