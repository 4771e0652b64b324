"""Walk-forward forecasts: each week's come from fits to the three years before its Monday."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from soccer_model import models
from soccer_model.data import schema
from soccer_model.data.schema import Tables
from soccer_model.distributions import counts
from soccer_model.distributions.arrays import Array
from soccer_model.errors import SoccerModelError
from soccer_model.evaluation import baselines, results, scores
from soccer_model.evaluation.record import LEFT_OUT, tuned_on
from soccer_model.inference import fitting, sampling
from soccer_model.models.base import UnsuitedError
from soccer_model.models.fit import Spec
from soccer_model.models.player import scorer_design, standings
from soccer_model.models.player.base import PlayerModel
from soccer_model.models.player.roster import FEWEST_APPEARANCES
from soccer_model.models.team import sides
from soccer_model.models.team.base import TeamModel
from soccer_model.progress import Progress
from soccer_model.statistics import Kind, Measure, Statistic, Subject

WINDOW = pd.DateOffset(years=3)
_BEFORE_KICK_OFF = ["date", "player_id", "position", "team", "opponent", "at_home", "started"]
_FIRST_COLUMNS = ("date", "team", "player", "model", "stat", "observed", "mean", "log_score")


@dataclass(frozen=True)
class _Week:
    """The rows that may be learnt from, and the rows to forecast."""

    monday: pd.Timestamp
    past: pd.DataFrame
    rows: pd.DataFrame
    hides_odds: bool = False

    def known(self, rows: pd.DataFrame, columns: Iterable[str]) -> pd.DataFrame:
        """What a forecaster is told of some of the rows."""
        told = rows[list(columns)]
        hidden = (
            told.columns.intersection([*schema.ODDS, "market_goals"]) if self.hides_odds else []
        )
        return told.assign(**dict.fromkeys(hidden, np.nan))


# How many of a week's rows were forecast, and each forecaster's scores on them.
_Scored = tuple[int, dict[str, pd.DataFrame]]


def walk_forward(
    tables: Tables,
    start: pd.Timestamp | None,
    specs: Mapping[Statistic, Sequence[Spec]],
    progress: Progress | None = None,
    *,
    without_odds: bool = False,
) -> pd.DataFrame:
    """A row for each forecast and forecaster, all on the same matches or appearances.

    Without a `start`, each statistic is forecast over the last year in which it is recorded.
    `without_odds` hides each fixture's own odds, though not those of earlier matches.
    """
    progress = progress or Progress()
    work: list[tuple[Statistic, _Week, Callable[[_Week], _Scored]]] = []
    sizes, problems = {}, []
    for stat, own in specs.items():
        try:
            table = _table(tables, stat)
            days = _select_scored(table, stat).date
            first = start or max(days.max() - pd.DateOffset(years=1), days.median().ceil("D"))
            weeks, score = _prepared(table, stat, own, first)
        except UnsuitedError as error:
            problems.append(f"Cannot backtest {stat.words}. {error}")
            continue
        work += [(stat, replace(week, hides_odds=without_odds), score) for week in weeks]
        sizes[stat] = int((days >= first).sum())
        problems += tuned_on([spec.model for spec in own], first, days.max())
    if not work:
        raise SoccerModelError(problems[0])
    for problem in dict.fromkeys(problems):
        progress.caution(problem)
    fitting.compile_programs({spec.model for own in specs.values() for spec in own}, progress)
    progress.expect(len(work))

    def run(item: tuple[Statistic, _Week, Callable[[_Week], _Scored]]) -> _Scored:
        stat, week, score = item
        scored = score(week)
        progress.step(f"Forecast {stat.words} from {week.monday:%Y-%m-%d}")
        return scored

    parts, lost = [], dict(sizes)
    results = sampling.in_parallel(run, work, sampling.CORES + 1)
    for (stat, _, _), (done, by_forecaster) in zip(work, results, strict=True):
        lost[stat] -= done
        parts += [rows.assign(model=name, stat=stat.key) for name, rows in by_forecaster.items()]
    if not parts:
        raise SoccerModelError(f"Nothing could be forecast: {LEFT_OUT}.")
    for stat, size in sizes.items():
        if lost[stat]:
            progress.caution(
                f"Left out {lost[stat]:,} of {size:,} rows for {stat.words}: {LEFT_OUT}."
            )
    rows = pd.concat(parts, ignore_index=True)
    rows.attrs["left_out"] = {stat.key: count for stat, count in lost.items()}
    leading = [column for column in _FIRST_COLUMNS if column in rows]
    return rows[leading + [column for column in rows if column not in leading]]


def _table(tables: Tables, stat: Statistic) -> pd.DataFrame:
    if stat.measure is Measure.PLACE:
        return models.LINE_UP.rows(models.LINE_UP.spec(stat), tables)
    if stat.subject is Subject.PLAYER:
        return scorer_design.select_informative_rows(scorer_design.in_context(tables), stat)
    return sides.with_counts(tables[Kind.MATCHES], stat)


def _select_scored(table: pd.DataFrame, stat: Statistic) -> pd.DataFrame:
    """A row that has only the statistic's fallback is learnt from, but never scored."""
    return table.dropna(subset=stat.column) if stat.learning.fallback else table


