from collections import OrderedDict, deque, namedtuple
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

import msgpack
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.sparse import csr_matrix

from nearbayes.grading.compare import same
from nearbayes.grading.notation import WIDTH, show
from nearbayes.sandbox import wire

finite = st.floats(allow_nan=False, allow_infinity=False)
plain = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**63)
    | finite
    | st.text()
    | arrays(np.int64, array_shapes(max_side=3))
    | arrays(np.float64, array_shapes(max_side=3), elements=finite),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=4),
    max_leaves=8,
)


def encoded(value):
    return wire.encode(value, lambda item: wire.Remote(0, type(item).__name__))


@given(plain)
def test_plain_data_arrives_unchanged(value):
    assert same(wire.decode(encoded(value)), value, atol=0, rtol=0)


@given(plain, plain)
def test_any_value_can_be_compared_and_shown(got, expected):
    arrived = wire.decode(encoded(got))
    assert same(arrived, expected) in (True, False)
    assert len(show(arrived)) <= WIDTH + 1


@given(
    st.binary()
    | st.builds(lambda v, i, b: encoded(v)[:i] + b, plain, st.integers(0, 40), st.binary())
)
def test_any_bytes_give_a_value_or_a_clean_error(data):
    with suppress(wire.WireError):
        assert isinstance(show(wire.decode(data)), str)


@given(
    st.integers(0, 5),
    st.lists(st.sampled_from("bifuOx") | st.lists(st.integers(-2, 2**40)) | st.binary() | finite),
)
def test_any_extension_gives_a_value_or_a_clean_error(code, fields):
    with suppress(wire.WireError):
        value = wire.decode(msgpack.packb(msgpack.ExtType(code, msgpack.packb(fields))))
        assert isinstance(value, np.ndarray | complex | wire.Remote)


@pytest.mark.parametrize(
    "value",
    [
        [[1, 2]],
        ((1.0, Fraction(2)),),
        deque([range(1, 3)]),
        [namedtuple("Pair", "a b")(np.int8(1), Decimal(2))],
        [OrderedDict(a=np.array(1), b=np.float32(2)).values()],
        np.array([[1, 2]], dtype=object),
        np.array([[1, 2]], dtype=">f4"),
        np.array([[1, 2]], dtype=np.longdouble),
        np.ma.array([[1, 2]]),
        np.array([[1], [2]]).T,
        csr_matrix([[1, 2]]),
        csr_matrix([[1, 2]]).todok(),
        csr_matrix([[1, 2]]).todense(),
    ],
    ids=range(13),
)
def test_anything_that_holds_the_values_will_do(value):
    assert same(wire.decode(encoded(value)), np.array([[1, 2]]))


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        ([1], 1),
        (1, [1]),
        ("1", 1),
        (1, "1"),
        ("ab", ["a", "b"]),
        ({1}, [1]),
        (np.ones((2, 1)), np.ones(2)),
        (np.array([np.nan]), np.array([1.0])),
        (np.array([1.0]), np.array([np.inf])),
        (1.00001, 1),
        (1e-8, 0),
        (0, None),
        (1 + 1j, 1),
    ],
)
def test_what_is_not_the_same(got, expected):
    assert not same(wire.decode(encoded(got)), expected)


def test_size_and_depth_are_capped():
    for data in (b"\x91" * 300 + b"\x00", b"\x91" * 5000, bytes(wire.MAX_BYTES + 1)):
        with pytest.raises(wire.WireError):
            wire.decode(data)
