"""One club or player is one, and two are two."""

import pandas as pd
import pytest

from soccer_model import SoccerModelError, check
from soccer_model.data import aliases, positions, schema, simulate
from tests.helpers import checked

GAMES = simulate.matches(8, 14)
OTHERS = simulate.matches(8, 14, seed=1)
STRANGERS = OTHERS.replace("Simulated", "Other", regex=True)


def later(games, days):
    return games.assign(date=games.date + pd.Timedelta(days=days))


def teams(*frames):
    table = checked(*frames)["matches"]
    return {*table.home, *table.away}


@pytest.mark.parametrize(
    ("other", "clubs"),
    [
        (OTHERS.assign(league="Second"), 16),
        (later(OTHERS, 3).assign(league="Second"), 16),
        (later(OTHERS, 400).assign(league="WSL"), 16),
        (later(STRANGERS, 1).assign(league="Abroad").replace("Other 1", "Simulated 1"), 16),
        (later(STRANGERS, 365).assign(league="Higher").replace("Other 1", "Simulated 1"), 15),
        (later(OTHERS, 3).assign(league="League Cup"), 8),
        (later(OTHERS[:7], 3).assign(league="Knockout"), 8),
        (GAMES.assign(league="The same by another name"), 8),
    ],
    ids=["same days", "same weeks", "women", "abroad", "promoted", "cup", "few ties", "copy"],
)
def test_a_name_is_two_clubs_only_in_unconnected_competitions(other, clubs):
    assert len(teams(GAMES, other)) == clubs


def test_fixtures_take_the_names_of_clubs_that_were_kept_apart():
    fixture = pd.DataFrame(
        [("2024-03-02", "WSL", "Simulated 1", "Simulated 2")], columns=GAMES.columns[:4]
    )
    tables = checked(GAMES, OTHERS.assign(league="WSL"), fixture)
    assert list(tables["fixtures"].home) == ["Simulated 1 (WSL)"]


def test_a_short_alias_is_not_applied_among_strangers():
    abroad = GAMES.replace("Simulated 1", "Inter")
    assert "Inter" in teams(abroad)
    assert "Inter Milan" in teams(abroad.assign(league="Serie A"))
    assert "Inter Milan" in teams(abroad.replace("Simulated 2", "Roma"))


def test_groups_that_never_meet_are_separate_leagues(tmp_path):
    for name, games in {"north": GAMES, "south": STRANGERS}.items():
        games.drop(columns="league").to_csv(tmp_path / f"{name}.csv", index=False)
    assert check(tmp_path).tables["matches"].league.value_counts().to_dict() == {
        "north": 56,
        "south": 56,
    }
    assert checked(pd.concat([GAMES, STRANGERS]))["matches"].league.nunique() == 2
    assert checked(GAMES[:4])["matches"].league.nunique() == 1


def test_a_blank_league_is_that_of_its_teams():
    both = pd.concat([GAMES, STRANGERS.assign(league="Second")], ignore_index=True)
    gaps = both.assign(league=both.league.mask(both.date > "2023-11-01"))
    pd.testing.assert_frame_equal(checked(gaps)["matches"], checked(both)["matches"])
    unnamed = later(OTHERS, -365).drop(columns="league")
    assert set(checked(GAMES, unnamed)["matches"].league) == {"League 1"}


@pytest.mark.parametrize(
    ("usual", "slip", "club"),
    [
        ("Dortmund", "Dortmnud", "Borussia Dortmund"),
        ("Arsenal", "Arsneal", "Arsenal"),
        ("Man United", "Man Untied", "Manchester United"),
        ("Everton", "Evertn", "Everton"),
    ],
)
def test_a_slip_is_pointed_out_with_its_line_and_can_be_joined(home, usual, slip, club):
    games = GAMES.replace({"Simulated 1": usual, "Simulated 2": "Chelsea"})
    row = games.index[games.home == usual][2]
    games.loc[row, "home"] = slip
    (report,) = check(games).reports
    assert report.lookalikes == [{"name": slip, "like": club, "place": f"table 1, line {row + 2}"}]
    aliases.join(slip, club)
    assert len(teams(games)) == 8
    aliases.separate(slip)
    assert len(teams(games)) == 9


@pytest.mark.parametrize(
    "pairs", ["S1,Sim 1\nSim 1,Simulated 1", "Sim 1,Simulated 1\nS1,sim 1\nSimulated 1,Sim 1"]
)
def test_aliases_resolve_through_chains_and_circles(home, pairs):
    (home / "aliases.csv").write_text(f"alias,team\n{pairs}\n")
    parts = GAMES[:20].replace("Simulated 1", "S1"), GAMES[20:40].replace("Simulated 1", "Sim 1")
    assert teams(*parts, GAMES[40:]) == teams(GAMES)


