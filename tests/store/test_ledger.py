"""Recording, settling and surviving."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pandas as pd
import pytest

import soccer_model
from soccer_model import SoccerModelError
from soccer_model.answers import week
from soccer_model.data import simulate
from soccer_model.progress import Progress
from soccer_model.store import ledger, ledger_file
from soccer_model.tasks.facts import Facts
from soccer_model.tasks.keeping import keep
from tests.helpers import COMMAND, checked, cli, cli_json
from tests.sheets import AWAY, HOME, STRIKER, sheet

BETS = [
    ("result", "home"),
    ("handicap", "home", -0.75),
    ("goals", "over", 3),
    ("goals", "over", 3.25),
    ("shots", "under", 9.5, AWAY),
    ("scored", "yes", None, STRIKER),
    ("scored", "yes", None, f"{HOME} no. 14"),
    ("started", "yes", None, f"{HOME} no. 14"),
]


@pytest.fixture
def dataset(simulated, home_with_simulated, eve_of_the_fixtures):
    return simulated


@pytest.fixture
def recorded(dataset):
    keep(dataset, Progress(), record=True)
    soccer_model.value(sheet(*BETS, stake=10, odds=3), dataset=dataset).record()
    return dataset


@pytest.fixture
def play(recorded, monkeypatch):
    """The match ends 2-1. The striker scores, and number 14 is left out."""

    def learn(day="2024-03-02", edit_side=lambda side: side, **changes):
        monkeypatch.setenv("SOCCER_MODEL_NOW", "2024-03-20T09:00Z")
        matches, players = map(simulate.template, ("matches", "appearances"))
        match = {"date": day, "league": "League 1", "home": HOME, "away": AWAY, "home_goals": 2}
        match |= {"away_goals": 1, "home_shots": 15, "away_shots": 12} | changes
        side = players[players.team == HOME].tail(14)[:-1]
        side = side.assign(date=day, match_id=999, opponent=AWAY, at_home=True, assists=0)
        side = side.assign(goals=(side.player == STRIKER).astype(int), shots=1, shots_on_target=1)
        side = edit_side(side.assign(minutes=[90] * 8 + [70, 60, 90, 30, 20]))
        tables = checked(pd.concat([matches, pd.DataFrame([match])]), pd.concat([players, side]))
        ledger.learn(recorded, Facts(tables).of)
        return soccer_model.ledger()

    return learn


def test_every_kind_of_settlement_and_a_correction(play):
    book = play()
    assert list(zip(book.bets.status, book.bets.profit, strict=True)) == [
        ("won", 20),
        ("half won", 10),
        ("push", 0),
        ("half lost", -5),
        ("lost", -10),
        ("won", 20),
        ("void", 0),
        ("lost", -10),
    ]
    assert book.counts == {"open": 3, "settled": 1}
    running = book.running_profit().iloc[-1]
    assert running.profit == 25
    assert running.low < running.expected < running.high
    assert play(away_shots=9).bets.status[4] == "won"


@pytest.mark.parametrize(("day", "status"), [("2024-03-04", "won"), ("2024-03-12", "void")])
def test_a_bet_follows_a_match_that_moves_a_little(play, day, status):
    assert play(day).bets.status[0] == status


def test_a_bet_on_a_postponed_match_is_void_and_its_forecast_waits(play):
    book = play("2024-03-09", home="Simulated 1", away="Simulated 2")
    assert set(book.bets.detail) == {"Postponed"}
    assert book.counts["settled"] == 0


def test_what_was_recorded_after_the_real_kick_off_does_not_count(play):
    book = play("2024-03-01", time="11:00")
    assert set(book.bets.detail) == {"Recorded after kick-off"}
    assert book.counts["settled"] == 0


def test_the_last_forecast_before_kick_off_is_scored(recorded, play, monkeypatch):
    for now in ("2024-03-01T18:00Z", "2024-03-02T09:00Z", "2024-03-03T09:00Z"):
        monkeypatch.setenv("SOCCER_MODEL_NOW", now)
        refit = replace(recorded, manifest=recorded.manifest | {"fitted_at": now})
        keep(refit, Progress(), record=True)
    assert set(play().forecast_table().fitted_at) == {"2024-03-01T18:00Z"}


def test_recording_twice_adds_nothing_and_a_struck_bet_counts_nowhere(recorded, play):
    said = soccer_model.value(sheet(*BETS, stake=10, odds=3), dataset=recorded).record()
    assert said == "Recorded 0 bets as a replay. Already in the ledger: 8."
    play()
    struck = cli_json("ledger", "--strike", 1)
    assert (struck["bets"][0]["status"], struck["profit"]) == ("struck out", 5)
    assert cli_json("ledger", "--restore", 1)["profit"] == 25
    assert "no bet 99" in cli("ledger", "--strike", 2, "--strike", 99).stderr
    assert cli_json("ledger")["profit"] == 25


def test_replays_and_live_entries_never_mix(recorded, monkeypatch):
    monkeypatch.setattr(ledger.clock, "is_replay", lambda: False)
    soccer_model.value(sheet(BETS[0], stake=10, odds=3), dataset=recorded).record()
    live, replays = soccer_model.ledger(), soccer_model.ledger(replays=True)
    assert (len(live.bets), live.counts["open"]) == (1, 0)
    assert (len(replays.bets), replays.counts["open"]) == (8, 4)


def test_it_outlives_its_dataset_and_exports(play, tmp_path):
    before = play().bets
    soccer_model.remove("simulated")
    bets, forecasts = tmp_path / "bets.csv", tmp_path / "forecasts.csv"
    for _ in range(2):
        assert cli("ledger", "--out", bets, "--forecasts", forecasts).returncode == 0
    assert pd.read_csv(bets).profit.equals(before.profit.astype(int))
    seen = pd.read_csv(forecasts).query("subject == @AWAY and figure == 'shots'").observed
    assert seen.tolist() == [12]


def test_nothing_recorded_can_be_changed_and_a_newer_format_is_left_alone(recorded):
    with closing(sqlite3.connect(ledger_file.path())) as book:
        for statement in ("UPDATE forecasts SET said = '{}'", "DELETE FROM bets"):
            with pytest.raises(sqlite3.IntegrityError), book:
                book.execute(statement)
        book.execute("PRAGMA user_version = 2")
    with pytest.raises(SoccerModelError, match="newer format"):
        soccer_model.ledger()


@pytest.fixture
def command(recorded, tmp_path):
    """Records 300 more bets."""
    sheet(*[BETS[0]] * 300, stake=range(11, 311)).to_csv(tmp_path / "sheet.csv", index=False)
    return [*COMMAND, "value", tmp_path / "sheet.csv", "--dataset", "simulated", "--record"]


def test_two_writers_record_each_bet_once(command):
    writers = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert len(soccer_model.ledger().bets) == 308


def test_a_full_disk_loses_nothing(command):
    resource = pytest.importorskip("resource")
    room = ledger_file.path().stat().st_size + 20_000
    result = subprocess.run(
        command,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert "It is unchanged" in result.stderr
    assert len(soccer_model.ledger().bets) == 8


def test_a_kill_in_the_middle_of_writing_loses_nothing(recorded):
    script = """
