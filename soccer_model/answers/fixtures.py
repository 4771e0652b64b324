"""A round of fixtures as one table."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd

from soccer_model import models, statistics
from soccer_model.answers import schedule, staleness
from soccer_model.answers.source import Source
from soccer_model.answers.teams import Pairing, team_directory, team_fit
from soccer_model.caching import cache_on_owner
from soccer_model.data import odds, report
from soccer_model.data.files import Sources
from soccer_model.data.layout import Columns
from soccer_model.data.reading import read
from soccer_model.distributions import counts
from soccer_model.distributions.arrays import Array
from soccer_model.errors import SoccerModelError
from soccer_model.models.fit import Fit
from soccer_model.models.team.base import TeamModel, TeamPrediction
from soccer_model.models.team.both_sides import MatchTables
from soccer_model.models.team.sides import interleaved
from soccer_model.models.team.tracked_forecast import referees
from soccer_model.statistics import Kind, Statistic
from soccer_model.store.dataset import Dataset

_AT_ONCE = 400
_SEEN = "Not a true forecast: the fit has seen matches of this day or later."
_STALE = "Recent results are missing: the fit's last match in this league is over 4 months earlier."
_LONGEST_BREAK = 122  # days


def coming_round(
    dataset: Dataset, stat: Statistic, *, all_saved: bool = False
) -> pd.DataFrame | None:
    ahead = schedule.coming(dataset) if all_saved else schedule.this_week(dataset)
    return None if ahead is None else _round(dataset, stat, tuple(ahead.index))


def predictions(
    dataset: Dataset, stat: Statistic, fixtures: pd.DataFrame
) -> Iterator[tuple[pd.Index, TeamPrediction]]:
    """Some of the fixtures at a time, without those that the dataset cannot forecast."""
    if not dataset.has(models.MATCH, stat):
        return
    fit = dataset.fit(models.MATCH, stat)
    fixtures = fixtures.fillna({"date": staleness.get_forecast_date(dataset)})
    pairings = paired(fixtures, dataset, fit)[0]
    for start in range(0, len(pairings), _AT_ONCE):
        cases = placed(fixtures, dict(islice(pairings.items(), start, start + _AT_ONCE)))
        yield cases.index, fit.model.predict(fit, cases)


def expected(dataset: Dataset, stat: Statistic, fixtures: pd.DataFrame) -> Array:
    """Each fixture's home and away means, or NaN where the dataset cannot forecast it."""
    means = pd.DataFrame(np.nan, fixtures.index, range(2))
    for rows, said in predictions(dataset, stat, fixtures):
        means.loc[rows] = said.means.mean(-1).T
    return means.to_numpy()


@cache_on_owner(4)
def _round(dataset: Dataset, stat: Statistic, rows: tuple[int, ...]) -> pd.DataFrame:
    fixtures = dataset.rows[Kind.FIXTURES].loc[list(rows)]
    return _forecast(fixtures, dataset, dataset.fit(models.MATCH, stat))


def forecast(
    fixtures: Sources,
    *,
    dataset: str | Dataset | None = None,
    stat: str | Statistic = statistics.SHOTS,
    columns: Columns | None = None,
) -> pd.DataFrame:
    """Forecast fixtures: a row for each team, with its mean, 95% HDI and chances at each line.

    The columns that begin with ``total_`` have the same for both teams together.
    In the table's ``attrs``, ``left_out`` counts by cause the fixtures that could not be read or
    placed in a fitted league, and ``notes`` says where they are and what else went unused.

    Parameters
    ----------
    fixtures
        A file, a folder, a zip or a DataFrame, or several of them.
    dataset
        A dataset or its name. By default `current`, unless the shipped one knows more of the teams.
    stat
        The statistic to forecast.
    columns
        Your own heading for any of our columns, as in ``{"home": "Heim"}``.

    Examples
    --------
    >>> import pandas as pd
    >>> fixture = pd.DataFrame([{"date": "2017-02-04", "home": "Chelsea", "away": "Arsenal"}])
    >>> list(forecast(fixture).team)
    ['Chelsea', 'Arsenal']
    """
    reading = read(fixtures, columns, as_fixtures=True)
    (account,), rows = (
        reading.reports,
        reading.tables[Kind.FIXTURES].join(reading.places[Kind.FIXTURES]),
    )
    dataset, fit = team_fit(dataset, stat, models.MATCH, [*rows.home, *rows.away])
    table = _forecast(rows, dataset, fit)
    table.attrs["left_out"] |= account.dropped
    table.attrs["notes"] += [
        *account.findings,
        *reading.unused_files,
        *report.unused_columns(reading.sheets),
    ]
    return table


