import base64
import http.client
import re
from contextlib import closing
from urllib.parse import quote

import pandas as pd
import pytest
from playwright.sync_api import expect

import soccer_model
from soccer_model.data import simulate
from soccer_model.store import library
from tests.browser.driver import choose, create_context, enter, go, main, serving, settle, visit
from tests.helpers import COMMAND, HOSTILE, with_hostile_names

GERMAN = {"date": "Tag", "home": "Heim", "away": "Gast", "home_shots": "Schüsse H"}
GERMAN |= {"away_shots": "Schüsse G", "home_odds": "Quote 1", "away_odds": "Quote 2"}


@pytest.fixture
def own_site(home):
    with serving([*COMMAND, "serve"]) as (address, _):
        yield address


def test_upload_three_seasons_fit_see_arsenal_and_remove(page, own_site, real_data, stan):
    visit(page, f"{own_site}/your-data")
    page.locator("input[type=file]").set_input_files(
        sorted(real_data.glob("football-data/2[345]*/E0.csv"))
    )
    expect(main(page)).to_contain_text("used 1,140 matches")
    page.get_by_label("Name the dataset").fill("premier league")
    page.keyboard.press("Enter")
    settle(page)
    page.get_by_role("button", name="Fit", exact=True).click()
    expect(main(page)).to_contain_text(
        re.compile("Fitting premier league.*: Sampled"), timeout=300_000
    )
    go(page, "Team shots")
    expect(main(page)).to_contain_text("from Manchester United")
    go(page, "Your data")
    expect(main(page)).to_contain_text("Saved premier league, with matches to", timeout=300_000)

    main(page).get_by_role("link", name="Team shots").click()
    settle(page)
    go(page, "Match")
    assert "dataset=premier+league" in page.url
    visit(page, f"{own_site}/shots?dataset=premier+league&team=Arsenal&stat=shots_on_target")
    answer = soccer_model.shots("Arsenal", stat="shots_on_target", dataset="premier league")
    expect(main(page)).to_contain_text(answer.headline)
    go(page, "Match")
    expect(page.locator("h2.answer")).to_contain_text("shots on target from")

    go(page, "Your data")
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_role("dialog")).to_contain_text("will be deleted")
    assert len(soccer_model.datasets()) == 4
    page.get_by_role("button", name="Remove for good").click()
    expect(main(page)).not_to_contain_text("premier league")
    assert len(soccer_model.datasets()) == 3


def test_a_running_dashboard_picks_up_a_fit_whose_names_stay_text(page, own_site, tmp_path):
    visit(page, f"{own_site}/shots")
    with_hostile_names(simulate.matches()).to_csv(tmp_path / "a.csv", index=False)
    soccer_model.fit(tmp_path / "a.csv", "<i>d</i>", models=["poisson"])
    for names in (HOSTILE[:4], HOSTILE[4:]):
        visit(
            page,
            f"{own_site}/shots?dataset={quote('<i>d</i>')}"
            + "".join(f"&team={quote(name)}" for name in names),
        )
        expect(page.locator(".legend > span")).to_have_text(names)
        cells = page.locator("tbody td:first-child")
        assert [text.replace("\u2060", "") for text in cells.all_inner_texts()] == names
        expect(cells.locator(":not(a[href^='team?'])")).to_have_count(0)


def test_a_public_dashboard_is_read_only(browser, site):
    with create_context(browser, extra_http_headers={"X-Forwarded-For": "127.0.0.2"}) as context:
        visit(page := context.new_page(), f"{site}/your-data")
        expect(main(page)).to_contain_text("read-only")
        expect(page.locator("input[type=file]")).to_have_count(0)


def workbook(path, games):
    with pd.ExcelWriter(path) as book:
        for sheet, part in {"Hinrunde": games[:56], "Rückrunde": games[56:]}.items():
            part.rename(columns=GERMAN).to_excel(book, sheet_name=sheet, index=False, startrow=2)
    return path