import os
from soccer_model.store import ledger, library
def forecasts():
    for day in range(1, 29):
        yield ledger.Match("", "", f"2024-04-{day:02}", None, str(day), "B"), {"": "x" * 10**6}
    os._exit(9)
ledger.add_forecasts(library.load("simulated"), forecasts())
"""
    size = ledger_file.path().stat().st_size
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert ledger_file.path().stat().st_size > size
    book = soccer_model.ledger()
    assert (len(book.bets), book.counts["open"]) == (8, 4)


def record_bets(dataset, *bets, if_starts=False, **cells):
    rows = sheet(*bets, **{"stake": 10, "odds": 3} | cells)
    return soccer_model.value(rows, dataset=dataset, if_starts=if_starts).record()


def test_a_missing_row_voids_nothing_until_the_minutes_add_up(play):
    bets = play(edit_side=lambda side: side[:-1]).bets
    assert list(bets.status[5:]) == ["won", "open", "open"]
    assert "does not list the whole side" in bets.detail[6]


def test_a_bet_if_they_start_is_void_for_a_substitute(recorded, play):
    bets = [("scored", "no", None, f"{HOME} no. {number}") for number in (10, 12)]
    record_bets(recorded, *bets, if_starts=True)
    record_bets(recorded, bets[1], odds=4)
    assert list(play().bets.detail[8:]) == ["Goals: 0", "Did not start", "Goals: 0"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"minutes": 120}, "extra time"),
        ({"status": "AET", "minutes": 90}, "extra time"),
        ({"extra_time": "yes"}, "extra time"),
        ({"edit_side": lambda side: side.assign(minutes=side.minutes + 30)}, "extra time"),
        ({"minutes": 62}, "Abandoned after 62 minutes"),
    ],
)
def test_only_a_match_of_90_minutes_settles_bets(play, changes, cause):
    book = play(**changes)
    assert set(book.bets.status) == {"open"}
    assert book.bets.detail.str.contains(cause).all()
    assert book.forecast_table().observed.isna().all()
    assert play(minutes=97).bets.status[0] == "won"


def test_a_later_misdating_does_not_void_a_settled_bet(play):
    before = play().bets
    assert play("2024-03-16").bets.equals(before)


def test_a_new_alias_changes_no_bet(recorded, play, home_with_simulated):
    (home_with_simulated / "aliases.csv").write_text(f"alias,team\n{HOME},Renamed\n")
    assert list(play().bets.status) == [
        "won",
        "half won",
        "push",
        "half lost",
        "lost",
        "won",
        "void",
        "lost",
    ]


def test_a_team_that_is_no_longer_known_is_not_taken_as_postponed(recorded, monkeypatch):
    monkeypatch.setenv("SOCCER_MODEL_NOW", "2024-03-20T09:00Z")
    matches = simulate.template("matches").replace({HOME: "Renamed"})
    later = matches.tail(1).assign(date=pd.Timestamp("2024-03-16"))
    ledger.learn(recorded, Facts(checked(pd.concat([matches, later]))).of)
    assert set(soccer_model.ledger().bets.status) == {"open"}


def test_recording_says_what_became_of_a_corrected_or_struck_bet(recorded):
    said = record_bets(recorded, BETS[0], stake=25)
    assert "Bet 9 (stake 25.00) corrects bet 1 (stake 10.00)" in said
    assert list(soccer_model.ledger().bets.status[[0, 8]]) == ["struck out", "open"]
    assert "Bet 10 (stake 10.00) corrects bet 9" in record_bets(recorded, BETS[0])
    soccer_model.ledger(strike=[3])
    assert "struck out, until you restore them: bet 3." in record_bets(recorded, BETS[2])
    assert "corrects" not in record_bets(recorded, BETS[1], BETS[1], stake=[10, 5])
    assert (soccer_model.ledger().bets.status == "open").sum() == 8


def test_our_own_files_record_nothing_twice(recorded, tmp_path):
    typed, ranking, bets = (tmp_path / f"{name}.csv" for name in ("typed", "ranking", "bets"))
    sheet(BETS[0], BETS[5], odds=["10/11", "100/1"], stake=["1,250", "1.1250"]).to_csv(
        typed, index=False
    )
    options = ["--dataset", "simulated", "--record"]
    assert (
        "Recorded 2 bets" in cli("value", typed, *options, "--if-starts", "--out", ranking).stderr
    )
    cli("ledger", "--out", bets)
    for path, count in {ranking: 2, bets: 10}.items():
        assert (
            f"Recorded 0 bets as a replay. Already in the ledger: {count}."
            in cli("value", path, *options).stderr
        )
    assert record_bets(recorded, BETS[0], odds=1.9090909, stake=1250).startswith("Recorded 0")


def test_a_bet_can_be_voided_by_hand(play):
    play()
    voided = cli_json("ledger", "--void", 1)
    assert (voided["bets"][0]["status"], voided["profit"]) == ("void", 5)
    assert soccer_model.ledger(restore=[1]).bets.status[0] == "won"


@pytest.mark.parametrize("size", [-1, -3000, -4096, 50, 0])
def test_a_truncated_ledger_is_refused_and_left_alone(recorded, size):
    ledger_file.path().write_bytes(content := ledger_file.path().read_bytes()[:size])
    for action in (soccer_model.ledger, lambda: record_bets(recorded, BETS[0], odds=5)):
        with pytest.raises(SoccerModelError, match="is damaged"):
            action()
    assert ledger_file.path().read_bytes() == content


def test_the_first_page_loads_only_the_last_week(recorded, play, monkeypatch):
    days = pd.date_range(end="2024-02-20", periods=100, freq="W")
    ledger.add_forecasts(
        recorded,
        [(ledger.Match("simulated", "", f"{day:%Y-%m-%d}", None, "A", "B"), {}) for day in days],
    )
    old_result = {"began_by": "2024-03-02"}
    ledger.learn(
        recorded, lambda match: old_result | {"date": match["date"]} if match["home"] == "A" else {}
    )
    book = play()
    assert book.counts["settled"] == 101
    assert len(ledger.load_latest_settled("simulated", replay=True)) == 1
    assert week.last_week(recorded).entries == next(iter(book.review.weeks.values())).entries
