"""Three real moments of 2026/27. The benchmark `recordings` runs all of them, with every model."""

from soccer_model import memory, statistics
from soccer_model.statistics import GOALS, SCORED, STARTED
from tests import recordings


def test_players_and_bets_agree_with_the_served_files(real_data, home, tmp_path, monkeypatch):
    """A player is omitted from round 6, and the last moment is in the middle of round 8."""
    monkeypatch.setattr(statistics, "ALL", (GOALS, SCORED, STARTED))
    monkeypatch.setattr("soccer_model.data.downloads._SEASONS", 1)
    days, models = ["2026-10-10", "2026-10-23", "2026-10-24"], ["match", "scorer-match", "line-up"]
    rows = list(recordings.replay_days(real_data, tmp_path / "site", days, models))
    memory.forget("current")
    for row in rows:
        assert (row["cautions"], row["settled otherwise"]) == ([], 0)
        assert row["players that differ"] == row["reported"]
    assert (rows[1]["players that differ"], rows[1]["played but open"]) == (0, {})
    assert 1500 < rows[1]["settled"] < rows[2]["settled"]
