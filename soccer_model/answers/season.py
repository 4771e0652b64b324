"""A league's table today, its teams' ratings, and the table at the end of the season."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from soccer_model import models
from soccer_model.answers import schedule, staleness
from soccer_model.answers.calendar import Calendar, calendar, close_if_over
from soccer_model.answers.display import Displayed
from soccer_model.answers.source import Source, this_season
from soccer_model.answers.teams import team_directory
from soccer_model.answers.words import listed, percent
from soccer_model.caching import cache_on_owner
from soccer_model.charts import league as charts
from soccer_model.charts.style import Figure
from soccer_model.data import names, schema
from soccer_model.distributions import counts
from soccer_model.distributions.arrays import Array
from soccer_model.distributions.chance import generator
from soccer_model.errors import SoccerModelError
from soccer_model.models.market import WITHOUT_ODDS
from soccer_model.models.team import league_table, tracked_forecast
from soccer_model.models.team.tracked_forecast import MEASURES
from soccer_model.statistics import GOALS, Kind
from soccer_model.store.dataset import Dataset

TIE_BREAK = (
    "Teams level on points are parted by goal difference, then goals scored, then by lot. Some "
    "leagues go by head-to-head results first."
)
_MOST_TEAMS, _MOST_DEDUCTED = 60, 200
_RESULT_DELAY = pd.Timedelta(days=14)
_RECORD = ["won", "drawn", "lost", "scored", "conceded"]


@dataclass(frozen=True, eq=False)
class Season(Displayed):
    """`table` is today's, and `projection` the final one, unless `calendar.basis` says why not."""

    dataset: Dataset
    league: str
    calendar: Calendar
    deductions: Mapping[str, int]

    @cached_property
    def _teams(self) -> pd.Index:
        return pd.Index(self.calendar.teams, name="name")

    @property
    def _deducted(self) -> Array:
        return np.array([self.deductions.get(team, 0) for team in self._teams], int)

    @cached_property
    def _so_far(self) -> Array:
        played = self.calendar.played
        scores = played[list(schema.GOALS)].to_numpy().T[..., None]
        return league_table.tallies(scores, played, self._teams)

    @cached_property
    def table(self) -> pd.DataFrame:
        points, places = league_table.points_and_places(self._so_far, self._deducted)
        table = pd.DataFrame(self._so_far[..., 0].T, self._teams, _RECORD)
        table = table.assign(played=self._so_far[:3].sum(0), points=points, place=places + 1)
        return table.sort_values("place")

    @cached_property
    def ratings(self) -> pd.DataFrame:
        """Goals for and against an average team of this season on neutral ground, with 80% HDIs."""
        fit, at = (
            self.dataset.fit(models.MATCH, GOALS),
            {"variant": WITHOUT_ODDS, "competition": self.league},
        )
        today = np.array([self.calendar.last_day], "M8[s]")
        own = np.array(
            [tracked_forecast.strength(fit, at, team, today)[:, 0] for team in self._teams]
        )
        goals = np.exp(fit.draws("level", **at) + own + own.mean(0)[::-1])
        table = pd.DataFrame(goals.mean(-1), self._teams, MEASURES)
        for i, measure in enumerate(MEASURES):
            table[[f"{measure}_low", f"{measure}_high"]] = counts.interval(goals[:, i], 0.8)
        return table.assign(margin=table.attack - table.defence).sort_values(
            "margin", ascending=False
        )

    @cached_property
    def _final(self) -> tuple[Array, Array]:
        """Points and places, as teams by simulated seasons."""
        if self.calendar.remaining is None:
            raise SoccerModelError(
                f"There is no projection for {self.title}. {self.calendar.basis}"
            )
        totals = self._so_far + _rest_of_season(self.dataset, self.league)
        lots = generator("lots").random(totals.shape[1:])
        return league_table.points_and_places(totals, self._deducted, lots)

    def points(self, team: str) -> counts.Counts:
        """The distribution of a team's final points."""
        own = self._final[0][self._teams.get_loc(team)]
        return counts.Counts(np.bincount(own - own.min()) / len(own), int(own.min()))

    @cached_property
    def projection(self) -> pd.DataFrame:
        """Each team's mean `points`, their 95% and 80% HDIs, and the chances of `positions`."""
        points, places = self._final
        spread = [*map(self.points, self._teams)]
        table = {
            "points": points.mean(1),
            "points_hdi": [own.hdi()[:2] for own in spread],
            "points_hdi_80": [own.hdi(0.8)[:2] for own in spread],
            "positions": [np.bincount(own, minlength=len(places)) / len(own) for own in places],
            "mean_place": places.mean(1) + 1,
        }
        return pd.DataFrame(table, self._teams).sort_values("mean_place")

    @property
    def title(self) -> str:
        return schema.LEAGUES.get(self.league, self.league)

    @property
    def source(self) -> Source:
        return Source.of(self.dataset, Kind.MATCHES)

    @property
    def headline(self) -> str:
        if self.calendar.remaining is None or self.calendar.remaining.empty:
            verb = "lead" if self.calendar.remaining is None else "finished first"
            if self.calendar.played.empty:
                return "The season has not begun."
            return f"{self.table.index[0]} {verb}, with {self.table.points.iloc[0]} points."
        first = self.projection.positions.str[0].idxmax()
        best = self.projection.loc[first]
        return (
            f"{first} are the likeliest to finish first: {percent(best.positions[0])}. Expect "
            f"{best.points:.0f} points, and with 95% probability {best.points_hdi[0]} to "
            f"{best.points_hdi[1]}."
        )

    @property
    def notes(self) -> list[str]:
        lacking = "There is no projection. " if self.calendar.remaining is None else ""
        return [lacking + self.calendar.basis, *self._scope(), TIE_BREAK]

    def _scope(self) -> Iterator[str]:
        if len(days := self.calendar.played.date):
            period = f"{days.min():%d %b %Y} to {days.max():%d %b %Y}"
            yield f"The table counts {len(days)} results, {period}."
        overdue = pd.Timestamp(staleness.get_reference_day(self.dataset)) - _RESULT_DELAY
        remaining = self.calendar.remaining
        if remaining is not None and (count := (remaining.date < overdue).sum()):
            yield f"Fixtures that are past but have no result here, and so are simulated: {count}."
        if self.calendar.left_out:
            yield f"Matches that look like play-offs are left out: {self.calendar.left_out}."

    def to_frame(self) -> pd.DataFrame:
        today = self.table.rename(columns={"points": "points_now"}).join(self.ratings)
        return (
            today if self.calendar.remaining is None else self.projection.join(today)
        ).reset_index()

    def _chart(self) -> Figure:
        unknown = self.calendar.remaining is None
        return charts.scatter(self.ratings) if unknown else charts.positions(self.projection)

    def as_dict(self) -> dict[str, Any]:
        unknown = dict.fromkeys(["points", "points_hdi", "positions"])
        teams = [unknown | team for team in json.loads(self.to_frame().to_json(orient="records"))]
        about = {"league": self.league, "deductions": dict(self.deductions), "notes": self.notes}
        return self.source.as_dict() | about | {"teams": teams}

    def __repr__(self) -> str:
        table = self.to_frame()
        shown = table[["name", "played", "points_now"]].set_axis(
            ["team", "played", "points"], axis=1
        )
        if "positions" in table:
            shown = shown.assign(
                final=table.points.round(1),
                hdi=[f"{low} to {high}" for low, high in table.points_hdi],
                first=table.positions.str[0].map("{:.0%}".format),
                last=table.positions.str[-1].map("{:.0%}".format),
            ).rename(columns={"hdi": "95% HDI"})
        return "\n".join(
            [self.headline, shown.to_string(index=False), *self.notes, str(self.source)]
        )


