"""Replays recordings of 2026/27, and checks the product against the raw files with plain code."""

import csv
import os
import subprocess
import time
from collections import Counter, defaultdict
from unittest import mock

import numpy as np
import pandas as pd

import soccer_model
from soccer_model.data import aliases
from soccer_model.progress import Caution
from tests.helpers import Heard
from tests.mirror import mirror

SEASON = "fpl-core/2026-2027"
TEAM_COLUMNS = {
    "goals": ("FTHG", "FTAG", "score"),
    "shots": ("HS", "AS", "total_shots"),
    "shots_on_target": ("HST", "AST", "shots_on_target"),
    "corners": ("HC", "AC", "corners"),
    "yellow_cards": ("HY", "AY", "yellow_cards"),
}
PLAYER_COLUMNS = {
    "player_shots": "total_shots",
    "player_shots_on_target": "shots_on_target",
    "assists": "assists",
}


def list_days(real_data):
    return sorted(path.name[:10] for path in (real_data / "served").glob("*.json"))


def read_rows(*paths):
    return [
        row for path in paths for row in csv.DictReader(path.read_text("utf-8-sig").splitlines())
    ]


def to_count(text):
    return int(float(text or 0))


class RawSeason:
    """The served files, by match and by player code."""

    def __init__(self, site):
        def read_rounds(name):
            return read_rows(*(site / SEASON).glob(f"By Tournament/Premier League/*/{name}.csv"))

        get_key = aliases.make_key_function()
        teams = {int(r["code"]): get_key(r["name"]) for r in read_rows(site / SEASON / "teams.csv")}
        code = {r["player_id"]: r["player_code"] for r in read_rows(site / SEASON / "players.csv")}
        self.matches = {
            (teams[to_count(row["home_team"])], teams[to_count(row["away_team"])]): row
            for row in read_rounds("matches")
        }
        self.results = {
            (get_key(row["HomeTeam"]), get_key(row["AwayTeam"])): row
            for row in read_rows(*site.glob("football-data/mmz4281/2627/E0.csv"))
        }
        self.totals = {
            (code[row["id"]], to_count(row["gw"])): row
            for row in read_rounds("player_gameweek_stats")
        }
        self.clubs = {
            (row["player_code"], int(path.parent.name[2:])): row["team_code"]
            for path in (site / SEASON).glob("By Tournament/Premier League/*/players.csv")
            for row in read_rows(path)
        }
        self.appearances = {
            (code[row["player_id"]], row["match_id"]): row
            for row in read_rounds("playermatchstats")
        }

    def settle_bet(self, entry):
        """Return a bet's profit, by the bookmakers' rules."""
        terms, get_key = entry["terms"], aliases.make_key_function()
        teams = get_key(entry["home"]), get_key(entry["away"])
        market, pick, line = terms["market"], terms["pick"], terms["line"]
        if terms["player"]:
            margin = self._get_player_margin(terms, self.matches[teams])
            return 0 if margin is None else compute_profit(margin, terms)
        first, second, name = TEAM_COLUMNS.get(market, TEAM_COLUMNS["goals"])
        result, match = self.results.get(teams), self.matches[teams]
        cells = (result[first], result[second]) if result else ()
        home, away = map(to_count, cells or (match[f"home_{name}"], match[f"away_{name}"]))
        lead = away - home if pick == "away" else home - away
        if market == "handicap":
            return compute_profit(lead + line, terms)
        if market in TEAM_COLUMNS:
            count = {"": home + away, "home": home, "away": away}[terms["side"]]
            return compute_profit(count - line if pick == "over" else line - count, terms)
        lead += line or 0
        has_won = {
            "draw": lead == 0,
            "not_draw": lead != 0,
            "home": lead > 0,
            "away": lead > 0,
            "yes": min(home, away) > 0,
            "no": min(home, away) == 0,
        }.get(pick, pick == f"{home}-{away}")
        return compute_profit(1 if has_won else -1, terms)

    def _get_player_margin(self, terms, match):
        """Return None for a void bet. Each is on "yes" or "over"."""
        key = terms["player"], to_count(match["gameweek"])
        teams = to_count(match["home_team"]), to_count(match["away_team"])
        # A player who has since moved can have played that round for another club.
        totals = self.totals[key] if int(self.clubs[key]) in teams else defaultdict(str)
        if terms["market"] == "started":
            return to_count(totals["starts"]) - 0.5
        if not to_count(totals["starts" if terms.get("if_starts") else "minutes"]):
            return None
        if terms["market"] == "scored":
            return to_count(totals["goals_scored"]) - 0.5
        row = self.appearances[terms["player"], match["match_id"]]
        return to_count(row[PLAYER_COLUMNS[terms["market"]]]) - (terms["line"] or 0.5)


