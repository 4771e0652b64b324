"""Which of FPL-Core-Insights' files are requested, in which order, and which copies are kept."""

import re
from unittest import mock
from urllib.parse import unquote

import pandas as pd
import pytest

from soccer_model.data import core_downloads, downloads
from soccer_model.progress import Step
from tests import core_files
from tests.helpers import Heard
from tests.mirror import Quiet, mirror

SEASON = core_files.add_round_totals(core_files.season(38, 12))
ROUND = "2025-2026/By Tournament/Premier League/GW12"


@pytest.fixture
def server_directory(tmp_path):
    root = core_files.write(tmp_path / "site" / "fpl-core", SEASON)
    SEASON["players"].to_csv(root / "players.csv", index=False)
    return root.parent


@pytest.fixture
def fetch(server_directory, home, monkeypatch):
    """Return a function that fetches some days after round 12, and returns what happened."""
    monkeypatch.setattr(downloads, "seasons", lambda: range(2025, 2026))

    def fetch_after(days):
        now = core_files.day_of(12) + pd.Timedelta(days=days)
        monkeypatch.setenv("SOCCER_MODEL_NOW", f"{now:%Y-%m-%d}T20:00Z")
        source, heard, paths = core_downloads.site(home), Heard(), []
        with mock.patch.object(Quiet, "log_request", lambda self, *_: paths.append(self.path)):
            core_downloads.fetch(source, heard)
        return [re.sub(".*League/", "", unquote(path)) for path in paths], source.problems, heard

    with mirror(server_directory.parent) as settings:
        monkeypatch.setenv("SOCCER_MODEL_FPL_CORE_URL", settings["SOCCER_MODEL_FPL_CORE_URL"])
        yield fetch_after


def test_the_current_round_is_first_and_only_what_can_change_is_requested_again(fetch):
    paths, problems, heard = fetch(1)
    assert problems == []
    assert len(paths) == len(set(paths))
    assert paths.index("GW12/playermatchstats.csv") < 15 < paths.index("GW1/matches.csv")
    assert heard.texts(Step)[-1].endswith("38 of 38 rounds of 2025/26")

    again = fetch(4)[0]
    assert {"/fpl-core/2025-2026/players.csv", "GW12/playerstats.csv", "GW11/shots.csv"} < {*again}
    assert {"GW8/matches.csv", "GW11/players.csv", "GW30/matches.csv"}.isdisjoint(again)
    assert "GW30/matches.csv" in fetch(40)[0]


def test_statistics_that_have_not_arrived_are_no_failure(fetch, server_directory):
    path = server_directory / ROUND / "playermatchstats.csv"
    path.write_text(path.read_text().splitlines()[0] + "\n")
    assert fetch(0)[1] == []


def test_a_short_file_never_replaces_a_whole_one(fetch, server_directory, home):
    fetch(1)
    paths, line_counts = sorted((server_directory / ROUND).iterdir()), (3, 1)
    originals = [path.read_text() for path in paths]
    for line_count in line_counts:
        for path, text in zip(paths, originals, strict=True):
            path.write_text("".join(text.splitlines(keepends=True)[:line_count]))
        assert len(fetch(2)[1]) == len(paths)
        held = home / "downloads/fpl-core" / ROUND
        assert [(held / path.name).read_text() for path in paths] == originals


def test_a_postponed_fixture_may_leave_its_round(fetch, server_directory):
    fetch(1)
    path = server_directory / ROUND.replace("12", "13") / "matches.csv"
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
    assert fetch(2)[1] == []
