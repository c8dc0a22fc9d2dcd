"""Inputs that several graders need."""

import numpy as np


def decimals(rng: np.random.Generator, *shape: int, spread: float = 10) -> np.ndarray:
    """Floats of both signs, with two decimals so that a failing call is easy to read."""
    return rng.uniform(-spread, spread, shape).round(2)


def integers(rng: np.random.Generator, *shape: int, spread: int = 9) -> np.ndarray:
    return rng.integers(-spread, spread + 1, shape)


def lists(*arrays: np.ndarray) -> list:
    """The same inputs as plain lists, which every task must accept too."""
    return [array.tolist() for array in arrays]
