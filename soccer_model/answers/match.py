"""Both sides of one fixture."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from soccer_model import models, statistics
from soccer_model.answers import schedule, staleness
from soccer_model.answers.display import Displayed
from soccer_model.answers.scoreline import Scoreline
from soccer_model.answers.source import Source
from soccer_model.answers.teams import team_directory, team_fit
from soccer_model.answers.words import percent, require_probability
from soccer_model.charts import kits
from soccer_model.charts.counts import LegendEntry, distributions
from soccer_model.charts.style import Figure
from soccer_model.data import names, prices, schema
from soccer_model.data.odds import believable
from soccer_model.distributions.arrays import Array
from soccer_model.distributions.counts import Counts
from soccer_model.errors import SoccerModelError
from soccer_model.models.fit import Fit
from soccer_model.models.market import expected_goals
from soccer_model.models.team.both_sides import Ratings, club
from soccer_model.models.team.tracked_forecast import PairPrediction, referees
from soccer_model.statistics import Kind, Statistic
from soccer_model.store.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Match(Displayed):
    """Each side's count, their total, and the home side's lead as `difference`."""

    teams: tuple[str, str]
    league: str
    home: Counts
    away: Counts
    total: Counts
    difference: Counts
    market_goals: Array  # each side's, as the odds imply; NaN without odds
    fixture: pd.DataFrame  # one row, with the odds that were used
    notes: list[str]
    fit: Fit
    source: Source
    scoreline: Scoreline | None  # where the count is the score

    @cached_property
    def outshoots(self) -> dict[str, float]:
        lead = self.difference
        return {"home": lead.over(0), "level": lead.exactly(0), "away": lead.under(0)}

    def ratings(self, team: str) -> pd.DataFrame:
        """A team's counts for and against an average opponent, over time, with 80% bands."""
        ratings = self.fit.tables[Ratings].ratings
        return ratings[ratings.index == club(self.league, team)]

    def __repr__(self) -> str:
        return f"{self.headline}\n{self.source}"

    @property
    def headline(self) -> str:
        home, away = self.teams
        if self.scoreline:
            win, draw, loss = map(percent, self.scoreline.result.values())
            return (
                f"{home} win {win}, draw {draw}, {away} win {loss}. Expect {self.home.mean:.1f} "
                f"goals from {home} and {self.away.mean:.1f} from {away}."
            )
        chance, leader = max((self.outshoots["home"], home), (self.outshoots["away"], away))
        return (
            f"Expect {self.home.mean:.1f} {self.fit.stat.words} from {home} and "
            f"{self.away.mean:.1f} from {away}. The chance that {leader} have more is "
            f"{percent(chance)}."
        )

    def to_frame(self) -> pd.DataFrame:
        """Each side's mean and 95% HDI, and then the total's."""
        sides = zip([*self.teams, "Both teams"], (self.home, self.away, self.total), strict=True)
        rows = [(name, counts.mean, *counts.hdi()) for name, counts in sides]
        return pd.DataFrame(rows, columns=["team", "mean", "hdi_low", "hdi_high", "hdi_mass"])

    def _chart(self) -> Figure:
        entries = (LegendEntry(*pair) for pair in kits.colours(self.teams).items())
        sides = dict(zip(entries, (self.home, self.away), strict=True))
        return distributions(sides, self.fit.stat.words.capitalize())

    def as_dict(self) -> dict[str, Any]:
        def described(counts: Counts) -> dict[str, Any]:
            *hdi, held = counts.hdi()
            return {"mean": counts.mean, "hdi": hdi, "hdi_mass": held, "pmf": counts.pmf.tolist()}

        sides = {side: described(getattr(self, side)) for side in ("home", "away", "total")}
        about = {"teams": self.teams, "league": self.league, "stat": self.fit.stat.key}
        about |= self.source.as_dict()
        about |= self.scoreline.as_dict() if self.scoreline else {}
        return about | {"outshoots": self.outshoots, "notes": self.notes} | sides