def test_a_workbook_with_ten_mistakes_is_mapped_corrected_and_fitted_in_two_uploads(
    page, own_site, tmp_path, stan
):
    games = simulate.matches().replace("Simulated 1", "Dortmund")[list(GERMAN)].astype(object)
    rows = games.index[games.home == "Dortmund"]
    wrong = games.copy()
    for row, column, text in [
        (3, "home_shots", "zwölf"),
        (8, "away_shots", -1),
        (11, "home_shots", 12.5),
        (20, "date", "31.02.2024"),
        (25, "home_odds", "gut"),
        (60, "away_shots", 999),
        (70, "away_odds", "1..5"),
        (80, "date", "bald 2024"),
        (90, "date", "2042-01-20"),
        (rows[0], "home", "Dortmnud"),
    ]:
        wrong.loc[row, column] = text
    visit(page, f"{own_site}/your-data")

    def upload(path):
        with page.expect_file_chooser() as chooser:
            page.get_by_test_id("stFileUploader").get_by_role("button").last.click()
        chooser.value.set_files(path)

    upload(workbook(tmp_path / "Saison.xlsx", wrong))
    expect(main(page)).to_contain_text("Still needed: date, home, away")
    for ours, theirs in GERMAN.items():
        choose(page, ours, theirs)
    listed = page.get_by_test_id("stAlertContentError")
    for place in [f"Hinrunde, line {row + 4}:" for row in (3, 8, 11, 20, 25)] + [
        *(f"Rückrunde, line {row - 52}:" for row in (60, 70, 80)),
        "a result in the future",
        "'Dortmnud' and 'Borussia Dortmund'",
    ]:
        expect(listed).to_contain_text(place)

    games.loc[rows[0], "home"] = "Dortmnud"
    upload(workbook(tmp_path / "Saison.xlsx", games))
    expect(main(page)).to_contain_text("Saison.xlsx replaces the earlier upload")
    page.get_by_role("button", name="Join Dortmnud to Borussia Dortmund").click()
    expect(main(page)).to_contain_text(re.compile(r"used 112 matches.* 8 teams"))
    enter(page, "Name the dataset", "saison")
    page.get_by_role("button", name="Fit", exact=True).click()
    expect(main(page)).to_contain_text("Saved saison", timeout=300_000)
    saved = library.load("saison").rows["matches"]
    assert saved.home_shots.sum() == games.home_shots.sum()


def test_a_backtest_is_reported_only_under_its_own_dataset_and_removal_twice_is_quiet(
    page, own_site, stan
):
    for name in ("one", "other"):
        soccer_model.fit(simulate.matches(8, 12), name, models=["poisson"])
    visit(page, f"{own_site}/track-record?dataset=one")
    page.get_by_role("button", name="Run the backtest").click()
    expect(main(page)).to_contain_text("The backtest of one is done", timeout=120_000)
    choose(page, "Dataset", "other")
    expect(main(page)).not_to_contain_text("is done")

    tabs = [page, page.context.new_page()]
    for tab in tabs:
        visit(tab, f"{own_site}/your-data")
        tab.get_by_role("button", name="Remove").last.click()
    for tab in tabs:
        tab.get_by_role("button", name="Remove for good").click()
        expect(tab.get_by_role("dialog")).to_have_count(0)
        expect(tab.get_by_test_id("stException")).to_have_count(0)
    assert [entry.name for entry in soccer_model.datasets() if not entry.shipped] == ["one"]


def handshake(site, host):
    """The status with which the server meets a browser that reached it by this name."""
    connection = http.client.HTTPConnection(site.removeprefix("http://"))
    headers = {"Host": host, "Origin": f"http://{host}", "Connection": "Upgrade"}
    headers |= {"Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    headers["Sec-WebSocket-Key"] = base64.b64encode(bytes(16)).decode()
    with closing(connection):
        connection.request("GET", "/_stcore/stream", headers=headers)
        return connection.getresponse().status


def test_a_loopback_server_answers_only_to_loopback_names_and_those_allowed(site):
    assert [handshake(site, host) for host in ("localhost", "stats.example")] == [101, 403]
    with serving([*COMMAND, "serve", "--allow-host=stats.example"]) as (proxied, _):
        assert [handshake(proxied, host) for host in ("stats.example", "b.example")] == [101, 403]
