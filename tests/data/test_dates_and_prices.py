from datetime import UTC, date, datetime
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from soccer_model import SoccerModelError
from soccer_model.data import dates, prices
from tests.helpers import checked


def fixtures(days, **columns):
    teams = {"home": [f"Home {i}" for i in range(len(days))], "away": "Away"}
    return checked(pd.DataFrame({"date": days} | teams | columns))["fixtures"].sort_values("home")


@pytest.mark.parametrize(
    "style",
    [
        "%a %d/%m/%Y",
        "%A, %d.%m.%y",
        "%d/%m/%Y (%a)",
        "%H:%M %d/%m/%Y",
        "Week 3: %d-%m-%Y",
        "%a %m/%d/%y %I:%M %p",
        "%b %d %Y - %I:%M%p",
        "%A %d %B %Y, %I%p",
        "%d %m %Y",
        "%m.%d.%Y",
        "Round 1 - %d %b %Y",
        "%d %b %Y (GW 12)",
        "%d%b%Y",
        "%Y %b %d",
        "%Y/%m/%d %a",
        "%Y%m%d",
        "%Y-%m-%dT%H:%M:%S.000+01:00",
    ],
)
def test_what_surrounds_a_date_does_not_change_it(style):
    days = pd.to_datetime(["2023-08-19 15:00", "2023-09-02 15:00", "2024-01-03 15:00"])
    assert list(fixtures(days.strftime(style)).date) == list(days.normalize())


def test_a_weekday_settles_the_order():
    assert list(fixtures(["Sat 02/09/2023"]).date) == [pd.Timestamp("2023-09-02")]
    assert list(fixtures(["Thu 02/09/2023"]).date) == [pd.Timestamp("2023-02-09")]


@pytest.mark.parametrize(
    ("days", "cause"),
    [
        (["3/2/2024", "3/9/2024"], "ambiguous"),
        (["2024-03-08", "2024-10-08", "17/08/2024", "2024-07-09"], "day and month swapped"),
        (["45359", "8/17/2024"], "day and month swapped"),
        (["24-Aug-03", "24-Aug-17", "25-Jan-25"], "two-digit year first"),
        (["03/08/2024", "04/08/2024", "10/08/2024", "11/08/2024", "8/17/2024"], "line 6: the date"),
        (["24-08-03", "24-08-17", "25-01-25"], "two-digit year first"),
        (["13/02/2024", "14/02/2024", "02/15/2024"], "line 4: the date 02/15/2024 has the month"),
    ],
)
def test_dates_that_could_be_misread_are_refused(days, cause):
    with pytest.raises(SoccerModelError, match=cause):
        fixtures(days)


def test_headings_alone_do_not_make_dates_day_first():
    table = pd.DataFrame({"Date": ["03/02/2024"], "HomeTeam": "A", "AwayTeam": "B"})
    for unlike_the_site in (table, table.assign(Div="MLS"), table.assign(Div="E0", Date="3/2/24")):
        with pytest.raises(SoccerModelError, match="ambiguous"):
            checked(unlike_the_site)
    assert checked(table.assign(Div="E0"))["fixtures"].date[0] == pd.Timestamp("2024-02-03")


@pytest.mark.parametrize(
    ("day", "time", "utc"),
    [
        ("2024-08-17", "15:00", "14:00"),
        ("2024-12-14", "15:00", "15:00"),
        ("2024-08-17", "3pm", "14:00"),
        ("2024-08-17", "7.45 PM", "18:45"),
        ("2024-08-17", "19.45", "18:45"),
        ("2024-08-17", "0.625", "14:00"),
        ("2024-08-17", "15:00+02:00", "13:00"),
        ("2024-08-17 15:00 CEST", "", "13:00"),
        ("2024-08-17T15:00:00Z", "", "15:00"),
        ("2024-08-17T15:00:00-03:30", "", "18:30"),
        ("2024-08-17", "15:00 ET", "19:00"),
        ("Sat Aug 17 2024 15:00:00 GMT+0100 (British Summer Time)", "", "14:00"),
        ("45521.625", "", "14:00"),
        ("1723906800", "", "15:00"),
        ("2024-08-17 00:00:00", "TBC", None),
    ],
)
def test_kick_offs_are_uk_time_unless_they_say_otherwise(day, time, utc):
    (kickoff,) = fixtures([day], time=time).kickoff
    assert (None if pd.isna(kickoff) else f"{kickoff:%H:%M}") == utc


@given(st.datetimes(datetime(1990, 1, 1), datetime(2060, 1, 1)), st.timezones())
def test_any_iso_time_is_read_as_python_reads_it(moment, zone):
    moment = moment.replace(hour=max(moment.hour, 1), second=0, microsecond=0, tzinfo=zone)
    read = dates.column([text := moment.isoformat()])
    assert read.days[text] == date(moment.year, moment.month, moment.day)
    assert dates.kickoff(read.days[text], read.times[text]) == moment.astimezone(UTC)


@given(st.integers(1, 2000), st.sampled_from([1, 2, 4, 5, 10]))
@example(1000, 1)
def test_every_style_of_one_price_is_that_price(tenths, under):
    profit = Fraction(tenths, 10 * under)
    spelt = [f"{profit.numerator}/{profit.denominator}", f"{float(1 + profit):.4f}"]
    spelt.append(spelt[-1].replace(".", ","))
    if profit >= 1 and (100 * profit).denominator == 1:
        spelt.append(f"+{100 * profit}")
    elif profit < 1 and (100 / profit).denominator == 1:
        spelt.append(f"-{100 / profit}")
    for text in spelt:
        assert prices.typed([text], ["over"]) == pytest.approx([1 + profit], abs=5e-5)


def test_a_bare_hundred_is_american_only_among_american_prices():
    rows = [
        ["-200", "300", "600"],
        ["150", "230", "180"],
        ["1.01", "21", "101"],
        ["EVEN", "250", "280"],
    ]
    np.testing.assert_allclose(
        prices.decimal(np.array(rows, object)),
        [[1.5, 4, 7], [2.5, 3.3, 2.8], [1.01, 21, 101], [2, 3.5, 3.8]],
    )


@pytest.mark.parametrize("text", ["150", "-2", "+2.5", "5/0", "1", "2.5.1", "inf", "05-Feb", ""])
def test_a_typed_price_that_is_unclear_is_refused(text):
    with pytest.raises(SoccerModelError, match="price"):
        prices.typed([text], ["over"])
