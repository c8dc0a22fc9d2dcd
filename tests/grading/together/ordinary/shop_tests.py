"""Tests of `shop.py`, as an instructor writes them for plain pytest."""

import abc
import copy
import dataclasses
import datetime
import inspect
import io
import json
import random
import unittest
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from unittest import mock

import numpy as np
import pytest
import shop
import units
from shop import Basket, Discount, Item, Money, OutOfStock, Size, grid, order, take

PEN = Item("pen", 3)


class Half(Discount):
    def __init__(self):
        super().__init__("half")
        self.asked = 0

    def off(self, price):
        self.asked += 1
        return price / 2

    def apply(self, price):
        return round(super().apply(price))


def test_subclass():
    half = Half()
    assert (half.apply(9.2), half.asked, half.label) == (5, 1, "half")
    assert isinstance(half, Discount)
    assert issubclass(Discount, abc.ABC)
    assert inspect.isabstract(Discount)
    with pytest.raises(TypeError, match="abstract"):
        Discount("none")


def test_dataclass():
    assert sorted({PEN, Item("pen", 3), Item("ink")}) == [Item("ink"), PEN]
    assert dataclasses.asdict(PEN) == {"name": "pen", "price": 3}
    assert repr(PEN) == "Item(name='pen', price=3)"
    with pytest.raises(dataclasses.FrozenInstanceError):
        PEN.price = 1


def test_enum():
    assert [size.name for size in Size] == ["SMALL", "LARGE"]
    assert Size(2) is Size["LARGE"] is Size.LARGE


def test_money():
    assert sum([Money(1), Money(2)]) == Money(3) != Money(4)
    assert Money(3) == 3


def test_basket(basket):
    assert basket.add(PEN) is basket
    assert (len(basket), basket.total, list(basket), basket[-1:]) == (1, 3, [PEN], [PEN])
    assert PEN in basket
    assert type(Basket.of("a")) is Basket
    assert not hasattr(basket, "nothing")
    assert not callable(basket)
    assert isinstance(Basket.total, property)


def test_basket_shares_its_list():
    items = []
    basket = Basket(items).add(PEN)
    assert items == [PEN]
    assert basket.items is items
    items.append(PEN)
    assert basket.total == 6
    assert copy.deepcopy(basket).items is not items


def test_basket_as_a_context(basket):
    with basket.add(PEN):
        raise KeyError
    assert not basket


def test_class_attribute(monkeypatch):
    monkeypatch.setattr(Basket, "made", 10)
    Basket()
    assert Basket.made == 11
    with mock.patch.object(Basket, "add", return_value=7):
        assert Basket().add(PEN) == 7
    assert Basket().add(PEN).total == 3


def test_patched_constructor():
    with mock.patch.object(Basket, "__init__", return_value=None) as constructor:
        Basket([1])
    constructor.assert_called_once_with([1])
    with mock.patch.object(Basket, "add", autospec=True, return_value=7):
        assert Basket().add(PEN) == 7
    assert not Basket()


def test_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shop.save("here.json", 1)
    assert (tmp_path / "here.json").exists()


def test_environment(monkeypatch):
    monkeypatch.setenv("SHOP_NAME", "Corner")
    assert shop.sign().startswith("Corner")
    monkeypatch.delenv("SHOP_NAME")
    assert shop.sign().startswith("Shop")


def test_own_date(monkeypatch):
    class Day(datetime.date):
        @classmethod
        def today(cls):
            return cls(2020, 1, 2)

    monkeypatch.setattr(shop, "date", Day)
    assert shop.sign() == "Shop, day 2"


def test_shelf():
    shelf = shop.Shelf([1])
    shelf.append(2)
    assert (shelf.top(), shelf, isinstance(shelf, list)) == (2, [1, 2], True)


def test_take_changes_the_stock():
    shop.SOLD.clear()
    stock = {"pen": 2}
    take(stock, name="pen", count=2)
    assert (stock, shop.SOLD) == ({"pen": 0}, ["pen"])


def test_take_raises():
    with pytest.raises(OutOfStock, match="no ink") as caught:
        take({}, "ink", 5)
    assert (caught.value.args, caught.value.wanted) == (("no ink",), 5)
    assert issubclass(OutOfStock, LookupError)


def test_module_variable(monkeypatch):
    assert shop.TAX == 0.2
    monkeypatch.setattr(shop, "TAX", 0.5)
    assert shop.with_tax(2) == pytest.approx(3)


