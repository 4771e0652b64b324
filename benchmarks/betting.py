"""A stake of 1 on every positive edge at the average prices, week by week. Rewrites the record."""

import numpy as np
import pandas as pd

import soccer_model
from benchmarks.common import table
from benchmarks.forecasts import START
from benchmarks.results import FILES
from soccer_model import models
from soccer_model.answers import betting_record
from soccer_model.data import book_prices, schema
from soccer_model.data.bets import Bet, Market, profit
from soccer_model.inference import fitting, sampling
from soccer_model.progress import Progress
from soccer_model.statistics import GOALS, Kind

TITLES = {
    Market.RESULT: "Result",
    GOALS.key: "Over or under 2.5 goals",
    Market.HANDICAP: "Handicap",
}


def bets(past: pd.DataFrame, week: pd.DataFrame, prices: pd.DataFrame) -> pd.DataFrame:
    spec, unpriced = models.MATCH_GOALS.spec(GOALS), dict.fromkeys(schema.ODDS, np.nan)
    both = [week.assign(with_odds=True), week.assign(with_odds=False, **unpriced)]
    both = pd.concat(both, ignore_index=True)
    cases = both[list(schema.FIXTURE_COLUMNS)]
    fit = fitting.quick_fit(spec, spec.model.rows(spec, {Kind.MATCHES: past}), cases)
    said, rows = spec.model.predict(fit, cases), both.reset_index().merge(prices)
    edges, gains = [], []
    for row in rows.itertuples():
        bet = Bet(row.market, row.pick, None if np.isnan(row.line) else row.line)
        grid = said.grid(row.index)
        edges.append((grid * profit(bet.net(*np.indices(grid.shape)), row.odds)).sum())
        gains.append(float(profit(bet.net(row.home_goals, row.away_goals), row.odds)))
    return rows.assign(edge=edges, gain=gains).query("edge > 0")


def summary(rows: pd.DataFrame) -> pd.Series:
    """Bets on one match are not independent, so the interval counts matches."""
    gain = rows.gain.mean()
    error = np.sqrt(((rows.gain - gain).groupby([rows.date, rows.home]).sum() ** 2).sum()) / len(
        rows
    )
    ends = {"low": gain - 1.96 * error, "high": gain + 1.96 * error}
    return pd.Series({"bets": len(rows), "expected": rows.edge.mean(), "gain": gain} | ends)


def run() -> None:
    matches = soccer_model.check(FILES).tables["matches"]
    prices = book_prices.read(FILES, closing=False)
    fitting.compile_programs([models.MATCH_GOALS], Progress())
    work = [
        (own[own.date < week.date.min()], week, prices)
        for _, own in matches.groupby("league")
        for _, week in own[own.date >= START].groupby(own.date.dt.to_period("W-MON"))
    ]
    rows = pd.concat(sampling.in_parallel(lambda item: bets(*item), work), ignore_index=True)
    named = [rows.assign(market=rows.market.map(TITLES)), rows.assign(market=betting_record.ALL)]
    record = pd.concat([own.groupby(["with_odds", "market"]).apply(summary) for own in named])
    period = f"{rows.date.min():%B %Y} to {rows.date.max():%B %Y}"
    record = record.astype({"bets": int}).round(4).reset_index().assign(period=period)
    record.sort_values("with_odds", kind="stable").to_csv(betting_record.FILE, index=False)
    table(record.astype(str).to_dict("records"))