def by_note(teams: pd.Series, notes: pd.Series) -> list[str]:
    """Each note once, after the teams that it is about."""
    return [
        f"{', '.join(own[:6])}{' and others' if len(own) > 6 else ''}: {note}"
        for note, own in teams.groupby(notes).unique().items()
        if note
    ]


def paired(
    fixtures: pd.DataFrame, dataset: Dataset, fit: Fit[TeamModel]
) -> tuple[dict[int, Pairing], dict[int, str]]:
    """By row, each fixture's teams and league, or why it has none."""
    teams, pairings, causes = team_directory(dataset, fit), {}, {}
    for i, *fixture in fixtures[["home", "away", "league"]].fillna("").itertuples():
        try:
            pairings[i] = teams.pair(*fixture)
        except SoccerModelError as error:
            causes[i] = str(error)
    return pairings, causes


def placed(given: pd.DataFrame, pairings: dict[int, Pairing]) -> pd.DataFrame:
    fixtures = given.loc[list(pairings)]
    fixtures[["league", "home", "away"]] = [(p.league, *p.teams) for p in pairings.values()]
    return fixtures


def _forecast(given: pd.DataFrame, dataset: Dataset, fit: Fit[TeamModel]) -> pd.DataFrame:
    by_row, causes = paired(given, dataset, fit)
    if not (pairings := list(by_row.values())):
        first = " ".join(list(dict.fromkeys(causes.values()))[:3])
        raise SoccerModelError(f"No fixture can be forecast from {dataset.name}. {first}")
    fixtures = placed(given, by_row).reset_index(drop=True)

    starts = range(0, len(fixtures), _AT_ONCE)
    parts = (fit.model.predict(fit, fixtures[i : i + _AT_ONCE]) for i in starts)
    blocks = [(counts.by_turns(part.home, part.away), part.total) for part in parts]
    pmf, total = (counts.stacked(list(own)) for own in zip(*blocks, strict=True))
    leagues = fit.tables[MatchTables].leagues.loc[fixtures.league]
    days = (fixtures.date - leagues.last_date.to_numpy()).dt.days
    seen = (days <= 0) & ~schedule.not_begun(fixtures, dataset.now())
    timing = np.select([seen, days > _LONGEST_BREAK], [_SEEN, _STALE], "").repeat(2)
    notes = [
        " ".join([note, _of_referee(fit, pairing.league, referee)]).strip()
        for pairing, referee in zip(pairings, fixtures.referee, strict=True)
        for note in pairing.notes
    ]
    table = pd.DataFrame(
        {
            "date": fixtures.date.repeat(2).array,
            "team": interleaved(fixtures.home, fixtures.away),
            "opponent": interleaved(fixtures.away, fixtures.home),
            "at_home": np.tile([True, False], len(fixtures)),
            "stat": fit.stat.key,
            **_figures(pmf, fit.stat.lines),
        }
    )
    source = Source.of(dataset, Kind.MATCHES).as_dict()
    table = table.assign(
        league=fixtures.league.repeat(2).array,
        used_odds=(odds.usable(fixtures) & leagues.has_odds.to_numpy()).repeat(2),
        note=[" ".join(parts).strip() for parts in zip(notes, timing, strict=True)],
        fixture_id=schedule.ids(fixtures).repeat(2).array,
        kickoff=fixtures.kickoff.repeat(2).array,
        **source,
        model=fit.model.name,
        hdi_mass=0.95,
        **{
            f"total_{name}": x.repeat(2)
            for name, x in _figures(total, fit.stat.total_lines).items()
        },
    )
    left_out = given.loc[list(causes)].groupby(pd.Series(causes, dtype="str"), sort=False)
    table.attrs = source | {
        "left_out": dict(Counter(causes.values())),
        "notes": [f"Left out {len(rows)} ({_where(rows)}): {cause}" for cause, rows in left_out],
    }
    return table


def _figures(pmf: Array, lines: tuple[float, ...]) -> dict[str, Array]:
    low, high = counts.hdis(pmf).T
    figures = {"mean": pmf @ np.arange(pmf.shape[1]), "hdi_low": low, "hdi_high": high}
    for line in lines:
        under = pmf[:, : int(line) + 1].sum(1)
        figures |= {f"over_{line}": 1 - under, f"under_{line}": under}
    return figures


def _of_referee(fit: Fit, league: str, referee: object) -> str:
    known = referees(fit, league)
    if known and isinstance(referee, str) and referee not in known:
        return f"The fit has no record of the referee {referee}, so this is for any referee."
    return ""


def _where(fixtures: pd.DataFrame) -> str:
    if "line" in fixtures:
        return report.places(fixtures)
    return ", ".join(fixtures.home + " v " + fixtures.away)
