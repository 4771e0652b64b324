"""Turns a row's market, pick, line and subject into a bet on one fixture."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache

from soccer_model import statistics
from soccer_model.answers import squads
from soccer_model.answers.players import directory
from soccer_model.data import bet_qualifiers, bet_text, names
from soccer_model.data.bet_text import MarketText, PickText, Variant
from soccer_model.data.bets import NOT_DRAW, RESULTS, SCORE, SIDES, Bet, Market
from soccer_model.errors import SoccerModelError
from soccer_model.statistics import Statistic, Subject
from soccer_model.store.dataset import Dataset

Teams = tuple[str, str]

_PLAYER_STATISTICS = {stat.column: stat for stat in statistics.OF_APPEARANCES}
_COUNT_PICKS = ("over", "under", "yes", "no")
_DOUBLE_CHANCES = {
    frozenset(["home", "draw"]): Bet(Market.HANDICAP, "home", 0.5),
    frozenset(["away", "draw"]): Bet(Market.HANDICAP, "away", 0.5),
    frozenset(SIDES): Bet(Market.RESULT, NOT_DRAW),
}
_OPPOSITES = {"over": "under", "under": "over"}


class BetResolver:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset, members = dataset, squads.members(dataset)
        self._team_of: dict[str, str] = {} if members is None else members.team.to_dict()
        self._get_player, self._get_side = cache(self._find_player), cache(_find_side)

    def resolve_bet(self, row: Mapping[str, str], teams: Teams) -> Bet:
        market = bet_text.parse_market(row["market"])
        pick = self._parse_pick(row["pick"], market, teams)
        line = bet_text.merge_lines(market.line, pick.line, bet_text.parse_line(row["line"]))
        subject = self._merge_subjects(teams, row["subject"], pick.subject, market.subject)
        side = self._get_side(subject, teams)
        if market.variant is Variant.DOUBLE_CHANCE and line is None and not subject:
            return self._resolve_double_chance(row["pick"], teams)
        if market.variant is Variant.DRAW_NO_BET:
            line = bet_text.merge_lines(0.0, line)
        if market.line is not None and pick.line is None and not row["line"]:
            _require_own_line(pick.word)
        if market.key in list(Market) or pick.word in RESULTS:
            if subject and side != pick.word:
                raise SoccerModelError(f"This bet is on both teams, not on '{subject}'.")
            return Bet(market.key, pick.word, line)
        stat = statistics.get(market.key)
        if stat.subject is Subject.TEAM and (side or not subject):
            return Bet(market.key, pick.word, line, side)
        stat = _get_player_statistic(stat, subject, teams)
        player, side = self._get_player(subject, teams)
        return Bet(stat.key, pick.word, line, side, player)

    def _parse_pick(self, text: str, market: MarketText, teams: Teams) -> PickText:
        """Return a pick whose `word` is standard, unless it cannot be understood."""
        side = self._get_side(text, teams)
        pick = PickText(side) if side else bet_text.parse_pick(text)
        pick = replace(pick, word=self._get_side(pick.word, teams) or pick.word)
        stat = statistics.GOALS if market.key in list(Market) else statistics.get(market.key)
        if text.isdecimal() and market.key not in list(Market):
            raise SoccerModelError(f"The pick '{text}' on {stat} could be a side or a count.")
        if pick.unit and not _is_unit_of(pick.unit, stat):
            raise SoccerModelError(f"The pick '{text}' and the market {market.key} disagree.")
        if market.subject and pick.word in RESULTS:
            raise SoccerModelError(f"The pick on one side's count is over or under, not '{text}'.")
        if not (pick.word in (*RESULTS, *_COUNT_PICKS) or SCORE.fullmatch(pick.word)):
            bet_qualifiers.refuse_unpriced_words(text, f"The pick '{text}'")
            is_subject = stat.subject is Subject.PLAYER or market.direction
            if is_subject and pick.line is None:  # The pick names the player.
                pick = PickText("yes", subject=text)
        if market.direction and pick.word in ("yes", "no"):
            word = market.direction if pick.word == "yes" else _OPPOSITES[market.direction]
            pick = replace(pick, word=word)
        if market.variant is Variant.TOTAL and pick.word not in _OPPOSITES:
            raise SoccerModelError(f"The pick on a total is over or under, not '{text}'.")
        return pick

    def _merge_subjects(self, teams: Teams, cell: str, of_pick: str, of_market: str) -> str:
        """Return the one team or player that the subject's cell, the pick and the market name."""
        named = [text for text in (cell, of_pick, of_market * (of_market in SIDES)) if text]
        if len({self._get_side(text, teams) or names.fold(text) for text in named}) > 1:
            raise SoccerModelError(f"Its subjects disagree: '{named[0]}' and '{named[-1]}'.")
        if of_market and not named:
            raise SoccerModelError(f"Its market is on one {of_market}, but it has no subject.")
        return next(iter(named), "")

    def _resolve_double_chance(self, text: str, teams: Teams) -> Bet:
        parts = list(text) if len(text) == 2 else re.split(r"(?i) or | ?/ ?", text)
        words = (self._get_side(part, teams) or bet_text.standardize_pick(part) for part in parts)
        if bet := _DOUBLE_CHANCES.get(frozenset(words)):
            return bet
        raise SoccerModelError(f"The pick on double chance is 1X, X2 or 12, not '{text}'.")

    def _find_player(self, typed: str, teams: Teams) -> tuple[str, str]:
        """Return their id and side. A name need only be clear within these two squads."""
        if not self._team_of:
            raise names.UnknownNameError(
                f"'{typed}' is neither team, and {self._dataset.name} knows no squads.",
                names.similar(typed, teams),
            )
        known = directory(self._dataset)
        here = {player: team for player, team in self._team_of.items() if team in teams}
        if not known.fitting(typed):
            choices = [*teams, *map(known.link_name, here)]
            problem = f"There is no player or team '{typed}' in this match."
            raise names.UnknownNameError(problem, names.similar(typed, choices))
        player = known.find(typed, among=here)
        if player not in here:
            raise SoccerModelError(f"{known.labels[player]} is in neither team's squad.")
        return player, SIDES[teams.index(here[player])]


def _find_side(typed: str, teams: Teams) -> str:
    """Return home or away, or an empty string if `typed` names neither team."""
    if typed.lower() in ("", *SIDES):
        return typed.lower()
    with suppress(names.UnknownNameError):
        return SIDES[teams.index(names.find_team(typed, teams))]
    return ""


def _is_unit_of(unit: str, stat: Statistic) -> bool:
    """Return whether `unit` names the count of `stat`, and says nothing more."""
    market = bet_text.parse_market(unit)
    is_plain = market.key not in list(Market) and not (market.subject or market.direction)
    return is_plain and statistics.get(market.key).column == stat.column


def _require_own_line(pick: str) -> None:
    """A line in a market's name is usually the home side's, but not always."""
    if pick in ("away", "draw"):
        raise SoccerModelError("Its market's line could be either side's. Give it under line.")


def _get_player_statistic(stat: Statistic, subject: str, teams: Teams) -> Statistic:
    """Shots are a player's own where the subject is a player."""
    if not subject:
        raise SoccerModelError(f"A bet on {stat} needs a player as its subject.")
    if stat.subject is Subject.TEAM and stat.column not in _PLAYER_STATISTICS:
        raise names.UnknownNameError(f"'{subject}' is not a team in this match.", list(teams))
    return _PLAYER_STATISTICS.get(stat.column, stat)
