"""Finds teams in a dataset, and the league in which to forecast a fixture between them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from soccer_model import models, statistics
from soccer_model.answers.about import ABOUT
from soccer_model.answers.source import dataset_for
from soccer_model.caching import cache_on_owner
from soccer_model.data import names
from soccer_model.data.schema import LEAGUES, NO_LEAGUE
from soccer_model.errors import SoccerModelError
from soccer_model.evaluation.descriptions import TeamData
from soccer_model.models.base import Model
from soccer_model.models.fit import Fit
from soccer_model.models.team.base import TeamModel
from soccer_model.statistics import Statistic, Subject
from soccer_model.store.dataset import Dataset


@dataclass(frozen=True)
class Pairing:
    """Two teams under the dataset's names, with anything that should be said of each."""

    league: str
    teams: tuple[str, str]
    notes: tuple[str, str]


class TeamDirectory:
    def __init__(self, dataset: Dataset, fit: Fit[TeamModel]) -> None:
        self._fit, self._model = fit, fit.model
        self.records = dataset.data(fit.stat)[TeamData].teams
        self.league_of: dict[str, str] = self.records.league.to_dict()
        self.leagues = sorted(x for x in set(self.league_of.values()) if self._model.covers(fit, x))
        self._find, self.caveat = lru_cache(5000)(self._find_team), lru_cache(5000)(self._caveat)

    def members(self, league: str) -> list[str]:
        """The league's teams, the current ones first."""
        teams = [team for team, theirs in self.league_of.items() if theirs == league]
        return sorted(teams, key=lambda team: bool(self.caveat(team, league)))

    def pair(self, home: str, away: str, league: str | None = None) -> Pairing:
        """A name that is not known is a new team, whose note says what else it might be."""
        stated = self.leagues_called(league) if league else ()
        (home, home_hint), (away, away_hint) = self._find(home, stated), self._find(away, stated)
        if home == away:
            raise SoccerModelError(f"{home} cannot play itself.")
        league = self._league(home, away, stated)
        notes = self.caveat(home, league) + home_hint, self.caveat(away, league) + away_hint
        return Pairing(league, (home, away), notes)

    def _caveat(self, team: str, league: str) -> str:
        """Why this team's forecast is wider than others', if it is."""
        if last := self._model.long_gone(self._fit, team, league):
            return f"Last played in this league in {last:%B %Y}, so this is wider."
        if self._model.knows(self._fit, team, league):
            return ""
        wider = "so this is the wider forecast for a new team."
        if team not in self.league_of:
            return f"No record in this fit, {wider}"
        if self.league_of[team] != league:
            return f"No record in this league, {wider}"
        return (
            f"It has played {self.records.matches[team]} in this data, but {self._fit.model} uses "
            f"none of them ({ABOUT[self._model].scope}), {wider}"
        )

    def _find_team(self, typed: str, leagues: tuple[str, ...]) -> tuple[str, str]:
        try:
            return names.find_team(typed, self.league_of), ""
        except names.AmbiguousNameError as error:
            there = [
                team
                for team in error.suggestions
                if any(
                    self.league_of[team] == x or self._model.knows(self._fit, team, x)
                    for x in leagues
                )
            ]
            if len(there) != 1:
                raise
            return there[0], ""
        except names.UnknownNameError as error:
            return typed, str(error).removeprefix(error.problem)

    def leagues_called(self, stated: str) -> tuple[str, ...]:
        """Several, if groups of teams that never meet were given under this one name."""
        if self.leagues == [NO_LEAGUE] and not names.kind_of_side(stated):
            return ()
        wanted = names.league_code(stated).casefold()
        for spelt in (str, lambda league: names.league_code(names.without_league(league))):
            if found := tuple(x for x in self.leagues if spelt(x).casefold() == wanted):
                return found
        held = ", ".join(LEAGUES.get(league, league) for league in self.leagues[:12])
        raise SoccerModelError(f"The league {stated} has no fit in this dataset, which has {held}.")

    def _league(self, home: str, away: str, stated: tuple[str, ...]) -> str:
        if len(stated) == 1:
            return stated[0]
        theirs = {self.league_of[team] for team in (home, away) if team in self.league_of}
        if len(theirs) > 1:
            raise SoccerModelError(
                f"{home} and {away} are rated in different leagues, which cannot be compared. "
                "If one has changed league, name the league."
            )
        if not theirs and len(self.leagues) > 1:
            raise SoccerModelError(
                f"Neither {home} nor {away} is in this dataset, and no one league is named."
            )
        league = next(iter(theirs or self.leagues))
        if league not in (stated or self.leagues):
            raise SoccerModelError(f"The league {league} has no fit in this dataset.")
        return league


team_directory = cache_on_owner(8)(TeamDirectory)


def team_fit(
    given: str | Dataset | None,
    stat: str | Statistic,
    model: str | Model | None,
    teams: Iterable[str],
) -> tuple[Dataset, Fit[TeamModel]]:
    """The dataset and the fit that answer a question about these teams."""
    counted = statistics.get(stat, Subject.TEAM)

    def find(dataset: Dataset, team: str) -> str:
        return names.find_team(team, dataset.data(counted)[TeamData].teams.index)

    dataset = dataset_for(given, counted, models.get(model) if model else None, teams, find)
    return dataset, dataset.fit(model, counted)
