"""Many players in order, in one situation or each in their own next match."""

from collections.abc import Iterable

import pandas as pd

from soccer_model import models
from soccer_model.answers import board, schedule, squads
from soccer_model.answers.match import Match
from soccer_model.answers.players import directory
from soccer_model.caching import cache_on_owner
from soccer_model.errors import SoccerModelError
from soccer_model.models.fit import Fit
from soccer_model.models.player.base import PlayerModel, Situation, next_matches
from soccer_model.models.player.roster import Roster
from soccer_model.statistics import SCORED
from soccer_model.store import library
from soccer_model.store.dataset import Dataset

_NEAR_IN_TIME = pd.Timedelta(days=300)


@cache_on_owner(16)
def ranking(
    dataset: Dataset, fit: Fit[PlayerModel], situation: Situation, *, everyone: bool = False
) -> pd.DataFrame:
    """Current players' records, figures and 95% HDIs, best first. Nobody faces their own team."""
    players = directory(dataset).players
    players = players[(players.current | everyone) & (players.team != situation.opponent)]
    return _with_records(dataset, fit, _figures(fit, players, situation))


def by_fixtures(dataset: Dataset, fit: Fit[PlayerModel], *, substitute: bool) -> pd.DataFrame:
    """The same for everyone who has a fixture in the first round that has not begun.

    Each row has its `opponent`.
    """
    if squads.members(dataset) is not None:
        outlook = board.players(dataset=dataset).outlook
        bands = outlook.line_ups.if_comes_on if substitute else outlook.line_ups.if_starts
        figures = outlook.each(fit.stat, bands).summary()
        cases = outlook.cases[["player_id", "opponent"]]
        return _with_records(dataset, fit, cases.join(figures).set_index("player_id"))
    players, ahead = directory(dataset).players.query("current"), schedule.coming(dataset)
    sides = None if ahead is None else squads.both_sides(ahead).query("ahead == 1")
    if sides is None or not len(sides := sides[sides.team.isin(players.team)]):
        raise SoccerModelError(f"{dataset.name} has no coming fixture for its players.")
    squads.require_recent(dataset, sides.date.min())
    parts = (
        _figures(
            fit,
            players[players.team == side.team],
            Situation(None, side.opponent, substitute, side.at_home, side.market_goals),
        ).assign(opponent=side.opponent)
        for side in sides.itertuples()
    )
    return _with_records(dataset, fit, pd.concat(parts))


def _figures(fit: Fit[PlayerModel], players: pd.DataFrame, situation: Situation) -> pd.DataFrame:
    records = players.filter(["team", "position", "price"]).to_dict("index")
    return fit.model.ranking(fit, next_matches(records, situation))


def _with_records(dataset: Dataset, fit: Fit, figures: pd.DataFrame) -> pd.DataFrame:
    table = directory(dataset).players.loc[figures.index, ["name", "team", "position"]]
    played = fit.tables[Roster].players[["appearances", "scored", "goals"]]
    table = table.join(played.reindex(table.index, fill_value=0)).rename(columns={"goals": "total"})
    if (members := squads.members(dataset)) is not None:
        table["status"] = members.status
    return table.join(figures).sort_values("mean", ascending=False)


def of_match(match: Match, dataset: Dataset) -> list[pd.DataFrame]:
    """Each side's players, the likeliest to score first, allowing for selection if it is known."""
    players, sides = directory(dataset).players, squads.both_sides(match.fixture)
    if sides.date.notna().all():
        squads.require_recent(dataset, sides.date.min())
    members = squads.members(dataset)
    if members is None or not set(match.teams) <= set(members.team):
        fit, tables = dataset.fit(models.SCORER_MATCH, SCORED), []
        for side in sides.itertuples():
            squad = players[(players.team == side.team) & players.current]
            situation = Situation(None, side.opponent, False, side.at_home, side.market_goals)
            chances = _figures(fit, squad, situation)["mean"]
            tables.append(squad[["name", "position"]].assign(if_starts=chances))
        return [table.sort_values("if_starts", ascending=False) for table in tables]
    sides["date"] = sides.date.fillna(members.seen.max() + pd.Timedelta(days=4))
    outlook = squads.outlook(dataset, sides, match.fixture, {})
    line_ups = outlook.line_ups
    table = outlook.cases[["team", "position", "status"]].assign(
        name=outlook.cases.player_id.map(players.name),
        p_start=line_ups.start,
        chance=outlook.each(SCORED, line_ups.bands).figures()[:, 0],
        if_starts=outlook.each(SCORED, line_ups.if_starts).figures()[:, 0],
    )
    table = table.set_axis(outlook.cases.player_id).sort_values("chance", ascending=False)
    return [table[table.team == team] for team in match.teams]


def dataset_with_squads(teams: Iterable[str], preferred: Dataset) -> Dataset | None:
    """The dataset, else the user's latest other one, that has both teams' current players."""
    own = [
        entry
        for entry in library.datasets(verify=False)
        if entry.name == preferred.name or not (entry.shipped or preferred.shipped)
    ]
    own.sort(key=lambda entry: (entry.name == preferred.name, entry.last_date), reverse=True)
    for entry in own:
        apart = pd.Timestamp(entry.last_date or 0) - pd.Timestamp(preferred.manifest["last_date"])
        if entry.holds(models.SCORER_MATCH, SCORED) and abs(apart) < _NEAR_IN_TIME:
            players = directory(library.load(entry.name)).players
            if set(teams) <= set(players.team[players.current]):
                return library.load(entry.name)
    return None