def compute_profit(margin, terms):
    halves = [margin - 0.25, margin + 0.25] if margin % 0.5 else [margin, margin]
    gains = [terms["odds"] - 1 if half > 0 else -1 if half < 0 else 0 for half in halves]
    return terms["stake"] * sum(gains) / 2


def count_player_differences(dataset, raw):
    """Count the players and rounds that differ from the round's file, where the team has played."""
    matches = dataset.rows["matches"].query("date >= '2026-08-01'")
    sides = matches.melt(["date", "round"], ["home", "away"], value_name="team")
    rows = dataset.rows["appearances"].merge(sides, on=["date", "team"])
    ours = defaultdict(lambda: (0, 0, 0))
    for row in rows.itertuples():
        ours[row.player_id, row.round] = row.minutes, row.started, row.goals
    team_of = dataset.rows["squads"].groupby("player_id").team.last()
    played = set(zip(sides["round"], sides.team, strict=True))
    return sum(
        ours[player, number]
        != tuple(to_count(row[c]) for c in ("minutes", "starts", "goals_scored"))
        for (player, number), row in raw.totals.items()
        if (number, team_of[player]) in played
    )


def build_sheet(dataset, rng):
    """Return the week's usual markets, three more on the score, and bets on every player."""
    usual = soccer_model.sheet(dataset=dataset)
    fixtures = usual[["date", "home", "away"]].drop_duplicates()
    on_score = pd.DataFrame(
        [("Draw No Bet", "2"), ("Double Chance", "12"), ("European Handicap", "Draw (-1)")],
        columns=["market", "pick"],
    )
    squads = soccer_model.players(dataset=dataset).table[["id", "team"]]
    players = pd.concat(
        fixtures.merge(squads, left_on=side, right_on="team") for side in ("home", "away")
    )
    players = players.rename(columns={"id": "subject"}).drop(columns="team").assign(pick="yes")
    variants = [("scored", "no"), ("scored", "yes"), ("started", "no")]
    parts = [players.assign(market=market, if_starts=flag) for market, flag in variants]
    rows = pd.concat([usual, fixtures.merge(on_score, how="cross"), *parts], ignore_index=True)
    return rows.assign(odds=rng.integers(120, 600, len(rows)) / 100, stake=10)


def replay_days(real_data, site, days, models=()):
    """Update, check and bet on each of `days` in turn. Yields one row of counts for each."""
    rng = np.random.default_rng(0)
    site.mkdir(exist_ok=True)
    with mirror(site) as settings:
        for day in days:
            command = [real_data.parent / "replay", site, day]
            now = subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()
            with mock.patch.dict(os.environ, settings | {"SOCCER_MODEL_NOW": now}):
                heard, start = Heard(), time.perf_counter()
                dataset = soccer_model.update(["E0"], models=models, progress=heard)
                seconds = time.perf_counter() - start
                yield {"now": now, "seconds": seconds} | check_state(
                    dataset, RawSeason(site), heard
                )
                soccer_model.value(build_sheet(dataset, rng), dataset=dataset).record()


def check_state(dataset, raw, heard):
    ledger = soccer_model.ledger()
    bets = ledger.bets
    is_settled = bets.status.isin(["won", "half won", "push", "half lost", "lost", "void"])
    notes = dataset.report("appearances").notes
    reported = [note.split(": ")[1].split()[0] for note in notes if "in a round differ" in note]
    return {
        "cautions": heard.texts(Caution),
        "players that differ": count_player_differences(dataset, raw),
        "reported": sum(int(count.replace(",", "")) for count in reported),
        "settled": int(is_settled.sum()),
        "settled otherwise": sum(
            bool(abs(raw.settle_bet(ledger.recorded[index]) - bets.profit[index]) > 1e-9)
            for index in bets.index[is_settled]
        ),
        "played but open": dict(
            Counter(bets.detail[(bets.status == "open") & (bets.detail != "")])
        ),
    }
