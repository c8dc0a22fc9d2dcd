from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nearbayes.classroom.times import parse_time
from nearbayes.text import UserError

SHANGHAI = ZoneInfo("Asia/Shanghai")


@pytest.mark.parametrize(
    "typed",
    [
        "2030-03-05 20:00",
        "2030/3/5 8pm",
        "2030.3.5 20:00",
        "2030年3月5日 20：00",
        "5 March 2030 20:00",
        "Mar 5, 2030 8:00 PM",
        "2030-03-05T12:00Z",
        "2030-03-05 12:00:00 UTC",
        "2030-03-05 20:00 UTC+8",
        "2030-03-05T20:00:00+08:00",
        "2030-03-05T07:00-05:00",
        "2030-03-05 07:00 -0500",
        "2030-03-05 07:00 GMT-5",
        "2030-03-05 07:00 America/New_York",
    ],
)
def test_spellings_of_one_moment(typed):
    assert parse_time(typed, SHANGHAI) == datetime(2030, 3, 5, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    "typed", ["2030-03-25", "2030年3月25日 24:00", "25/03/2030", "03-25-2030", "25-Mar-2030"]
)
def test_a_date_alone_lasts_until_its_end(typed):
    assert parse_time(typed, SHANGHAI) == datetime(2030, 3, 25, 15, 59, 59, tzinfo=UTC)


@pytest.mark.parametrize(
    "typed",
    ["", "soon", "03/05/2030", "March 5", "2030-03", "23:59", "2030-02-30", "2030-13-05",
     "2030-03-05 20:00 EST", "2030-03-05 20:00 CST", "2030-03-05 20:00 Mars/Base"],
)  # fmt: skip
def test_an_unclear_time_is_refused(typed):
    with pytest.raises(UserError, match="Cannot read the time"):
        parse_time(typed, SHANGHAI)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.datetimes(datetime(2000, 1, 1), datetime(2100, 1, 1)), st.integers(-48, 56))
def test_iso_times_are_read_exactly(moment, quarters):
    moment = moment.replace(tzinfo=timezone(timedelta(minutes=15 * quarters)))
    assert parse_time(moment.isoformat(), SHANGHAI) == moment


@pytest.mark.parametrize("typed", ["0001-01-01 00:00 +08:00", "9999-12-31"])
def test_a_year_that_arithmetic_would_overflow_is_refused(typed):
    with pytest.raises(UserError, match="Check its year"):
        parse_time(typed, SHANGHAI)