def match(
    home: str,
    away: str,
    *,
    odds: Sequence[float | str] | None = None,
    goals_odds: Sequence[float | str] | None = None,
    win_prob: float | None = None,
    league: str | None = None,
    referee: str | None = None,
    stat: str | Statistic = statistics.SHOTS,
    dataset: str | Dataset | None = None,
) -> Match:
    """Forecast both sides of a fixture.

    With neither `odds` nor `win_prob`, one of the dataset's coming fixtures brings its own odds.

    Parameters
    ----------
    home, away
        Any of each team's names.
    odds
        The prices on home, draw and away: decimal, or as text such as "6/4" or "+150".
    goals_odds
        The prices on over and under 2.5 goals.
    win_prob
        The home side's chance of winning, in place of `odds`.
    league
        Needed for a team that is new to it, and where two clubs share a name.
    referee
        For cards. By default, that of the saved fixture, or any.
    stat
        The statistic to forecast.
    dataset
        A dataset or its name. By default `current`, unless the shipped one knows more of the teams.

    Examples
    --------
    >>> match("Arsenal", "Chelsea", odds=("9/10", "13/5", "16/5")).outshoots["home"] > 0.5
    True
    """
    typed = _prices(odds, goals_odds, win_prob)
    dataset, fit = team_fit(dataset, stat, models.MATCH, [home, away])
    teams = team_directory(dataset, fit)
    if not league:
        home, away = (names.find_team(team, teams.league_of) for team in (home, away))
    pairing = teams.pair(home, away, league)
    home, away = pairing.teams
    row = {
        "date": staleness.get_forecast_date(dataset),
        "league": pairing.league,
        "home": home,
        "away": away,
    }
    row |= dict.fromkeys(schema.ODDS, np.nan) | typed
    ahead = schedule.coming(dataset)
    if ahead is not None and len(saved := ahead[(ahead.home == home) & (ahead.away == away)]):
        kept = ["date", "referee", *([] if typed else schema.ODDS)]
        row |= {column: saved[column].to_numpy()[0] for column in kept}
    if referee:
        row["referee"] = find_referee(referee, fit, pairing.league)
    fixture = {column: np.array([value]) for column, value in row.items()}
    goals = expected_goals(fixture)[0]

    notes = [f"{t}: {note}" for t, note in zip(pairing.teams, pairing.notes, strict=True) if note]
    notes += staleness.describe_age(dataset)
    if league and pairing.league == schema.NO_LEAGUE != league:
        notes.append(f"This dataset names no league, so its matches are taken to be {league}'s.")
    if typed and not fit.model.uses_odds(fit, pairing.league):
        notes.append("This league was fitted without odds, so the forecast ignores them.")
    elif not (typed or np.isnan(goals).any()):
        notes.append(_saved_odds(pd.Series(row)))
    listed = pd.DataFrame(fixture).assign(round=np.nan)
    said = fit.model.predict(fit, fixture)
    scoreline = (
        Scoreline(said.pair(0)) if isinstance(said, PairPrediction) and fit.stat.is_score else None
    )
    source = Source.of(dataset, Kind.MATCHES)
    return Match(
        pairing.teams, pairing.league, *said.joint(0), goals, listed, notes, fit, source, scoreline
    )


def find_referee(typed: str, fit: Fit, league: str) -> str:
    """The one whose name has every word that was typed."""
    if not (known := referees(fit, league)):
        raise SoccerModelError(f"This fit of {fit.stat.words} knows no referees in that league.")
    words = set(names.fold(typed).split())
    found = [name for name in known if words <= set(names.fold(name).split())]
    if typed in known or len(found) == 1:
        return typed if typed in known else found[0]
    problem = (
        f"'{typed}' fits several referees." if found else f"There is no referee '{typed}' here."
    )
    raise names.UnknownNameError(problem, found or names.similar(typed, known))


def _saved_odds(fixture: pd.Series) -> str:
    used = ", ".join(f"{price:.4g}" for price in fixture[list(schema.RESULT_ODDS)])
    if pd.notna(fixture.over_odds):
        used += (
            f", with {fixture.over_odds:.4g} and {fixture.under_odds:.4g} for over and under "
            "2.5 goals"
        )
    return (
        f"This uses the odds saved with the fixture of {pd.Timestamp(fixture.date):%d %b}: {used}."
    )


def _prices(
    odds: Sequence[float | str] | None,
    goals_odds: Sequence[float | str] | None,
    win_prob: float | None,
) -> dict[str, float]:
    """What was given, as the decimal odds of a fixtures file."""
    given = {}
    if win_prob is not None:
        require_probability(win_prob, "The win probability")
        if odds is not None:
            raise SoccerModelError("Give either the odds or a win probability, not both.")
        given["home_odds"] = 1 / win_prob
    if goals_odds is not None and odds is None and win_prob is None:
        raise SoccerModelError("The goals line needs the result odds or a win probability with it.")
    for market, columns in ((odds, schema.RESULT_ODDS), (goals_odds, schema.GOALS_ODDS)):
        if market is None:
            continue
        titles = [column.removesuffix("_odds") for column in columns]
        decimal = prices.typed(market, titles)
        if not believable(np.array(decimal)):
            raise SoccerModelError(
                f"The prices on {', '.join(titles)} cannot all be right: their chances add up to "
                f"{sum(1 / price for price in decimal):.0%}, where 90% to 130% is usual."
            )
        given |= zip(columns, decimal, strict=True)
    return given
