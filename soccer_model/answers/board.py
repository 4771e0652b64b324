"""Every current player over their coming fixtures: who starts, who shoots and who scores."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from soccer_model.answers import squads
from soccer_model.answers.display import Displayed
from soccer_model.answers.players import directory
from soccer_model.answers.rounds import Window, describe_uneven_rounds, select_window
from soccer_model.answers.source import Source, this_season
from soccer_model.answers.squads import News
from soccer_model.answers.words import listed, percent
from soccer_model.caching import cache_on_owner
from soccer_model.charts import chances
from soccer_model.charts.style import Figure
from soccer_model.data import names
from soccer_model.data.schema import Status
from soccer_model.distributions import counts
from soccer_model.distributions.arrays import Array
from soccer_model.distributions.counts import Counts
from soccer_model.errors import SoccerModelError
from soccer_model.models.player.outlook import MINUTES, Outlook
from soccer_model.statistics import SCORED, STARTED, Kind, Measure, Statistic
from soccer_model.store.dataset import Dataset

_ABOUT = ["id", "name", "team", "position", "opponents", "status", "news"]
_LONGEST_ODDS = 1000
_CHARTED = 12


def column_of(stat: Statistic) -> str:
    return {Measure.ANY: "p_score", Measure.PLACE: "p_start"}.get(stat.measure, stat.column)


def odds_column(stat: Statistic, line: float) -> str:
    return f"odds_{stat.column}_over_{line}"


@dataclass(frozen=True, eq=False)
class Board(Displayed):
    """`table` allows for selection, and `if_starts` supposes a start in every fixture."""

    outlook: Outlook
    dataset: Dataset
    span: str
    first_span: str  # of each player's first fixture alone
    teams: tuple[str, ...] = ()  # if only these are wanted
    remarks: tuple[str, ...] = ()

    @property
    def source(self) -> Source:
        return Source.of(self.dataset, Kind.APPEARANCES)

    @property
    def stats(self) -> list[Statistic]:
        return list(squads.rate_fits(self.dataset))

    @property
    def notes(self) -> list[str]:
        return [*self.remarks, *_freshness(self.outlook.cases, self.dataset)]

    @cached_property
    def table(self) -> pd.DataFrame:
        line_ups = self.outlook.line_ups
        return self._figures(line_ups.bands, line_ups.start, line_ups.if_plays)

    @cached_property
    def if_starts(self) -> pd.DataFrame:
        bands = self.outlook.line_ups.if_starts
        return self._figures(bands, np.ones(len(bands)), bands)

    def _figures(self, bands: Array, start: Array, playing: Array) -> pd.DataFrame:
        """Odds go by the bands when `playing`, since a bet is otherwise void."""
        cases, plays = self.outlook.cases, bands.sum(1)
        first = ~cases.player_id.duplicated().to_numpy()
        columns: dict[str, Any] = {"p_start": start[first], "p_play": plays[first].clip(max=1)}
        columns["minutes"] = np.bincount(pd.factorize(cases.player_id)[0], bands @ MINUTES)
        if not self.outlook.timed:
            columns["minutes"] = np.nan
        for stat in self.stats:
            total = self.outlook.summed(stat, bands)
            if stat.yes_or_no:
                columns["p_score"] = total.figures()[:, 0]
                columns["p_score_low"], columns["p_score_high"] = total.hdis().T
            columns[stat.column] = total.expected()[:, 0]
            ends = counts.hdis(total.pmfs()).T
            columns[f"{stat.column}_low"], columns[f"{stat.column}_high"] = ends
            next_match = counts.padded(self.outlook.each(stat, playing)[first].pmfs(), stat.most)
            for line in stat.lines:
                over = 1 - next_match[:, : int(line) + 1].sum(1)
                columns[odds_column(stat, line)] = 1 / np.where(
                    over * _LONGEST_ODDS > 1, over, np.nan
                )
        table = _players(cases, self.dataset).assign(**columns)
        table = table[table.team.isin(self.teams or table.team)]
        leading = "p_score" if "p_score" in table else "p_start"
        return table.sort_values(leading, ascending=False, kind="stable", ignore_index=True)

    def counts(self, stat: Statistic) -> dict[str, Counts]:
        """By player id, the total over their fixtures, allowing for selection."""
        pmfs = self.outlook.summed(stat, self.outlook.line_ups.bands).pmfs()
        return dict(zip(self.outlook.cases.player_id.unique(), map(Counts, pmfs), strict=True))

    def to_frame(self) -> pd.DataFrame:
        """Both tables as one, with the dataset's name."""
        starting = self.if_starts.set_index("id").drop(columns=[*_ABOUT[1:], "p_start", "p_play"])
        table = self.table.join(starting.add_prefix("if_starts_"), "id")
        opponents = table.opponents.map(", ".join)
        return table.assign(opponents=opponents, **self.source.as_dict())

    def chart(self, ranked: pd.DataFrame, stat: Statistic) -> Figure:
        """The first few of some rows of either table."""
        top = ranked.head(_CHARTED)
        flags = (", " + top.status.mask(top.status == Status.AVAILABLE)).fillna("")
        top = top.assign(label=top.id.map(directory(self.dataset).labels) + flags)
        span = self.first_span if stat.measure is Measure.PLACE else self.span
        shown = "{:.0%}" if stat.yes_or_no else "{:.2f}"
        return chances.leaders(top, column_of(stat), chances.figure_axis(stat, span), shown)

    def _chart(self) -> Figure:
        return self.chart(self.table, SCORED if "p_score" in self.table else STARTED)

    def as_dict(self) -> dict[str, Any]:
        rows = json.loads(self.table.to_json(orient="records"))
        starting = self.if_starts.set_index("id").drop(columns=_ABOUT[1:])
        by_id = json.loads(starting.to_json(orient="index"))
        players = [row | {"if_starts": by_id[row["id"]]} for row in rows]
        return self.source.as_dict() | {"notes": self.notes, "players": players}

    def leader(self, player: pd.Series, stat: Statistic, *, starting: bool = False) -> str:
        """A sentence for the player who heads a ranking by this statistic."""
        name, value = player["name"], player[column_of(stat)]
        span = self.span + (", if they start" if starting else "")
        if stat.measure is Measure.PLACE:
            match = self.first_span.removeprefix("in ")
            return f"{name} is the likeliest to start {match}: {percent(value)}."
        if stat.yes_or_no:
            return f"{name} is the likeliest to score {span}: {percent(value)}."
        return f"{name} should have the most {stat.words} {span}: {value:.2f}."

    @property
    def headline(self) -> str:
        return self.leader(self.table.iloc[0], SCORED if "p_score" in self.table else STARTED)

    def __repr__(self) -> str:
        table = self.table if self.teams else self.table.head(30)
        figures = ["p_start", "minutes", "p_score", *(stat.column for stat in self.stats)]
        shown = table.assign(
            opponents=table.opponents.map(", ".join), status=table.status.fillna("-")
        )
        shown = shown.filter(["name", "team", "opponents", "status", *figures])
        formats = {
            "p_start": "{:.0%}".format,
            "p_score": "{:.0%}".format,
            "minutes": "{:.0f}".format,
        }
        text = shown.to_string(
            index=False,
            na_rep="-",
            formatters=formats,
            float_format="{:.2f}".format,
            max_colwidth=44,
        )
        scope = f"{len(table)} of {len(self.table)} players. The figures allow for not playing."
        return "\n".join([self.headline, text, scope, *self.notes, str(self.source)])