def _prepared(
    table: pd.DataFrame, stat: Statistic, specs: Sequence[Spec], start: pd.Timestamp
) -> tuple[list[_Week], Callable[[_Week], _Scored]]:
    if stat.subject is Subject.PLAYER:
        score = _score_squads if stat.measure is Measure.PLACE else _score_players
        return _split_weeks(table, stat, start, FEWEST_APPEARANCES), partial(score, stat, specs)
    weeks = _split_weeks(table, stat, start, sides.FEWEST_MATCHES)
    return weeks, partial(_score_teams, stat, specs, baselines.tuned_gap(weeks[0].past))


def _split_weeks(
    table: pd.DataFrame, stat: Statistic, start: pd.Timestamp, fewest: int
) -> list[_Week]:
    scored = _select_scored(table, stat)
    coming = scored[scored.date >= start]
    if coming.empty:
        raise UnsuitedError(f"Nothing is recorded from {start:%Y-%m-%d}: the data ends before.")
    if (before := scored.date.between(start - WINDOW, start, "left").sum()) < fewest:
        raise UnsuitedError(
            f"The three years before {start:%Y-%m-%d} have {before} rows, too few to learn from. "
            "Start later."
        )
    mondays = (coming.date - pd.to_timedelta(coming.date.dt.day_of_week, "D")).clip(lower=start)
    weeks = []
    for monday, week in coming.groupby(mondays):
        first, last = table.date.searchsorted([monday - WINDOW, monday])
        if last - first >= fewest:
            weeks.append(_Week(monday, table[first:last], week.reset_index(drop=True)))
    if not weeks:
        raise UnsuitedError("No week has enough data in the three years before it.")
    return weeks


def _score_teams(
    stat: Statistic, specs: Sequence[Spec[TeamModel]], rates: baselines.GapRates, week: _Week
) -> _Scored:
    past, rows = week.past, week.rows
    specs = [spec for spec in specs if not (week.hides_odds and spec.model.needs_odds)]
    if any(spec.model.needs_odds for spec in specs):
        rows = rows.dropna(subset=["home_odds", "away_odds"])
    played = past.league.value_counts()
    rows = rows[rows.league.map(played) >= sides.FEWEST_MATCHES].reset_index(drop=True)
    if rows.empty:
        return 0, {}
    fixtures, scored = week.known(rows, schema.FIXTURE_COLUMNS), {}
    simple = {
        baselines.LEAGUE_MEAN: baselines.league_mean(past, rows),
        baselines.GAP: baselines.gap(past, rows, rates),
    }
    for baseline, (home, away) in simple.items():
        grids = map(np.outer, home, away, strict=True)
        scored[baseline.name] = results.added(scored_sides(rows, home, away), rows, grids, stat)
    for spec in specs:
        try:
            fit = fitting.quick_fit(spec, spec.model.rows(spec, {Kind.MATCHES: past}), fixtures)
        except UnsuitedError:
            return 0, {}
        said = fit.model.predict(fit, fixtures)
        own, grids = (
            scored_sides(rows, said.home, said.away, said.total),
            map(said.grid, rows.index),
        )
        scored[spec.model.name] = results.added(own, rows, grids, stat)
    return len(rows), scored


def scored_sides(
    matches: pd.DataFrame, home: Array, away: Array, total: Array | None = None
) -> pd.DataFrame:
    """Two rows a match. Without a `total`, the sides are taken to be independent."""
    rows = sides.both_sides(matches).drop(columns="p")
    both = (matches.home_count + matches.away_count).to_numpy()
    apart = scores.scored(counts.sums(home, away), both)
    together = apart if total is None else scores.scored(total, both)
    extra = {f"total_{name}": together[name] for name in ("log_score", "pit_low", "pit_high")}
    extra["independent_total_log_score"] = apart["log_score"]
    rows = rows.assign(**scores.scored(counts.by_turns(home, away), rows.observed.to_numpy()))
    return rows.assign(**{name: values.repeat(2) for name, values in extra.items()})


def _score_players(stat: Statistic, specs: Sequence[Spec[PlayerModel]], week: _Week) -> _Scored:
    known = week.known(week.rows, [*_BEFORE_KICK_OFF, "market_goals", "price"])
    pmfs = baselines.of_players(stat, _select_scored(week.past, stat), known)
    for spec in specs:
        try:
            rows = spec.model.rows(spec, {Kind.APPEARANCES: week.past})
        except UnsuitedError:
            return 0, {}
        fit = fitting.quick_fit(spec, rows, known)
        pmfs[spec.model.name] = fit.model.predict(fit, known).pmfs()
    return _scored_players(
        week.rows[["player", *_BEFORE_KICK_OFF]], week.rows[stat.column], pmfs, stat
    )


def _score_squads(stat: Statistic, specs: Sequence[Spec], week: _Week) -> _Scored:
    """Effects are learnt before Monday. A player's standing is that of the day before the match."""
    known = week.rows.drop(columns=[*standings.OUTCOME, "observed"])
    pmfs = baselines.of_players(stat, week.past, known)
    for spec in specs:
        fit = fitting.quick_fit(spec, week.past, known)
        start = fit.model.predict(fit, known).start
        pmfs[spec.model.name] = np.column_stack([1 - start, start])
    details = known[["player", "date", "player_id", "position", "team", "status"]]
    return _scored_players(details, week.rows.observed, pmfs, stat)


def _scored_players(
    details: pd.DataFrame, count: pd.Series, pmfs: dict[str, Array], stat: Statistic
) -> _Scored:
    observed = (count > 0 if stat.yes_or_no else count).to_numpy(int)
    return len(details), {
        name: details.assign(**scores.scored(pmf, observed)) for name, pmf in pmfs.items()
    }