@pytest.mark.parametrize("prices", [[2, 1], [1, 2], [3, 1, 2]])
def test_order(prices):
    assert order(prices) is None
    assert prices == list(range(1, len(prices) + 1))


def test_grid_rows_are_separate():
    rows = grid(2)
    rows[0][0] = 1
    assert rows == [[1, 0], [0, 0]]


def test_spread():
    low, high = pair = shop.spread([2, 1])
    assert (low, high, pair.high, pair) == (1, 2, 2, (1, 2))


def test_by_letter():
    groups = shop.by_letter(["ab", "ac"])
    assert type(groups) is defaultdict
    assert (groups["a"], groups["z"]) == ({"ab", "ac"}, set())


def test_generator():
    tickets = shop.tickets()
    assert inspect.isgenerator(tickets)
    assert isinstance(tickets, Iterator)
    assert [next(tickets), next(tickets), tickets.send(10)] == [0, 1, 11]


def test_callback():
    seen = []
    assert (
        shop.cheapest((n for n in [PEN, Item("a")]), lambda i: seen.append(i) or i.price).name
        == "a"
    )
    assert seen[0] is PEN
    with pytest.raises(ZeroDivisionError):
        shop.cheapest([1], lambda _: 1 / 0)


def test_mock():
    mailer = mock.Mock()
    shop.notify(mailer, ["a"])
    mailer.send.assert_called_once_with("a", urgent=True)


def test_input_and_output(monkeypatch, capsys):
    monkeypatch.setattr("builtins.input", lambda prompt: "Ann")
    shop.greet()
    assert capsys.readouterr().out == "Hello, Ann\n"


def test_standard_streams():
    with (
        mock.patch("sys.stdin", io.StringIO("Bo\n")),
        mock.patch("sys.stdout", io.StringIO()) as out,
    ):
        shop.greet()
    assert out.getvalue() == "Name? Hello, Bo\n"


def test_random():
    random.seed(4)
    drawn = [shop.lottery(), random.randint(1, 10**9), shop.lottery()]
    random.seed(4)
    assert drawn == [random.randint(1, 10**9) for _ in range(3)]
    for name in ("random.randint", "shop.random.randint"):
        with mock.patch(name, return_value=7):
            assert shop.lottery() == 7
    assert shop.lottery() != 7


def test_files(tmp_path):
    shop.save(tmp_path / "a.json", {"a": 1})
    assert json.loads((tmp_path / "a.json").read_text()) == {"a": 1}
    (tmp_path / "a.json").write_text("{")
    with pytest.raises(json.JSONDecodeError):
        shop.load(tmp_path / "a.json")
    with pytest.raises(FileNotFoundError) as caught:
        shop.load("absent")
    assert caught.value.filename == "absent"
    assert shop.load("prices.json") == [1]
    with mock.patch("builtins.open", mock.mock_open(read_data="[2]")):
        assert shop.load("absent") == [2]


def test_module_that_is_handed_out():
    assert isinstance(shop.weigh(500), units.Weight)
    assert shop.weigh(500).kilos == Fraction(1, 2)


def test_array():
    array = np.arange(3, dtype=np.int8)
    assert shop.double(array) is array
    np.testing.assert_array_equal(array, [0, 2, 4])


@pytest.mark.filterwarnings("error")
def test_no_warning():
    assert shop.spread([1])


def test_a_librarys_compiled_objects():
    assert shop.draw(np.random.default_rng(0)) == np.random.default_rng(0).integers(99)


def test_introspection():
    assert "stock" in inspect.signature(take).parameters
    assert take.__name__ == "take"
    assert "sort" in inspect.getsource(order)


@pytest.mark.skip(reason="it counts for nobody")
def test_skipped():
    raise AssertionError


@pytest.mark.xfail
def test_known_to_fail():
    assert shop.with_tax(1) == 0


class TestWithUnittest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.basket = Basket.of("a", "b")

    def test_close(self):
        with self.assertLogs("shop") as logs, self.assertWarns(DeprecationWarning):
            self.assertRaisesRegex(SystemExit, "3", shop.close)
        self.assertEqual(logs.output, ["INFO:shop:closed at 6"])

    def test_subtests(self):
        for price in (0, 10):
            with self.subTest(price=price):
                self.assertAlmostEqual(shop.with_tax(price), price * 1.2)

    def test_total(self):
        self.assertEqual(self.basket.total, 2)
