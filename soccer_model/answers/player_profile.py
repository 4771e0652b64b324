"""One player: their rates, their matches, their finishing and what comes next."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from soccer_model import statistics
from soccer_model.answers import squads
from soccer_model.answers.board import column_of
from soccer_model.answers.players import directory
from soccer_model.answers.scorers import Scorers, scorers
from soccer_model.answers.verdicts import Verdict
from soccer_model.answers.words import figure, percent
from soccer_model.caching import cache_on_owner
from soccer_model.distributions import counts
from soccer_model.distributions.counts import Counts
from soccer_model.errors import SoccerModelError
from soccer_model.evaluation.descriptions import ShotMaps
from soccer_model.statistics import SCORED, Kind, Statistic
from soccer_model.store.dataset import Dataset

_RARE = 0.025  # at each end, for a gap between goals and expected goals
_FIXTURES = 5


def beyond_luck(goals: int, xg: float) -> Verdict:
    """Whether goals differ from expected goals by more than a Poisson count would."""
    usual, ahead = Counts(counts.mixture(np.array([[xg]]))[0]), bool(goals > xg)
    chance = usual.over(goals - 1) if ahead else usual.under(goals + 1)
    told = (
        f"{goals} {'goal' if goals == 1 else 'goals'} from {xg:.1f} expected. An average finisher "
        f"would score this {'many or more' if ahead else 'few or fewer'} with probability "
        f"{percent(chance)}"
    )
    if chance >= _RARE:
        return Verdict(None, f"{told}, so luck can explain the gap.")
    return Verdict(ahead, f"{told}, so the gap is probably more than luck.")


@dataclass(frozen=True, eq=False)
class PlayerProfile:
    dataset: Dataset
    id: str

    @cached_property
    def rates(self) -> dict[Statistic, Scorers]:
        """For a start against an average team, by the model that knows most of a match."""
        best = {stat: fit.model for stat, fit in squads.rate_fits(self.dataset).items()}
        return {
            stat: scorers([self.id], model=best.get(stat), stat=stat, dataset=self.dataset)
            for stat in self.dataset.stats()
            if stat in statistics.OF_APPEARANCES
        }

    @property
    def headline(self) -> str:
        stat, answer = next(iter(self.rates.items()))
        (player,) = answer.players
        own, usual = (figure(chance.mean, stat) for chance in (player.chance, answer.peers(player)))
        claim = (
            f"scores with probability {own}"
            if stat.yes_or_no
            else f"should have {own} {stat.words}"
        )
        when = "a start against an average team" if answer.fit.model.uses_situation else "a match"
        peer = player.position.lower()
        return f"{player.name} {claim} in {when}. For the average {peer} it is {usual}."

    @cached_property
    def matches(self) -> pd.DataFrame:
        if (rows := self.dataset.rows.get(Kind.APPEARANCES)) is None:
            return pd.DataFrame()
        return rows[rows.player_id == self.id].fillna({"opponent": ""})

    @cached_property
    def finishing(self) -> pd.DataFrame:
        """Running totals of goals and expected goals, with the 95% HDI of an average finisher's."""
        if self.matches.empty or not self.matches.xg.sum():
            return pd.DataFrame()
        rows = self.matches.dropna(subset="xg")
        running = rows[["date", "opponent"]].join(rows[["goals", "xg"]].cumsum())
        low, high = counts.hdis(counts.mixture(running[["xg"]].to_numpy())).T
        return running.assign(low=low, high=high)

    @property
    def luck(self) -> Verdict:
        return beyond_luck(int(self.finishing.goals.iloc[-1]), self.finishing.xg.iloc[-1])

    @property
    def shots(self) -> pd.DataFrame:
        maps = self.dataset.data(SCORED).get(ShotMaps)
        return maps.places[maps.places.index == self.id] if maps else pd.DataFrame()

    def fixtures(self) -> pd.DataFrame:
        """The next few, with figures that allow for not playing."""
        with suppress(SoccerModelError):
            sides, team = squads.coming_sides(self.dataset), directory(self.dataset).team(self.id)
            if len(sides := sides[(sides.team == team) & (sides.ahead <= _FIXTURES)]):
                outlook = squads.outlook(self.dataset, sides, self.dataset.rows[Kind.FIXTURES], {})
                figures = {
                    column_of(stat): outlook.each(stat, outlook.line_ups.bands).figures()[:, 0]
                    for stat in squads.rate_fits(self.dataset)
                }
                cases = outlook.cases.assign(p_start=outlook.line_ups.start, **figures)
                return cases[cases.player_id == self.id]
        return pd.DataFrame()


player_profile = cache_on_owner(16)(PlayerProfile)