def leagues(dataset: Dataset) -> list[str]:
    """Those that have a table, the usual first."""
    if not dataset.has(models.MATCH, GOALS) or Kind.MATCHES not in dataset.rows:
        raise SoccerModelError(
            f"The dataset {dataset.name} has no {models.MATCH} fit for goals, or not its results. "
            "Update the current seasons, or fit a file of results."
        )
    held = team_directory(dataset, dataset.fit(models.MATCH, GOALS)).leagues
    return sorted(held, key=lambda league: [*schema.LEAGUES, league].index(league))


@cache_on_owner(16)
def _calendar(dataset: Dataset, league: str) -> Calendar:
    matches = dataset.rows[Kind.MATCHES].dropna(subset=list(schema.GOALS))
    matches = matches[matches.league == league]
    fixtures = schedule.without_results(dataset) if Kind.FIXTURES in dataset.rows else matches[:0]
    unnamed = (
        ~fixtures.league.isin(dataset.rows[Kind.MATCHES].league)
        & fixtures.home.isin(matches.home)
        & fixtures.away.isin(matches.away)
    )
    found = calendar(matches, fixtures[(fixtures.league == league) | unnamed])
    if len(found.teams) > _MOST_TEAMS:
        raise SoccerModelError(
            f"{league} has {len(found.teams)} teams, and a table at most {_MOST_TEAMS}."
        )
    return found


