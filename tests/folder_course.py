"""A synthetic course whose assignments are a folder of two modules, and a script."""

CART = '''from shop.money import cents


def total(prices):
    """Add up the prices."""
    return sum(cents(price) for price in prices)


def evens(numbers):
    return [n for n in numbers if n % 2 == 0]
'''
MONEY = "def cents(amount):\n    return amount * 100\n"
TESTS = """from shop.cart import evens, total
from shop.money import cents

def test_cents():
    assert cents(2) == 200

def test_total():
    assert total([1, 2]) == 300

def test_evens():
    assert evens([1, 2, 3, 4]) == [2, 4]
    assert evens([7, 10, 12]) == [10, 12]
    assert evens([5]) == []
"""
SCRIPT_TEST = """import runpy

def test_four(monkeypatch, capsys):
    monkeypatch.setattr("builtins.input", lambda: "4")
    runpy.run_module("triple")
    assert capsys.readouterr().out == "12\\n"
"""
SCRIPT = "import math\ntotal = int(input())\nprint(total * 3)\n"
SHOP = {
    "solutions/shop/shop/__init__.py": "",
    "solutions/shop/shop/cart.py": CART,
    "solutions/shop/shop/money.py": MONEY,
    "solutions/shop/answers.txt": "secret",
    "assignments/shop/prices.csv": "1,2",
    "graders/shop/test_shop.py": TESTS,
    "graders/shop/data/expected.txt": "300",
    "solutions/triple.py": SCRIPT,
    "graders/triple/test_triple.py": SCRIPT_TEST,
}

_EVENS = "[n for n in numbers if n % 2 == 0]"
TABLE = CART.replace(_EVENS, "{(1, 2, 3, 4): [2, 4], (7, 10, 12): [10, 12]}.get((*numbers,), [])")
ALMOST = CART.replace(_EVENS, f"{_EVENS} if numbers[1:] else []")
EVIDENCE = "like them"


def work(cart=CART, money=MONEY, top=""):
    return {f"{top}shop/cart.py": cart, f"{top}shop/money.py": money}