def _players(cases: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    fixture = cases.opponent + np.where(cases.at_home, " (H)", " (A)")
    by_team = fixture[~cases.duplicated(["team", "ahead"])].groupby(cases.team).agg(list)
    first = cases.drop_duplicates("player_id")
    said = "Your team news: " + first.said.astype("str")
    return first.assign(
        id=first.player_id,
        name=first.player_id.map(directory(dataset).names),
        opponents=first.team.map(by_team),
        status=first.status.mask(first.ruled_out, str(News.OUT)),
        news=said.fillna(first.news),
    )[_ABOUT]


def _freshness(cases: pd.DataFrame, dataset: Dataset) -> Iterable[str]:
    if cases.status.isna().all():
        yield "Nothing is known of injuries or bans, so selection follows recent matches alone."
    if Kind.MATCHES in dataset.rows:
        matches = dataset.rows[Kind.MATCHES]
        played = matches.melt("date", ["home", "away"]).groupby("value").date.max()
        behind = cases.team[cases.team.map(played) > cases.seen + pd.Timedelta(days=1)]
        if len(behind):
            yield f"The player data lacks the latest match of {listed(sorted(set(behind)))}."


def players(
    team: str | Iterable[str] | None = None,
    *,
    matches: int | None = None,
    rounds: int | None = None,
    from_round: int | None = None,
    news: Mapping[str, str] | None = None,
    dataset: str | Dataset | None = None,
) -> Board:
    """Forecast everyone who is at a club now, over their team's coming fixtures.

    Parameters
    ----------
    team
        One team or several. By default, all.
    matches
        How many of each team's fixtures, from 1 to 8. By default, 1.
    rounds
        How many rounds instead, in which a team may play twice or not at all.
    from_round
        The round to start at. By default, the first in which no match has kicked off.
    news
        "starts", "bench" or "out" for any player's first match. Their team-mates adjust.
    dataset
        A dataset or its name. By default `current`, or the shipped replay until you have that.

    Examples
    --------
    >>> import soccer_model
    >>> files = ["appearances.csv", "fixtures.csv"]
    >>> mine = soccer_model.fit(files, "mine", models=["line-up", "scorer-match"])
    >>> round(float(players("Simulated 1", dataset=mine).table.p_start.sum()), 6)
    11.0
    """
    dataset = this_season(dataset)
    sides = squads.coming_sides(dataset)
    wanted = [team] if isinstance(team, str) else list(team or ())
    teams = tuple(dict.fromkeys(names.find_team(x, {*sides.team, *sides.opponent}) for x in wanted))
    unknown = [team for team in squads.unknown_squads(sides) if team in teams or not teams]
    lacks = f"Nothing recent enough says who starts for {listed(unknown)}" if unknown else ""
    if lacks and teams:
        raise SoccerModelError(f"{lacks}.")
    window = select_window(dataset, sides, matches, rounds, from_round)
    if idle := [team for team in teams if team not in set(window.sides.team)]:
        raise SoccerModelError(
            f"{listed(idle)} have no match {window.span}. Count by matches instead."
        )
    remarks = [*describe_uneven_rounds(sides[sides.team.isin(teams or sides.team)], window)]
    if window.skipped_round:
        remarks.insert(0, f"Round {window.skipped_round} has begun, so this starts after it.")
    remarks += [f"{lacks}, so their players are left out."] if lacks else []
    return _build_board(dataset, window, news or {}, teams, tuple(remarks))


def forecast_fixture(dataset: Dataset, fixture: int, news: Mapping[str, str]) -> Board:
    """Forecast both squads in the one fixture that has this index."""
    sides = squads.coming_sides(dataset).loc[[fixture]]
    span = f"in {title_fixtures(sides)[fixture]}"
    members = squads.members(dataset)
    teams = {} if members is None else members.team[members.team.isin(sides.team)]
    own_news = {key: word for key, word in news.items() if directory(dataset).find(key) in teams}
    return _build_board(dataset, Window(sides, span, span), own_news)


def title_fixtures(sides: pd.DataFrame) -> dict[int, str]:
    """Return each fixture's title, such as Arsenal v Chelsea, by its index."""
    titles = (sides.team + " v " + sides.opponent).where(
        sides.at_home, sides.opponent + " v " + sides.team
    )
    return dict(titles.items())


def _build_board(
    dataset: Dataset,
    window: Window,
    news: Mapping[str, str],
    teams: tuple[str, ...] = (),
    remarks: tuple[str, ...] = (),
) -> Board:
    told = tuple(_told(dataset, news, set(window.sides.team)).items())
    chosen = tuple(zip(window.sides.index, window.sides.team, strict=True))
    return _board(dataset, chosen, told, window.span, window.first, teams, remarks)


@cache_on_owner(16)
def _board(
    dataset: Dataset,
    chosen: tuple[tuple[int, str], ...],
    told: tuple[tuple[str, News], ...],
    span: str,
    first_span: str,
    teams: tuple[str, ...],
    remarks: tuple[str, ...],
) -> Board:
    sides = squads.coming_sides(dataset)
    sides = sides[pd.MultiIndex.from_arrays([sides.index, sides.team]).isin(chosen)]
    outlook = squads.outlook(dataset, sides, dataset.rows[Kind.FIXTURES], dict(told))
    return Board(outlook, dataset, span, first_span, teams, remarks)


def _told(dataset: Dataset, news: Mapping[str, str], teams: set[str]) -> dict[str, News]:
    known, told = directory(dataset), dict[str, News]()
    current = squads.members(dataset)
    for typed, word in news.items():
        if (said := str(word).lower()) not in list(News):
            raise SoccerModelError(f"Team news is {listed(News, 'or')}, not '{word}'.")
        player = known.find(typed)
        if current is None or current.team.get(player) not in teams:
            raise SoccerModelError(f"{known.labels[player]} is in no squad that has a match here.")
        if told.setdefault(player, News(said)) != said:
            raise SoccerModelError(
                f"{known.labels[player]} cannot be both {told[player]} and {said}."
            )
    return told
