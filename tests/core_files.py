"""A simulated season in the layout of FPL-Core-Insights, with squads that rotate and get hurt."""

import numpy as np
import pandas as pd

POSITIONS = ["Goalkeeper"] * 2 + ["Defender"] * 6 + ["Midfielder"] * 7 + ["Forward"] * 3
PLACES = {"Goalkeeper": 1, "Defender": 4, "Midfielder": 4, "Forward": 2}
SHOTS = {"Goalkeeper": 0, "Defender": 0.5, "Midfielder": 1.3, "Forward": 2.5}
FIRST_DAY = pd.Timestamp("2025-08-16")
TEAMS = pd.DataFrame(
    {"code": [3, 14, 7, 91, 43, 8], "name": [f"Simulated {i}" for i in range(1, 7)]}
).assign(short_name="SIM", pulse_id=1, elo=1500)


def day_of(number):
    return FIRST_DAY + pd.Timedelta(weeks=number - 1)


def season(rounds=20, played=16, seed=0):
    """Each kind of file as one table, with its `gw`, and `started` as the truth."""
    rng = np.random.default_rng(seed)
    players = TEAMS[["code"]].merge(pd.DataFrame({"position": POSITIONS}), how="cross")
    ids = np.arange(1, len(players) + 1)
    players = players.rename(columns={"code": "team_code"}).assign(
        player_id=ids,
        player_code=9000 + ids,
        first_name="Player",
        second_name=[f"Long Number{i}" for i in ids],
        web_name=[f"P.Number{i}" for i in ids],
    )
    standing, hurt = rng.normal(0, 1.5, len(players)), np.zeros(len(players), bool)
    matches, rows, lists = [], [], []
    for gw in range(1, rounds + 1):
        for home, away in rng.permutation(TEAMS.code).reshape(-1, 2):
            match = {"gameweek": float(gw), "gw": gw, "match_id": f"25-26-prem-{gw}-{home}"}
            match |= {"kickoff_time": f"{day_of(gw):%Y-%m-%d}T14:00:00", "finished": gw <= played}
            match |= {"home_team": float(home), "away_team": float(away), "home_team_elo": 1}
            for side, code in {"home": home, "away": away}.items() if gw <= played else ():
                squad = players.assign(claim=standing + rng.normal(size=len(ids)) - 20 * hurt)
                own = _side(squad[squad.team_code == code], rng)
                rows.append(own.assign(gw=gw, match_id=match["match_id"]))
                totals = {
                    "score": "goals",
                    "total_shots": "total_shots",
                    "shots_on_target": "shots_on_target",
                }
                match |= {f"{side}_{name}": own[column].sum() for name, column in totals.items()}
            matches.append(match)
        if gw <= played:
            hurt = np.where(hurt, rng.random(len(ids)) < 0.7, rng.random(len(ids)) < 0.03)
            lists.append(
                pd.DataFrame(
                    {"id": ids, "gw": gw, "status": np.where(hurt, "i", "a"), "now_cost": 5.0}
                ).assign(news=np.where(hurt, "Knee injury - Unknown return date", ""))
            )
    tables = {"matches": pd.DataFrame(matches), "playerstats": pd.concat(lists, ignore_index=True)}
    return tables | {"players": players, "playermatchstats": pd.concat(rows, ignore_index=True)}


def _side(squad, rng):
    started = squad.groupby("position").claim.rank(ascending=False) <= squad.position.map(PLACES)
    bench = squad[~started & (squad.position != "Goalkeeper")].claim.nlargest(3).index
    changes = rng.integers(55, 85, 3)
    minutes = 90.0 * started
    minutes[rng.choice(squad.index[started][1:], 3, replace=False)] = changes
    minutes[bench] = 90 - changes
    shots = rng.poisson(squad.position.map(SHOTS) * minutes / 90)
    on_target = rng.binomial(shots, 0.35)
    rows = squad[["player_id"]].assign(
        started=started,
        minutes_played=minutes,
        start_min=np.where(started, 0, 90 - minutes),
        total_shots=shots,
        shots_on_target=on_target,
        goals=rng.binomial(on_target, 0.3),
        xg=(0.1 * shots).round(2),
        assists=rng.poisson(0.08 * minutes / 90),
        xa=(rng.gamma(1, 0.07, len(squad)) * minutes / 90).round(3),
    )
    return rows[minutes > 0]


def write(folder, tables):
    """As the live source has it: a folder for each round, bare headers, and blanks for 0."""
    root = folder / "2025-2026"
    for gw in tables["matches"].gw.unique():
        (own := root / "By Tournament" / "Premier League" / f"GW{gw}").mkdir(
            parents=True, exist_ok=True
        )
        for name, table in tables.items():
            rows = table[table.gw == gw] if "gw" in table else table
            if name == "playermatchstats":
                rows = rows.drop(columns="started")
                counts = ["goals", "assists", "total_shots", "shots_on_target", "xg", "xa"]
                rows[counts] = rows[counts].mask(rows[counts] == 0)
            rows = rows if "status" in rows else rows.drop(columns="gw", errors="ignore")
            rows.to_csv(own / f"{name}.csv", index=False)
    TEAMS.to_csv(root / "teams.csv", index=False)
    return root


def add_round_totals(tables):
    """Add `player_gameweek_stats`, which has every listed player's totals for the round."""
    names = {"player_id": "id", "minutes_played": "minutes", "goals": "goals_scored"}
    played = tables["playermatchstats"].rename(columns=names)
    played = played.assign(starts=played.started.astype(int), red_cards=0)
    counts = ["minutes", "goals_scored", "starts", "assists", "red_cards"]
    totals = tables["playerstats"].merge(played[["id", "gw", *counts]], how="left")
    return tables | {"player_gameweek_stats": totals.fillna(dict.fromkeys(counts, 0))}