@cache_on_owner(8)
def _rest_of_season(dataset: Dataset, league: str) -> Array:
    own = _calendar(dataset, league)
    fit = dataset.fit(models.MATCH, GOALS)
    return league_table.simulated(fit, league, own.remaining, pd.Index(own.teams))


def season(
    league: str | None = None,
    *,
    deductions: Mapping[str, int] | Iterable[str] = (),
    dataset: str | Dataset | None = None,
) -> Season:
    """Give a league's table, and simulate the rest of its season.

    Parameters
    ----------
    league
        Its code or name. By default the Premier League, or else the dataset's only league.
    deductions
        The points that teams have been docked, as in ``{"Everton": 6}`` or ``["Everton=6"]``.
    dataset
        A dataset or its name. By default `current`, or the shipped replay until you have that.

    Examples
    --------
    >>> import soccer_model
    >>> results = soccer_model.check("matches.csv").tables["matches"]
    >>> results = results.drop_duplicates(["home", "away"]).filter(regex="date|home$|away$|goals")
    >>> mine = soccer_model.fit(results, "mine", models=["match"])
    >>> round(float(season(dataset=mine).projection.positions.str[0].sum()), 6)
    1.0
    """
    dataset = this_season(dataset)
    held = leagues(dataset)
    if league:
        held = [
            *team_directory(dataset, dataset.fit(models.MATCH, GOALS)).leagues_called(league)
        ] or held
    if held[1:] and (league or held[0] != schema.TOP_FIVE[0]):
        raise SoccerModelError(f"Name the league: {listed(held, 'or', 25)}.")
    own = _calendar(dataset, held[0])
    deducted = tuple(_deducted(deductions, own.teams).items())
    return _project_season(dataset, held[0], deducted, staleness.get_reference_day(dataset))


@cache_on_owner(8)
def _project_season(
    dataset: Dataset, league: str, deductions: tuple[tuple[str, int], ...], today: date
) -> Season:
    season_calendar = close_if_over(_calendar(dataset, league), pd.Timestamp(today))
    return Season(dataset, league, season_calendar, dict(deductions))


def _deducted(given: Mapping[str, int] | Iterable[str], teams: list[str]) -> dict[str, int]:
    texts = (
        [f"{team}={points}" for team, points in given.items()]
        if isinstance(given, Mapping)
        else given
    )
    found: dict[str, int] = {}
    for text in [texts] if isinstance(texts, str) else texts:
        team, _, points = (part.strip() for part in text.rpartition("="))
        if not (team and points.isdecimal() and len(points) < 4 and int(points) <= _MOST_DEDUCTED):
            raise SoccerModelError(
                f"A deduction is a team and whole points, as in Everton=6, not '{text}'."
            )
        team = names.find_team(team, teams)
        found[team] = found.get(team, 0) + int(points)
    return found
