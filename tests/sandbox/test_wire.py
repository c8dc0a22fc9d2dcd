import datetime as dt
from collections import Counter, OrderedDict, deque, namedtuple
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

import msgpack
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from scipy.sparse import csr_matrix

from nearbayes.grading.checks import Failure, expect
from nearbayes.grading.compare import same
from nearbayes.grading.notation import WIDTH, show
from nearbayes.sandbox import objects, values, wire

zones = st.none() | st.just(dt.UTC) | st.just(dt.timezone(dt.timedelta(hours=8), "CST"))
keys = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.integers(2**64, 2**400)
    | st.floats()
    | st.complex_numbers()
    | st.text(st.characters(exclude_categories=()))
    | st.binary()
    | st.decimals(allow_nan=False)
    | st.fractions()
    | st.dates()
    | st.times(timezones=zones)
    | st.datetimes(timezones=zones)
    | st.timedeltas()
    | st.uuids()
    | st.builds(range, st.integers(-9, 9), st.integers(-9, 9)),
    lambda inner: st.lists(inner, max_size=3).map(tuple) | st.frozensets(inner, max_size=3),
    max_leaves=4,
)
dtypes = arrays.scalar_dtypes() | arrays.unicode_string_dtypes() | arrays.byte_string_dtypes()
anything = st.recursive(
    keys
    | st.sets(keys, max_size=3)
    | st.binary().map(bytearray)
    | st.lists(keys, max_size=3).map(Counter)
    | arrays.arrays(dtypes, arrays.array_shapes(min_dims=0, min_side=0, max_side=2))
    | arrays.scalar_dtypes().flatmap(arrays.from_dtype),
    lambda inner: (
        st.builds(
            lambda kind, items: kind(items),
            st.sampled_from([list, tuple, deque]),
            st.lists(inner, max_size=3),
        )
        | st.builds(
            lambda kind, items: kind(items),
            st.sampled_from([dict, OrderedDict]),
            st.dictionaries(keys, inner, max_size=3),
        )
    ),
    max_leaves=6,
)


def decoded(data):
    return objects.decode(data, remote=objects.Remote)


def arrived(value):
    return decoded(objects.encode(value))


def exactly(value):
    """A description that tells apart any two values that Python or NumPy can tell apart."""
    if isinstance(value, np.ndarray | np.generic):
        return type(value), value.dtype, value.shape, value.tobytes()
    if isinstance(value, dict):
        return type(value), [exactly(entry) for entry in value.items()]
    if isinstance(value, list | tuple | deque):
        return type(value), [exactly(item) for item in value]
    if isinstance(value, set | frozenset):
        return type(value), sorted(repr(exactly(item)) for item in value)
    return type(value), repr(value)


@settings(max_examples=200)
@given(anything)
def test_every_kind_of_value_arrives_as_itself(value):
    assert exactly(arrived(value)) == exactly(value)


@given(anything, anything)
def test_any_value_can_be_compared_and_shown(got, expected):
    assert same(arrived(got), expected) in (True, False)
    assert len(show(arrived(got))) <= WIDTH + 1


@given(anything, st.integers(0, 60), st.binary(max_size=8))
def test_any_bytes_give_a_value_or_a_clean_error(value, place, noise):
    data = objects.encode(value)
    with suppress(wire.WireError):
        assert isinstance(show(decoded(data[:place] + noise + data[place + len(noise) :])), str)


@given(
    st.sampled_from([*values.BUILDERS, "Remote", "error", "error class", "pickle"]),
    st.lists(
        st.sampled_from(["<i8", "|O8", "os", "system", "builtins", b"\0" * 8, -1, 0, 1, 2**40])
    ),
)
def test_any_tag_gives_a_value_or_a_clean_error(name, fields):
    with suppress(wire.WireError):
        assert not callable(decoded(msgpack.packb([wire.tag(name), *fields])))


def test_keys_that_all_share_a_hash_are_refused():
    colliding = [n * (2**61 - 1) for n in range(3000)]
    for value in (set(colliding), dict.fromkeys(colliding)):
        with pytest.raises(wire.WireError):
            arrived(value)