def test_an_alias_of_two_clubs_is_refused(home):
    (home / "aliases.csv").write_text("alias,team\nUnited,Leeds\nUnited,Man Utd\n")
    with pytest.raises(SoccerModelError, match="United is given for both Leeds and Manchester"):
        teams(GAMES)


def players(*rows):
    columns = ["date", "player", "team", "player_id"]
    table = pd.DataFrame([(*row, "")[:4] for row in rows], columns=columns)
    return list(
        checked(table.assign(position="F", goals=0))["appearances"].player_id.factorize()[0]
    )


def test_namesakes_are_kept_apart_and_a_player_who_moves_is_not():
    days = [f"2024-0{month}-06" for month in range(1, 10)]
    assert players((days[0], "Ed", "A"), (days[0], "Ed", "B")) == [0, 1]
    assert players(*zip(days, ["Ed"] * 4, "ABAB", strict=False)) == [0, 1, 0, 1]
    assert set(players(*zip(days, ["Ed"] * 9, "AABBBBBAA", strict=True))) == {0}
    assert players((days[0], "Ann Lee", "A", "9"), (days[1], "Bob Ray", "A", "9")) == [0, 1]
    assert players((days[0], "Ann Lee", "A", "9"), (days[1], "A. Lee", "B", "9")) == [0, 0]
    assert players(
        (days[0], "Ann Lee", "A", "9"), (days[1], "Ann Lee", "A"), (days[2], "Cy", "A")
    ) == [0, 0, 1]


@pytest.mark.parametrize(
    ("position", "spellings"),
    list(
        zip(
            schema.POSITIONS,
            [
                "GK|Goal Keeper|Goalkeeper (GK)|G|GKP|goalie",
                "DC|DL|DR|LCB|RWB|DF/MF|Wing Back|Left Wing-Back|Centre Half|D (C)"
                "|Defender - Left-Back",
                "DMC|AMR|MC|RCM|CDM|AM (RL)|MF;FW|Attacking Mid|Defensive Midfield"
                "|Midfielder (D)|Def Mid|Midfielder-Forward",
                "FWL|FW MF|FW-MF|LF|W|Left Wing|Right Winger|Second Striker|Forward/Winger|Attack",
            ],
            strict=True,
        )
    ),
)
def test_every_spelling_of_a_position(position, spellings):
    assert {positions.position(text) for text in spellings.split("|")} == {position}


def test_a_substitute_takes_their_usual_position_and_did_not_start():
    rows = simulate.appearances(GAMES)
    came_on = (rows.date == rows.date.max()) & ~rows.started
    table = checked(
        rows.assign(position=rows.position.mask(came_on, "Sub")).drop(columns="started")
    )
    assert list(table["appearances"].position) == list(checked(rows)["appearances"].position)
    assert (table["appearances"].started == 0).sum() == came_on.sum()


@pytest.mark.parametrize(
    "labels", [("men.csv", "women.csv"), ("men/a.csv", "women/a.csv"), ("Mens.csv", "WSL2024.csv")]
)
@pytest.mark.parametrize("days", [0, 1, 3])
def test_files_without_a_league_tell_men_from_women_by_their_names(tmp_path, labels, days):
    for label, games in zip(labels, [GAMES, later(OTHERS, days)], strict=True):
        (tmp_path / label).parent.mkdir(exist_ok=True)
        games.drop(columns="league").to_csv(tmp_path / label, index=False)
    table = check(tmp_path).tables["matches"]
    assert (
        table.groupby("league").home.agg(["size", "nunique"]).to_numpy().tolist() == [[56, 8]] * 2
    )
    assert table.home.nunique() == 16


def test_one_shared_name_does_not_join_two_countries_files():
    abroad = later(STRANGERS, 1).replace("Other 1", "Simulated 1")
    assert len(teams(GAMES.drop(columns="league"), abroad.drop(columns="league"))) == 16


def test_a_season_in_a_leagues_name_does_not_divide_it():
    seasons = GAMES.assign(league="EPL 2023/24"), later(OTHERS, 364).assign(league="EPL 2024/25")
    assert set(checked(*seasons)["matches"].league) == {"E0"}


def test_a_copy_that_calls_one_team_something_else_counts_once_and_is_pointed_out():
    (report,) = check([GAMES, GAMES.replace("Simulated 1", "The Firsts")]).reports
    assert report.rows_used == len(GAMES)
    assert {(p["name"], p["like"]) for p in report.lookalikes} == {("The Firsts", "Simulated 1")}


def test_accents_and_a_few_matches_for_a_country_do_not_divide_a_player():
    days = pd.date_range("2024-01-06", periods=12, freq="7D")
    assert set(
        players(*zip(days, ["José Díaz", "Jose Diaz"] * 6, "AABAAABAAAAA", strict=True))
    ) == {0}
