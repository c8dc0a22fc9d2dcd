"""A solution that uses as much of Python as a first course does."""
# ruff: noqa: PTH123

import abc
import enum
import json
import logging
import os
import random
import sys
import warnings
from collections import defaultdict, namedtuple
from dataclasses import dataclass
from datetime import date
from fractions import Fraction

import units

TAX = 0.2
SOLD = []
Pair = namedtuple("Pair", "low high")


class OutOfStock(LookupError):
    def __init__(self, name, wanted):
        super().__init__(f"no {name}")
        self.wanted = wanted


class Size(enum.Enum):
    SMALL = 1
    LARGE = 2


@dataclass(frozen=True, order=True)
class Item:
    name: str
    price: int = 1


class Discount(abc.ABC):
    def __init__(self, label):
        self.label = label

    @abc.abstractmethod
    def off(self, price): ...

    def apply(self, price):
        return price - self.off(price)


class Money:
    def __init__(self, cents):
        self.cents = cents

    def __eq__(self, other):
        return self.cents == getattr(other, "cents", other)

    def __hash__(self):
        return hash(self.cents)

    def __add__(self, other):
        return Money(self.cents + getattr(other, "cents", other))

    __radd__ = __add__

    def __repr__(self):
        return f"Money({self.cents})"


class Basket:
    made = 0

    def __init__(self, items=None):
        self.items = [] if items is None else items
        Basket.made += 1

    def add(self, item):
        self.items.append(item)
        return self

    @property
    def total(self):
        return sum(item.price for item in self.items)

    @classmethod
    def of(cls, *names):
        return cls([Item(name) for name in names])

    def __len__(self):
        return len(self.items)

    def __getitem__(self, index):
        return self.items[index]

    def __enter__(self):
        return self

    def __exit__(self, kind, error, traceback):
        self.items.clear()
        return kind is KeyError


class Shelf(list):
    def top(self):
        return self[-1]


def take(stock, name, count=1):
    if stock.get(name, 0) < count:
        raise OutOfStock(name, count)
    stock[name] -= count
    SOLD.append(name)


def with_tax(price):
    return price * (1 + TAX)


def order(prices):
    prices.sort()


def grid(side):
    return [[0] * side for _ in range(side)]


def spread(prices):
    return Pair(min(prices), max(prices))


def by_letter(names):
    groups = defaultdict(set)
    for name in names:
        groups[name[0]].add(name)
    return groups


def tickets():
    number = 0
    while True:
        number += (yield number) or 1


def cheapest(items, key):
    return min(items, key=key)


def notify(mailer, names):
    for name in names:
        mailer.send(name, urgent=True)


def greet():
    print("Hello,", input("Name? "))


def draw(generator):
    return generator.integers(99)


def lottery():
    return random.randint(1, 10**9)


def save(path, prices):
    with open(path, "w") as file:
        json.dump(prices, file)


def load(path):
    with open(path) as file:
        return json.load(file)


def weigh(grams):
    return units.Weight(Fraction(grams, 1000))


def close():
    warnings.warn("closing", DeprecationWarning, stacklevel=1)
    logging.getLogger("shop").info("closed at %d", 6)
    sys.exit(3)


def double(array):
    array *= 2
    return array


def sign():
    return f"{os.environ.get('SHOP_NAME', 'Shop')}, day {(date.today() - date(2019, 12, 31)).days}"