def test_tables_keep_their_labels_and_dtypes():
    pd = pytest.importorskip("pandas")
    table = pd.DataFrame(
        {
            "n": np.array([1, 2], dtype=np.int8),
            "maybe": pd.array([1, None], dtype="Int64"),
            "text": ["a", None],
            "mixed": [(1,), "b"],
            "bin": pd.cut([1, 5], 2),
            "when": pd.date_range("2027-01-01", periods=2, tz="Asia/Shanghai"),
        },
        index=pd.date_range("2027-01-01", periods=2, name="day"),
    )
    grouped = table.groupby(["n", "bin"], observed=True).agg({"maybe": ["min", "max"]})
    for frame in (table, grouped, table[[]], table[:0], pd.DataFrame()):
        pd.testing.assert_frame_equal(arrived(frame), frame)
        expect(arrived(frame), frame)
    pd.testing.assert_series_equal(arrived(table["text"]), table["text"])
    for wrong, said in [
        (table.rename(columns={"n": "m"}), "The columns are"),
        (table.reset_index(drop=True), "The row labels are"),
        (table.assign(maybe=[1, 0]), "maybe"),
        (table.to_numpy(), "got"),
    ]:
        with pytest.raises(Failure, match=said):
            expect(arrived(wrong), table)
    expect(arrived(table["n"]), [1, 2])


@pytest.mark.parametrize(
    "text",
    ["{('a', 'b'): 1}", "{None: (1,)}", "{1, 2}", "frozenset({1})", "Fraction(1, 3)", f"{3**99}"],
)
def test_feedback_shows_the_value_that_was_returned(text):
    assert show(arrived(eval(text))) == text


def test_a_check_can_ask_for_leniency():
    assert same(1000001, 1000000, rtol=1e-5)
    assert same([{"a": 1, "b": 2}], [{"a": 1}], extra_keys=True)
    assert same(2.0000000001, 2)


@given(
    arrays.arrays(float, st.sampled_from([(), 3, (2, 2), 40]), elements=st.floats(-1e6, 1e6)),
    st.sampled_from([0, 1e-10, 1e-7, 1e-5, 1, np.inf, np.nan]),
    st.lists(st.sampled_from([np.array, np.ndarray.tolist]), min_size=2, max_size=2),
    st.randoms(),
)
def test_numbers_are_the_same_where_numpy_finds_them_close(expected, error, kinds, random):
    got = expected.copy()
    got.flat[random.randrange(got.size)] += error
    close = np.allclose(got, expected, rtol=1e-6, atol=1e-9)
    assert same({"a": [kinds[0](got)]}, {"a": (kinds[1](expected),)}) == close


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
    assert same(arrived(value), np.array([[1, 2]]))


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
        (1.0, float("inf")),
        (np.array(["1"]), np.array([1])),
        ([np.array([1.0])], [1.0]),
        (1.00001, 1),
        (1e-8, 0),
        (0, None),
        (1 + 1j, 1),
        (1000001, 1000000),
        (1000001.0, 1000000),
        (2**70 + 1, 2**70),
        (10**400, 1.0),
        (np.array([2**60 + 1]), np.array([2**60])),
        ({"a": 1, "b": 2}, {"a": 1}),
        ({"1": 1}, {1: 1}),
        ([1], {1}),
    ],
)
def test_what_is_not_the_same(got, expected):
    assert not same(arrived(got), expected)


def test_size_and_depth_are_capped():
    for data in (b"\x92" + b"\x91" * 300 + b"\x00\x00", b"\x91" * 5000, bytes(wire.MAX_BYTES + 1)):
        with pytest.raises(wire.WireError):
            decoded(data)


@pytest.mark.parametrize("zone", ["../../etc/hostname", "dateutil//etc/localtime", "/etc/passwd"])
def test_a_time_zone_from_a_worker_is_never_taken_for_a_path(zone):
    pd = pytest.importorskip("pandas")
    real = "America/Argentina/Buenos_Aires"
    moment = dt.datetime(2027, 1, 4, tzinfo=ZoneInfo(real))
    for value in (moment, pd.Timestamp(moment), pd.Series([moment])):
        data = objects.encode(value)
        assert real.encode() in data and type(objects.decode(data)) is type(value)
        with pytest.raises(wire.WireError):
            objects.decode(data.replace(real.encode(), zone.rjust(len(real), "/").encode()))
