"""Prices a whole sheet, and ranks it by edge."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from soccer_model.answers import lines
from soccer_model.answers.display import Displayed
from soccer_model.answers.placing import Placed, Placer
from soccer_model.answers.pricing import Expectation, Outcomes, Pricer
from soccer_model.answers.recording import record_bets
from soccer_model.answers.source import Source, this_season
from soccer_model.answers.words import listed
from soccer_model.charts import bets as charts
from soccer_model.charts.style import Figure
from soccer_model.data import bet_text, files, price_sheets, prices
from soccer_model.data.bet_qualifiers import refuse_qualified_bet
from soccer_model.data.bets import SIDES, Bet
from soccer_model.data.price_sheets import FIGURES, IF_STARTS
from soccer_model.data.three_way import mark_three_way
from soccer_model.distributions import counts
from soccer_model.distributions.arrays import Array
from soccer_model.errors import SoccerModelError
from soccer_model.statistics import Kind, Subject
from soccer_model.store.dataset import Dataset

SUSPICIOUS = "An edge this large is more likely a slip in the sheet, or news that the model lacks."
_MOST_EDGE = 0.5
_MOST_EDGE_AT_EVENS = 0.2  # it grows with the spread of the bet's profit


@dataclass(frozen=True, eq=False)
class Value(Displayed):
    """`rows` is ranked by edge. `left_out` has the others, each with a `cause`."""

    rows: pd.DataFrame
    left_out: pd.DataFrame
    notes: list[str]
    dataset: Dataset
    fixtures: pd.DataFrame
    priced: dict[int, tuple[Placed, Outcomes]]  # by the index of `rows`

    @property
    def source(self) -> Source:
        kind = Kind.MATCHES if self.dataset.stats(Subject.TEAM) else Kind.APPEARANCES
        return Source.of(self.dataset, kind)

    @property
    def headline(self) -> str:
        rows = self.rows
        good = rows[(rows.edge > 0) & ~rows.suspicious]
        priced = f"{len(rows):,} {'price' if len(rows) == 1 else 'prices'}"
        if good.empty:
            believable = " that can be believed" if rows.suspicious.any() else ""
            return f"Of {priced}, none has an edge{believable}."
        best = good.iloc[0]
        return (
            f"Of {priced}, {len(good):,} {'has' if len(good) == 1 else 'have'} an edge. The "
            f"largest is {best.edge:+.1%}, on “{best.bet}” at {best.odds:.2f} in {best.home} v "
            f"{best.away}."
        )

    @property
    def causes(self) -> list[str]:
        """Why rows were left out, each cause once."""
        found = []
        for cause, own in self.left_out.groupby("cause", sort=False):
            first = ", ".join(map(str, own.row[:5])) + (
                f" and {len(own) - 5:,} more" if own.row[5:].size else ""
            )
            found.append(f"Left out {'rows' if len(own) > 1 else 'row'} {first}: {cause}")
        return found

    def to_frame(self) -> pd.DataFrame:
        return self.rows.assign(**self.source.as_dict())

    def _chart(self) -> Figure:
        if (believed := self.rows[~self.rows.suspicious.astype(bool)]).empty:
            raise SoccerModelError("No row has a believable price, so there is nothing to plot.")
        return charts.edges(believed.head(10))

    def as_dict(self) -> dict[str, Any]:
        rows, left_out = (
            json.loads(table.to_json(orient="records", double_precision=15))
            for table in (self.rows, self.left_out)
        )
        for row in rows:
            row["edge_hdi"] = [row.pop("edge_low"), row.pop("edge_high")]
        return self.source.as_dict() | {"rows": rows, "left_out": left_out, "notes": self.notes}

    def __repr__(self) -> str:
        rows = self.rows.head(40)
        shown = pd.DataFrame({"match": rows.home + " v " + rows.away, "bet": rows.bet})
        formats = {"odds": ".2f", "probability": ".1%", "fair_odds": ".2f", "edge": "+.1%"}
        formats |= {"edge_low": "+.1%", "edge_high": "+.1%", "p_positive": ".0%", "kelly": ".2%"}
        for column, form in formats.items():
            if rows[column].notna().any():
                shown[column] = rows[column].map(f"{{:{form}}}".format, na_action="ignore")
        doubted = self.rows.suspicious.any()
        shown[""] = np.where(rows.suspicious, "check", "")
        table = [shown.to_string(index=False, na_rep="-")] if len(rows) else []
        more = [f"These are the first {len(rows)}."] if len(self.rows) > len(rows) else []
        told = [*more, *([f"check: {SUSPICIOUS}"] if doubted else []), *self.causes, *self.notes]
        return "\n".join([self.headline, *table, *told, str(self.source)])

    def record(self) -> str:
        """Put the rows that have a stake in the ledger, once, and say what was done."""
        staked = self.rows[self.rows.stake.notna()].sort_index()
        unpriced_count = int((self.left_out.stake != "").sum())
        return record_bets(self.dataset, staked, self.fixtures, self.priced, unpriced_count)


def value(
    sheet: files.Sources,
    *,
    dataset: str | Dataset | None = None,
    if_starts: bool = False,
    kelly: float | None = None,
) -> Value:
    """Price a sheet of bets. Call the answer's ``record`` to put those with a stake in the ledger.

    Parameters
    ----------
    sheet
        A file or a DataFrame with home, away, market, pick and odds, and any of subject, line,
        stake, date and bookmaker.
    dataset
        A dataset or its name. By default `current`, or the shipped replay until you have that.
    if_starts
        Whether each player's bet is void unless they start, and not only unless they play.
    kelly
        A fraction of Kelly's stake, such as 0.25, to suggest stakes as shares of a bankroll.

    Examples
    --------
    >>> import pandas as pd
    >>> bet = {"home": "Chelsea", "away": "Arsenal", "market": "shots", "pick": "over 25.5"}
    >>> list(value(pd.DataFrame([bet | {"odds": "10/11"}])).rows.bet)
    ['Total: over 25.5 shots']
    """
    text, unused = price_sheets.opened(files.gathered(sheet))
    answer = of_text(text, this_season(dataset), if_starts=if_starts, kelly=kelly)
    answer.notes.extend(unused)
    return answer


def of_text(
    text: pd.DataFrame, dataset: Dataset, *, if_starts: bool = False, kelly: float | None = None
) -> Value:
    """From a sheet as `price_sheets.opened` gives it."""
    if kelly is not None and not 0 < kelly <= 1:
        raise SoccerModelError(f"The Kelly fraction is above 0 and at most 1, not {kelly:g}.")
    placer = Placer(dataset, if_starts=if_starts)
    terms, errors = _place_rows(text, placer)
    fixtures = placer.fixtures
    pricer = Pricer(dataset, fixtures, [own.placed for own in terms.values()])
    priced, by_outcomes = {}, defaultdict[Outcomes, dict[int, _Terms]](dict)
    for index, own in terms.items():
        try:
            priced[index] = own.placed, pricer.outcomes(own.placed)
        except SoccerModelError as error:
            errors[index] = error
        else:
            by_outcomes[priced[index][1]][index] = own
    about, rows = _about(fixtures), {}
    for outcomes, group in by_outcomes.items():
        get_shares = cache(partial(_compute_shares, outcomes, outcomes.make_expectation()))
        for index, own in group.items():
            match = about[own.placed.fixture]
            rows[index] = match | _compute_figures(own, get_shares(own.placed.bet), match)
            rows[index]["note"] = outcomes.note
    computed = [*price_sheets.COLUMNS[:-1], *FIGURES, IF_STARTS]
    table = pd.DataFrame([rows[index] for index in priced], list(priced), computed)
    table = table.join(text.drop(columns=computed, errors="ignore"))
    table = table.astype({"line": float, "stake": float, "suspicious": bool})
    table = table[[*text.columns.drop(IF_STARTS, errors="ignore"), *FIGURES, IF_STARTS]]
    left_out = text.loc[sorted(errors)].assign(
        cause=[str(errors[i]) for i in sorted(errors)],
        suggestions=[getattr(errors[i], "suggestions", []) for i in sorted(errors)],
    )
    ranked = _together(table, priced, kelly).sort_values("edge", ascending=False, kind="stable")
    return Value(ranked, left_out, list(_list_notes(ranked, priced)), dataset, fixtures, priced)


class _Terms(NamedTuple):
    placed: Placed
    odds: float
    stake: float | None


class _Shares(NamedTuple):
    """The shares of a stake that win, lose and are returned: exactly, and then by draw."""

    win: float
    lose: float
    push: float
    win_draws: Array
    lose_draws: Array


def _place_rows(
    text: pd.DataFrame, placer: Placer
) -> tuple[dict[int, _Terms], dict[int, SoccerModelError]]:
    """Return the terms of each row that is one clear bet, and an error for each other row."""
    odds = prices.decimal(text[["odds"]].to_numpy(object))[:, 0]
    is_ambiguous, extra = prices.find_ambiguous(text.odds), price_sheets.list_extra_columns(text)
    text, errors = mark_three_way(text)
    terms = {}
    for (index, row), *price in zip(text.to_dict("index").items(), odds, is_ambiguous, strict=True):
        try:
            price_sheets.require_odds(row["odds"], *price)
            if index in errors:
                continue
            placed = placer.place(row)
            own_words = {
                placed.bet.pick,
                placed.bet.side,
                row["pick"].lower(),
                *(
                    row[side].lower()
                    for side in SIDES
                    if side in (placed.bet.pick, placed.bet.side)
                ),
            }
            refuse_qualified_bet({column: row[column] for column in extra}, own_words)
            terms[index] = _Terms(placed, price[0], bet_text.parse_stake(row["stake"]))
        except SoccerModelError as error:
            errors[index] = error
    return terms, errors


def _compute_shares(outcomes: Outcomes, expectation: Expectation, bet: Bet) -> _Shares:
    net = outcomes.net(bet)
    win, lose, push = (
        float((outcomes.grid * share).sum())
        for share in (net.clip(0), (-net).clip(0), 1 - abs(net))
    )
    win_draws = expectation(lambda home, away: bet.net(home, away).clip(0))
    lose_draws = (
        expectation(lambda home, away: (-bet.net(home, away)).clip(0)) if push else 1 - win_draws
    )
    return _Shares(win, lose, push, win_draws, lose_draws)


def _about(fixtures: pd.DataFrame) -> dict[int, dict[str, str]]:
    days = fixtures.date.dt.strftime("%Y-%m-%d").fillna("")
    return dict(fixtures[["home", "away"]].assign(date=days).to_dict("index"))


def _compute_figures(terms: _Terms, shares: _Shares, match: dict[str, str]) -> dict[str, Any]:
    (placed, odds, stake), win, lose = terms, shares.win, shares.lose
    bet, edge = placed.bet, lines.expected_value(win, lose, odds)
    draws = shares.win_draws * (odds - 1) - shares.lose_draws
    # The draws are thinned, so they give the doubt around the exact edge.
    draws = (draws - draws.mean() + edge).clip(-1, odds - 1)
    low, high = counts.interval(draws)
    suspicious = edge > min(_MOST_EDGE, _MOST_EDGE_AT_EVENS * (odds - 1) ** 0.5)
    # Kelly's share, shrunk for the doubt as in Baker and McHale (2013).
    share = edge**3 / (edge**2 + draws.var()) / ((odds - 1) * (win + lose)) if edge > 0 else 0
    return {
        "market": bet.market,
        "subject": placed.subject,
        "pick": bet.pick,
        "line": bet.line,
        "odds": odds,
        "bet": bet.in_words(match["home"], match["away"], placed.subject),
        "probability": win,
        "push": shares.push,
        "fair_odds": lines.fair_odds(win, lose),
        "edge": edge,
        "edge_low": low,
        "edge_high": high,
        "p_positive": (draws > 0).mean(),
        "kelly": 0.0 if suspicious else share,
        "suspicious": suspicious,
        "stake": stake,
        IF_STARTS: bet.if_starts,
    }


def _together(
    rows: pd.DataFrame, priced: dict[int, tuple[Placed, Outcomes]], kelly: float | None
) -> pd.DataFrame:
    """What depends on the other rows: a bookmaker's margin, and bets on the same match."""
    own = [priced[i][0] for i in rows.index]
    match = pd.Series([placed.fixture for placed in own], rows.index, int)
    books: dict[object, dict[object, float]] = {}
    for placed, bookmaker, odds in zip(own, rows.bookmaker, rows.odds, strict=True):
        picks = books.setdefault((placed.fixture, bookmaker, placed.bet.book), {})
        # Two prices on one pick leave the margin unknown.
        same = picks.get(placed.bet.terms, 1 / odds) == 1 / odds
        picks[placed.bet.terms] = 1 / odds if same else np.nan
    margins = [
        sum(picks.values()) - 1 if len(picks) == placed.bet.book[1] else np.nan
        for placed, bookmaker in zip(own, rows.bookmaker, strict=True)
        for picks in [books[placed.fixture, bookmaker, placed.bet.book]]
    ]
    # Bets on one match win and lose together, so they share the largest of their stakes.
    shares = rows.kelly.astype(float)
    capped = shares * (
        shares.groupby(match).transform("max") / shares.groupby(match).transform("sum")
    ).fillna(0)
    linked = match.groupby(match).transform("size") - 1
    return rows.assign(margin=margins, kelly=capped * (kelly or np.nan), linked=linked)


def _list_notes(rows: pd.DataFrame, priced: dict[int, tuple[Placed, Outcomes]]) -> Iterator[str]:
    unlisted = rows.loc[[i for i, (placed, _) in priced.items() if placed.fixture < 0]]
    if len(unlisted):
        titles = listed((unlisted.home + " v " + unlisted.away).unique())
        yield f"Not among the coming fixtures, and so priced without their odds: {titles}."
    conditions = {placed.bet.if_starts for placed, _ in priced.values() if placed.bet.needs_to_play}
    if False in conditions:
        yield "A player's bet is void if they do not play. Prices suppose that they play."
    if True in conditions:
        yield "A bet that is priced if they start is void if they do not start."
    yield from dict.fromkeys(rows.note[rows.note != ""])
