"""`update` against a loopback server that plays every source."""

import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

import pytest

import soccer_model
from soccer_model import SoccerModelError, memory, models, statistics
from soccer_model.answers.fixtures import coming_round
from soccer_model.data import downloads
from soccer_model.inference import tuned
from soccer_model.progress import Caution, Outcome, Progress
from soccer_model.statistics import Kind
from soccer_model.store import folders, library
from tests.helpers import Heard

SEASON = "/football-data/mmz4281/2526/D1.csv"
FIXTURES = "/football-data/fixtures.csv"


@pytest.fixture
def full_site(real_data, home, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            path = real_data / unquote(self.path).replace("/mmz4281", "")[1:]
            answer = server.answers.get(self.path)
            status, body, *headers = (
                answer.pop(0) if isinstance(answer, list) and answer else answer
            ) or ((200, path.read_bytes()) if path.is_file() else (404, b""))
            if status is None:
                server.closing.wait(5)
                return
            self.send_response(status)
            self.send_header("Content-Length", len(body))
            for header in headers:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.answers, server.closing = [], {}, threading.Event()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv(
            "SOCCER_MODEL_FOOTBALL_DATA_URL", f"http://127.0.0.1:{server.server_port}/football-data"
        )
        monkeypatch.setenv("SOCCER_MODEL_FPL_URL", f"http://127.0.0.1:{server.server_port}/fpl")
        core = f"http://127.0.0.1:{server.server_port}/fpl-core"
        monkeypatch.setenv("SOCCER_MODEL_FPL_CORE_URL", core)
        monkeypatch.setenv("SOCCER_MODEL_NOW", "2026-05-25T09:00Z")
        yield server
        memory.forget("current")
        server.closing.set()
        server.shutdown()


@pytest.fixture
def site(full_site, monkeypatch):
    """Two seasons and two statistics, since reading and fitting are most of a test's time."""
    monkeypatch.setattr(downloads, "_SEASONS", 2)
    monkeypatch.setattr(statistics, "ALL", (statistics.SHOTS, statistics.SCORED))
    return full_site


def update(*leagues, models=("poisson",), **options):
    heard = Heard()
    dataset = soccer_model.update(leagues, models=models, progress=heard, **options)
    return dataset, "\n".join(heard.texts())


def test_it_names_its_sources_and_fetches_finished_seasons_once(full_site):
    dataset, said = update("E0", models=["poisson", "logistic"])
    assert "data-training products that use automated bots, scrapers or AI" in said
    assert "Fantasy Premier League, which owns the data" in said
    assert "github.com/olbauday/FPL-Core-Insights" in said
    assert not [path for path in full_site.asked if "/fpl/2025-26" in path]
    assert "Not fetched: the players of 2022/23, because the site does not have it" in said
    assert {kind: len(rows) for kind, rows in dataset.rows.items()} == {
        "matches": 1520,
        "appearances": 34_443,
        "fixtures": 10,
        "squads": 87_190,
        "attempts": 9_502,
    }
    full_site.asked.clear()
    again, said = update(models=["logistic", "poisson"])
    assert "Nothing is new" in said
    assert again is library.load("current")
    assert not [
        path
        for path in full_site.asked
        if any(year in path for year in ("2324", "2425", "2024-2", "GW30/"))
    ]
    assert "/football-data/mmz4281/2526/E0.csv" in full_site.asked


def test_the_models_that_one_update_left_out_come_with_the_next(site):
    update("D1")
    dataset, _ = update(models=())
    assert dataset.has(models.MATCH, statistics.SHOTS)
    assert "Nothing is new" in update(models=())[1]


def test_without_the_live_source_the_archive_gives_the_season_under_way(site):
    site.answers["/fpl-core/2025-2026/teams.csv"] = 403, b""
    dataset, said = update("E0", models=["logistic"])
    assert "Not fetched: teams.csv of 2025/26, because the site answered 403" in said
    assert dataset.report(Kind.APPEARANCES).last_date == "2026-05-24"


def test_the_coming_round_is_forecast_and_other_leagues_are_kept(site, real_data, monkeypatch):
    monkeypatch.setenv("SOCCER_MODEL_NOW", "2026-05-21T09:00Z")
    season = (real_data / "football-data/2526/I1.csv").read_bytes().splitlines(keepends=True)
    site.answers["/football-data/mmz4281/2526/I1.csv"] = 200, b"".join(season[:-10])
    update("D1")
    dataset, _ = update("I1", models=["match"])
    assert set(dataset.rows["matches"].league) == {"D1", "I1"}
    table = coming_round(dataset, "shots")
    assert (len(table), table.used_odds.all(), set(table.note)) == (20, True, {""})


def test_wrong_answers_never_replace_a_good_file(site, real_data, home):
    update("D1")
    kept = home / "downloads/football-data/2526/D1.csv"
    good = kept.read_bytes()
    for status, body, cause in [
        (200, (real_data / "odd-files/B1-error-page.csv").read_bytes(), "web page"),
        (300, (real_data / "odd-files/B1-error-page.csv").read_bytes(), "does not have it"),
        (
            200,
            (real_data / "odd-files/P1-holds-SP1-no-shots.csv").read_bytes(),
            "holds SP1, not D1",
        ),
        (200, (real_data / "football-data/2526/F1.csv").read_bytes(), "holds F1, not D1"),
        (200, (real_data / "football-data/2425/D1.csv").read_bytes(), "another season"),
        (200, b"\n".join(good.splitlines()[:50]), "fewer rows"),
        (403, b"no", "403"),
        (503, b"busy", "503"),
        (429, b"slow down", "429"),
    ]:
        site.answers["/football-data/mmz4281/2526/D1.csv"] = status, body
        assert cause in update("D1")[1]
        assert kept.read_bytes() == good


def test_a_silent_source_times_out_and_nothing_changes(site, monkeypatch):
    before, _ = update("D1")
    monkeypatch.setattr(downloads, "_TIMEOUT", 0.1)
    site.answers["/football-data/mmz4281/2526/D1.csv"] = None, b""
    site.asked.clear()
    with pytest.raises(SoccerModelError, match=r"Nothing could be downloaded.*cannot be reached"):
        update("D1")
    assert len(site.asked) == 3
    assert library.load("current") is before


def test_it_never_overwrites_the_users_own_fit(home_with_simulated):
    with pytest.raises(SoccerModelError, match="fitted from your own files"):
        soccer_model.update(name="simulated")


def test_with_the_results_site_down_it_says_so_and_how_far_each_table_reaches(site, real_data):
    season = (real_data / "football-data/2526/E0.csv").read_bytes().splitlines(keepends=True)
    site.answers[path := SEASON.replace("D1", "E0")] = 200, b"".join(season[:191])
    site.answers["/fpl-core/2025-2026/teams.csv"] = 404, b""
    update("E0")
    site.answers[path] = site.answers[FIXTURES] = 503, b""
    soccer_model.update(models=["poisson"], progress=(heard := Heard()))
    assert (
        "Not fetched: Premier League 2025/26, because the site answered 503. The earlier copy is "
        "used." in heard.texts(Caution)
    )
    (outcome,) = heard.texts(Outcome)
    assert outcome.startswith("Not everything could be fetched from football-data.co.uk")
    assert "Nothing is new" in outcome
    assert "matches to 2026-01-01 and appearances to 2026-05-24" in outcome
    assert "matches to 2026-01-01" in library.entry("current").period


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_site_is_asked_again_after_a_redirect(site, real_data, status):
    elsewhere = f"http://127.0.0.1:{site.server_port}/moved"
    site.answers[SEASON] = 301, b"", ("Location", elsewhere)
    site.answers["/moved"] = [
        (status, b""),
        (200, (real_data / "football-data/2526/D1.csv").read_bytes()),
    ]
    dataset, said = update("D1")
    assert (dataset.report(Kind.MATCHES).last_date, "Not fetched" in said) == ("2026-05-16", False)


@pytest.mark.parametrize("body", [b"", b"Div,Date,Time,HomeTeam,AwayTeam\r\n,,,,\r\n"])
def test_july_and_an_empty_fixtures_file_are_not_errors(site, monkeypatch, body):
    assert "fixtures" in update("I1")[0].rows
    monkeypatch.setenv("SOCCER_MODEL_NOW", "2026-07-10T09:00Z")
    site.answers[FIXTURES] = 200, body
    dataset = soccer_model.update(models=["poisson"], progress=(heard := Heard()))
    assert (heard.texts(Caution), "fixtures" in dataset.rows) == ([], False)
    assert "Serie A 2026/27 has no results yet." in heard.texts()


def test_new_fixtures_need_no_refit_but_a_new_alias_does(site, real_data, home):
    before, _ = update("I1")
    fixtures = (real_data / "football-data/fixtures.csv").read_bytes()
    site.answers[FIXTURES] = 200, fixtures.replace(b"19:45", b"20:00")
    after, said = update()
    assert "No result is new" in said and "Sampled" not in said
    assert after.files["shots/poisson/posterior.nc"] == before.files["shots/poisson/posterior.nc"]
    assert not after.rows["fixtures"].kickoff.equals(before.rows["fixtures"].kickoff)
    (home / "aliases.csv").write_text("alias,team\nJuventus,Juve\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(models, "ALL", [models.POISSON])
        assert soccer_model.shots("Juve", dataset=update(models=())[0]).team == "Juve"


def test_only_a_league_with_new_results_is_sampled_and_it_starts_as_it_ended(
    site, real_data, monkeypatch
):
    season = (real_data / "football-data/2526/D1.csv").read_bytes().splitlines(keepends=True)
    site.answers[SEASON] = 200, b"".join(season[:-9])
    before, _ = update("D1", "F1", models=["match"])
    del site.answers[SEASON]
    pilots, piloted = [], tuned.piloted
    monkeypatch.setattr(tuned, "piloted", lambda *run: pilots.append(run) or piloted(*run))
    after, said = update(models=["match"])
    assert (len(re.findall("Sampled .* D1", said)), len(re.findall("Kept match .* F1", said))) == (
        4,
        4,
    )
    assert len(pilots) <= 1

    afresh, _ = update("D1", "F1", models=["match"], name="afresh")
    for pair, tolerance in ((("Lyon", "Nice"), 1e-9), (("Mainz", "Freiburg"), 0.1)):
        kept, new = (soccer_model.match(*pair, dataset=x).home.mean for x in (after, afresh))
        assert kept == pytest.approx(new, abs=tolerance)
    assert len(after.rows["matches"]) == len(before.rows["matches"]) + 9


def test_a_damaged_memory_is_worked_out_again(site):
    before, _ = update("D1")
    for path in memory._folder("current").iterdir():
        path.write_bytes(path.read_bytes()[:40])
    after, _ = update("F1")
    assert len(after.rows["matches"].query("league == 'D1'")) == len(before.rows["matches"])


def test_a_league_can_be_taken_out_again(site):
    update("D1", "F1")
    dataset, _ = update(without=["f1"])
    assert set(dataset.rows["matches"].league) == set(dataset.manifest["updated_leagues"]) == {"D1"}
    with pytest.raises(SoccerModelError, match="would leave no league"):
        update(without=["D1"])


def test_a_dataset_that_is_removed_during_its_update_stays_removed(site):
    update("D1")

    def remove_once(event):
        if library.exists("current"):
            soccer_model.remove("current")

    with pytest.raises(SoccerModelError, match="removed meanwhile"):
        soccer_model.update(models=["poisson-regression"], progress=Progress(remove_once))
    assert not library.exists("current")


def test_a_dataset_of_format_version_1_is_updated_and_keeps_its_track_record(site, home):
    old = folders.read(Path(__file__).parents[1] / "store/format-1")
    library.save("current", old.manifest | {"updated_leagues": ["D1"]}, old.files, replace=False)
    dataset, _ = update()
    assert set(dataset.rows["matches"].league) == {"D1"}
    assert dataset.records() == old.records()


@pytest.mark.parametrize("pattern", ["*/shots/poisson/posterior.nc", "manifest.json"])
def test_a_damaged_dataset_is_rebuilt_with_its_leagues(site, home, pattern):
    update("D1")
    (path,) = (home / "datasets/current").glob(pattern)
    path.write_bytes(path.read_bytes()[:100])
    (home / "datasets/current/manifest.json").touch()
    dataset, said = update()
    assert "current is damaged, so it is fitted afresh" in said
    assert dataset.manifest["updated_leagues"] == ["D1"]
    assert library.load("current").fit("poisson", "shots").size == 4000
