"""Everyone who has played or been listed: their names, their club today and their record."""

import pandas as pd

from soccer_model.data.appearances import season_of
from soccer_model.data.schema import OTHER_NAMES, Tables
from soccer_model.models.player import roster, standings
from soccer_model.statistics import Kind

_RECORD = ["appearances", "scored", "goals"]


def directory(tables: Tables, members: pd.DataFrame | None) -> pd.DataFrame:
    """`records` with each player's usual `name`, all `spellings`, and a `label` of their own.

    `members` are the squads of today, if whole sides are known.
    """
    appearances = tables[Kind.APPEARANCES]
    seen = pd.concat([appearances, tables.get(Kind.SQUADS)]).sort_values("date", kind="stable")
    latest = seen.reindex(columns=["player_id", "date", "team", "position", "price", "known_as"])
    latest = latest.groupby("player_id").last()
    players = roster.records(roster.with_usual_positions(appearances)).reindex(latest.index)
    players[_RECORD] = players[_RECORD].fillna(0).astype(int)
    players = players.assign(
        team=latest.team, position=players.position.fillna(latest.position), price=latest.price
    )
    spelt = seen[["player_id", "player"]].drop_duplicates()
    # An initial says less than a first name, however short.
    fullness = spelt.player.str.len() - 100 * spelt.player.str.contains(r"\b\w\.")
    fullest = spelt.assign(fullness=fullness).sort_values("fullness", kind="stable")
    players["name"] = latest.known_as.fillna(fullest.groupby("player_id").player.last())
    players["spellings"] = spelt.groupby("player_id").player.agg("\n".join)
    others = seen.melt("player_id", OTHER_NAMES)[["player_id", "value"]].dropna().drop_duplicates()
    players["other_names"] = others.groupby("player_id").value.agg("\n".join)
    label = players.name + (" (" + players.team + ")").fillna("")
    players["label"] = label.mask(label.duplicated(keep=False), label + " #" + players.index)
    return players.assign(current=_are_current(latest, members))


def _are_current(latest: pd.DataFrame, members: pd.DataFrame | None) -> pd.Series:
    """Whether each is in a squad of the last season, which tells no appearance's date."""
    this_season = season_of(latest.date) == season_of(latest.date.nlargest(1)).iloc[0]
    if members is None:
        return this_season
    recent = members.seen > members.seen.max() - standings.KNOWN_FOR
    unknown = ~latest.team.isin(members.team)
    return latest.index.isin(members.index[recent]) | (unknown & this_season)
