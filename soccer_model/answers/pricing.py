"""The distributions that bets are priced from: exactly, and for each of some posterior draws."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import count

import numpy as np
import pandas as pd

from soccer_model import clock, models
from soccer_model.answers import fixtures, squads
from soccer_model.answers.placing import Placed
from soccer_model.data.bets import Bet
from soccer_model.distributions import pairs
from soccer_model.distributions.arrays import Array
from soccer_model.distributions.chance import generator
from soccer_model.errors import SoccerModelError
from soccer_model.models.player.outlook import Outlook
from soccer_model.models.player.rates import Rates
from soccer_model.statistics import Measure, Statistic
from soccer_model.store.dataset import Dataset

_DRAWS = 500
_DRAWS_OF_SELECTION = 100
_SIMULATIONS = 400

# Gives each draw's mean of a value, which is a function of the home and away counts.
type Expectation = Callable[[Callable[[Array, Array], Array]], Array]


@dataclass(frozen=True, eq=False)
class Outcomes:
    """`grid` has the chance of each home and away count, or one column for a player's.

    `make_expectation` returns an `Expectation`, which is too large to keep for every fixture.
    """

    grid: Array
    make_expectation: Callable[[], Expectation]
    note: str = ""

    def net(self, bet: Bet) -> Array:
        return bet.net(*np.indices(self.grid.shape))

    def simulated(self, bet: Bet, key: str) -> Array:
        """What the bet nets in some simulated matches, which are the same for the same `key`."""
        levels = (generator(key).permutation(_SIMULATIONS) + 0.5) / _SIMULATIONS
        cells = np.searchsorted(self.grid.cumsum() / self.grid.sum(), levels)
        return self.net(bet).ravel()[cells]


class Pricer:
    """Forecasts only the statistics that are asked for, and each of them once."""

    def __init__(self, dataset: Dataset, matches: pd.DataFrame, bets: Collection[Placed]) -> None:
        self._dataset, self._matches, self._bets = dataset, matches, bets
        self._teams, self._rates = cache(self._of_teams), cache(self._of_players)
        self._starts = cache(lambda own: own.line_ups.start_by_draw(_DRAWS_OF_SELECTION))
        self._player = cache(self._of_player)
        self._get_note = cache(lambda player: next(squads.absences(dataset, [player]), ""))

    def outcomes(self, placed: Placed) -> Outcomes:
        stat = placed.bet.stat
        if placed.bet.player:
            return self._player(stat, placed.fixture, placed.bet.player, placed.bet.if_starts)
        if isinstance(found := self._teams(stat)[placed.fixture], str):
            raise SoccerModelError(found)
        return found

    def _select_matches(self, is_relevant: Callable[[Bet], bool]) -> pd.DataFrame:
        indexes = {placed.fixture for placed in self._bets if is_relevant(placed.bet)}
        return self._matches[self._matches.index.isin(indexes)]

    def _of_teams(self, stat: Statistic) -> dict[int, Outcomes | str]:
        """By fixture, with a cause for any that cannot be forecast."""
        fit = self._dataset.fit(models.MATCH, stat)
        matches = self._select_matches(lambda bet: bet.stat is stat)
        pairings, causes = fixtures.paired(matches, self._dataset, fit)
        found: dict[int, Outcomes | str] = dict(causes)
        for rows, said in fixtures.predictions(self._dataset, stat, matches):
            for i, row in enumerate(rows):
                pair = partial(said.pair, i, max(1, said.rates.shape[-1] // _DRAWS))
                told = zip(pairings[row].teams, pairings[row].notes, strict=True)
                note = " ".join(f"{team}: {note}" for team, note in told if note)
                found[row] = Outcomes(said.grid(i), partial(_make_pair_expectation, pair), note)
        return found

    @cached_property
    def _cases(self) -> dict[tuple[int, str], tuple[Outlook, int]]:
        return {
            case: (outlook, i)
            for outlook in self._outlooks()
            for i, case in enumerate(
                zip(outlook.cases.fixture, outlook.cases.player_id, strict=True)
            )
        }

    def _outlooks(self) -> Iterator[Outlook]:
        dataset, today = self._dataset, pd.Timestamp(clock.today(self._dataset.now()))
        matches = self._select_matches(lambda bet: bool(bet.player)).fillna({"date": today})
        squads.require_recent(dataset, matches.date.min())
        known = squads.known_teams(dataset, matches.date.min())
        matches = matches[matches.home.isin(known) | matches.away.isin(known)]
        if len(listed := matches[matches.index >= 0]):
            sides = squads.coming_sides(dataset)
            yield squads.outlook(dataset, sides[sides.index.isin(listed.index)], listed, {})
        for batch in _batch_by_team(matches[matches.index < 0]):
            sides = squads.both_sides(matches.loc[batch])
            yield squads.outlook(dataset, sides[sides.team.isin(known)], matches, {})

    def _of_players(
        self, outlook: Outlook, stat: Statistic, if_starts: bool
    ) -> tuple[Rates, Array]:
        if stat not in squads.rate_fits(self._dataset):
            raise SoccerModelError(f"{self._dataset.name} has no fit that forecasts {stat}.")
        line_ups = outlook.line_ups
        rates = outlook.each(stat, line_ups.if_starts if if_starts else line_ups.if_plays)
        return rates, rates.pmfs()

    def _of_player(self, stat: Statistic, fixture: int, player: str, if_starts: bool) -> Outcomes:
        if (fixture, player) not in self._cases:
            raise SoccerModelError("Nothing recent enough says who plays for this team.")
        outlook, case = self._cases[fixture, player]
        note = self._get_note(player)
        if stat.measure is Measure.PLACE:
            start, draws = outlook.line_ups.start[case], self._starts(outlook)[case]
            expectation = partial(_compute_mean, np.column_stack([1 - draws, draws]))
            return Outcomes(np.array([[1 - start], [start]]), lambda: expectation, note)
        rates, pmfs = self._rates(outlook, stat, if_starts)
        make_expectation = partial(_make_player_expectation, rates, case, player)
        return Outcomes(pmfs[case][:, None], make_expectation, note)


def _batch_by_team(matches: pd.DataFrame) -> list[list[int]]:
    """Group indexes so that no team is twice in a batch, since each match is its teams' next."""
    batches: dict[int, list[int]] = defaultdict(list)
    used: dict[str, set[int]] = defaultdict(set)
    for index, home, away in matches[["home", "away"]].itertuples():
        number = next(n for n in count() if n not in used[home] and n not in used[away])
        batches[number].append(index)
        used[home].add(number)
        used[away].add(number)
    return list(batches.values())


def _make_pair_expectation(make_pair: Callable[[], pairs.Pair]) -> Expectation:
    pair = make_pair()
    return lambda value: pair.expected(value(*pair.scores()))


def _make_player_expectation(rates: Rates, case: int, player: str) -> Expectation:
    (shape,), (mean,) = rates.shape[case], rates.mean[case]
    rate = generator(player).gamma(shape, mean / shape, _DRAWS)
    means = np.outer(rates.times[case], rate).clip(1e-12)
    return partial(_compute_mean, np.tensordot(rates.weights[case], pairs.by_draw(means), 1))


def _compute_mean(pmfs: Array, value: Callable[[Array, Array], Array]) -> Array:
    return pmfs @ value(np.arange(pmfs.shape[1]), np.zeros(1))
