"""The backtest of `line-up` learns from availability, and only from earlier rounds'."""

import numpy as np
import pandas as pd
import pytest

import soccer_model
from soccer_model import models, statistics
from soccer_model.data import simulate
from soccer_model.data.reading import read
from soccer_model.inference import fitting
from soccer_model.models.player import line_up
from tests import core_files
from tests.helpers import prepared

SEASON = core_files.season(18, 18)


def forecasts(folder, season):
    start = f"{core_files.day_of(15):%Y-%m-%d}"
    rows = soccer_model.backtest(core_files.write(folder, season), start, models=["line-up"])
    return rows.set_index(["model", "date", "player_id"]).sort_index()


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    return forecasts(tmp_path_factory.mktemp("honest"), SEASON)


def test_a_rounds_own_and_later_availability_and_selection_are_never_read(honest, tmp_path):
    lists, rows = SEASON["playerstats"].copy(), SEASON["playermatchstats"]
    lists.loc[lists.gw >= 17, "status"] = np.resize(list("aaius"), (lists.gw >= 17).sum())
    other = core_files.season(18, 18)["playermatchstats"].assign(
        start_min=0, minutes_played=rows.minutes_played[::-1].array
    )
    changed = {
        "playerstats": lists,
        "playermatchstats": pd.concat([rows[rows.gw < 17], other[other.gw >= 17]]),
    }
    tampered = forecasts(tmp_path, SEASON | changed)
    days = [core_files.day_of(n) for n in (15, 16, 17)]
    for day in days:
        assert tampered["mean"]["line-up", day].equals(honest["mean"]["line-up", day])
    assert not tampered.observed["line-up", days[-1]].equals(honest.observed["line-up", days[-1]])
    last = "line-up", core_files.day_of(18)
    assert not tampered["mean"][last].equals(honest["mean"][last])


def test_availability_helps_and_without_it_the_baseline_is_still_beaten(honest, tmp_path):
    unlisted = forecasts(tmp_path, {k: v for k, v in SEASON.items() if k != "playerstats"})
    with_news, without = (
        rows.log_score[unlisted.index].groupby("model").mean() for rows in (honest, unlisted)
    )
    assert with_news["line-up"] > without["line-up"] + 0.02 > without["last-five"] + 0.02


def test_summing_up_the_older_rows_gives_the_exact_posterior(tmp_path, stan, monkeypatch):
    spec, rows = prepared(
        "line-up", read(core_files.write(tmp_path, SEASON)).tables, statistics.STARTED
    )
    monkeypatch.setattr(line_up, "_HALF_LIFE", np.inf)
    chances = []
    for exact in (line_up.EXACT_ROWS, len(rows)):
        monkeypatch.setattr(line_up, "EXACT_ROWS", exact)
        chances.append(models.LINE_UP.predict(fitting.quick_fit(spec, rows, rows), rows).start)
    assert len(rows) > 1800
    assert np.abs(chances[0] - chances[1]).mean() < 0.005


def test_a_few_rounds_without_minutes_are_enough(home, monkeypatch):
    monkeypatch.setenv("SOCCER_MODEL_NOW", "2023-09-17T12:00Z")
    games = simulate.matches(8, 13)
    played = simulate.appearances(games[:20]).drop(columns="minutes")
    short = soccer_model.fit(
        [played, games[20:][["date", "home", "away"]]], "short", models=["line-up", "scorer-match"]
    )
    table = soccer_model.players(matches=8, dataset=short).table
    always = table.name.str.extract(r"(\d+)$")[0].astype(int) <= 11
    assert table.p_start[always].min() > 0.9
    assert table.goals.sum() == pytest.approx(8 * played.goals.sum() / 5, rel=0.25)
