"""What users do, in Chromium. The numbers on the page must be the command line's."""

import re
import sys
from pathlib import Path

import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect

import soccer_model
from tests.browser import driver
from tests.browser.driver import (
    box,
    choose,
    clear,
    enter,
    go,
    main,
    serving,
    settle,
    tabs,
    unfold,
    visit,
)
from tests.helpers import COMMAND, cli_json

APP = Path(__file__).parents[2] / "app.py"
GC_SETTING = "STREAMLIT_RUNNER_POST_SCRIPT_GC"
NOTING_COLLECTIONS = (
    "import gc, pathlib, soccer_model.cli as cli;"
    "gc.collect = lambda *_: pathlib.Path('collected').touch(); cli.main()"
)
STARTS = {
    "serve": ([*COMMAND, "serve"], "--port"),
    "streamlit run": ([sys.executable, "-m", "streamlit", "run", APP], "--server.port"),
}


def expect_united(page, model, drawn=".point"):
    answer = cli_json("shots", "Manchester United", "--win-prob", 0.75, "--model", model)
    expect(main(page)).to_contain_text(f"Expect {answer['mean']:.1f} shots from Manchester United")
    expect(main(page)).to_contain_text(
        "{} to {} ({:.0%})".format(*answer["hdi"], answer["hdi_mass"])
    )
    expect(page.locator(f".cartesianlayer {drawn}").first).to_be_attached()
    return answer


def expect_neymar_and_messi(page):
    for player in cli_json("scorers", "Neymar", "Lionel Messi")["players"]:
        row = page.get_by_role("row").filter(has_text=player["name"]).first
        expect(row).to_contain_text("{:.1%}{:.1%} to {:.1%}".format(player["mean"], *player["hdi"]))
    expect(main(page)).to_contain_text("this order is right is 64%")


@pytest.mark.parametrize("start", STARTS)
def test_each_example_link_as_a_new_servers_first_request(page, start, tmp_path):
    with serving(*STARTS[start], cwd=tmp_path) as (site, server):
        visit(page, f"{site}/shots?team=Manchester+United&win=75&model=negative-binomial")
        expect_united(page, "negative-binomial")
        listening = [
            c for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"
        ]
        assert [connection.laddr.ip for connection in listening] == ["127.0.0.1"]
    with serving(*STARTS[start], cwd=tmp_path) as (site, _):
        visit(page, f"{site}/scorers?player=Neymar&player=Lionel+Messi")
        expect_neymar_and_messi(page)
        expect(page.get_by_role("dialog")).to_have_count(0)


def test_choosing_manchester_united_at_75_percent_and_switching_model(page, site):
    visit(page, f"{site}/shots?team=Lyon&win=72")
    clear(page, "Teams")
    enter(page, "Teams", "Man Utd")
    for _ in range(3):
        main(page).get_by_role("slider").first.press("ArrowRight")
        settle(page)
    expect_united(page, "negative-binomial")
    clear(page, "Models")
    choose(page, "Models", "poisson-regression")
    answer = expect_united(page, "poisson-regression")

    visit(page, page.url)
    expect_united(page, "poisson-regression")
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    numbers = pd.read_csv(download.value.path())
    assert list(numbers.Probability) == pytest.approx(answer["pmf"][: len(numbers)], rel=1e-6)


def test_choosing_neymar_and_messi(page, site):
    visit(page, f"{site}/scorers?player=874")
    clear(page, "Players")
    enter(page, "Players", "Neymar")
    enter(page, "Players", "Lionel Messi")
    expect_neymar_and_messi(page)
    assert "player=Neymar&player=Lionel+Messi" in page.url

    choose(page, "Model", "scorer-match")
    unfold(page, "The next match")
    enter(page, "Win probability, %", "75")
    (messi,) = cli_json("scorers", "Messi", "--win-prob", 0.75)["players"]
    expect(page.get_by_role("row").filter(has_text="Messi").first).to_contain_text(
        f"{messi['mean']:.1%}"
    )
    expect(page.get_by_text("Substitute", exact=True)).to_be_disabled()
    expect(main(page)).to_contain_text("does not say who started")


def test_the_home_page_leads_to_the_examples(page, site):
    visit(page, site)
    page.get_by_role("link", name="Manchester United at 75%").click()
    expect_united(page, "negative-binomial")
    page.get_by_test_id("stSidebar").get_by_role("link", name="This week").click()
    page.get_by_role("link", name="Neymar against Messi").click()
    expect_neymar_and_messi(page)


def test_an_unknown_name_gets_suggestions_and_not_another_team(page, site):
    visit(page, f"{site}/shots?team=Manchester&win=75")
    expect(main(page)).to_contain_text("There is no team 'Manchester' here")
    expect(main(page)).not_to_contain_text("Expect")
    page.get_by_role("button", name="Manchester United").click()
    expect_united(page, "negative-binomial")


def test_changing_league_brings_its_teams_and_clears_the_odds(page, site):
    visit(page, f"{site}/match?home=Man+Utd&away=Chelsea&win=80")
    expect(main(page)).to_contain_text("from Manchester United and")
    choose(page, "League", "La Liga")
    expect(main(page)).to_contain_text("from Alaves and")
    expect(main(page)).to_contain_text(soccer_model.match("Alaves", "Athletic Bilbao").headline)


def test_choices_survive_other_pages_and_the_back_button(page, site):
    visit(page, f"{site}/shots?team=Lyon")
    enter(page, "Teams", "Napoli")
    page.go_back()
    expect(main(page)).not_to_contain_text("from Napoli")
    page.go_forward()
    expect(main(page)).to_contain_text("from Napoli")
    go(page, "Fit")
    expect(main(page)).to_contain_text("poisson: outcomes vary")
    go(page, "Scorers")
    page.go_back()
    expect(page.locator("h1")).to_have_text("Fit")
    go(page, "Team shots")
    expect(main(page)).to_contain_text("from Napoli")
    assert "team=Lyon&team=Napoli" in page.url


def test_one_pages_win_probability_and_tab_do_not_reach_another(page, site):
    visit(page, f"{site}/shots?win=75")
    go(page, "Match")
    enter(page, "Away team", "Chelsea")
    expect(main(page)).to_contain_text(soccer_model.match("Arsenal", "Chelsea").headline)
    assert "win=" not in page.url
    assert "tab=" not in page.url
    go(page, "Team shots")
    expect_united(page, "negative-binomial")
    assert "win=75" in page.url


def test_a_fixture_keeps_its_prices_until_a_team_changes(page, site):
    visit(page, f"{site}/match?home=Man+Utd&away=Chelsea&win=80")
    tabs(page, name="Lines").click()
    for label, value in {"Line": "17.5", "Price on over": "3/4"}.items():
        enter(page, label, value)
    go(page, "Fit")
    go(page, "Match")
    for _ in ("here", "by its link"):
        expect(main(page)).to_contain_text("Over 17.5 at 1.75")
        answer = soccer_model.match("Man Utd", "Chelsea", win_prob=0.8)
        expect(main(page)).to_contain_text(answer.headline)
        visit(page, page.url)
    enter(page, "Home team", "Burnley")
    expect(main(page)).to_contain_text(soccer_model.match("Burnley", "Chelsea").headline)
    expect(main(page)).not_to_contain_text("at 1.75")


def test_a_name_is_found_without_its_accents_and_never_picked_from_several(page, site):
    visit(page, f"{site}/scorers?player=Neymar&model=scorer-match")
    enter(page, "Players", "Aguero")
    expect(page.locator("tbody").first).to_contain_text("Agüero (Manchester City)")
    unfold(page, "The next match")
    enter(page, "Opponent", "Spurs")
    expect(page.locator("tbody").first).to_contain_text("against Tottenham")
    enter(page, "Players", "Suarez")
    expect(main(page)).to_contain_text(re.compile(r"'Suarez' fits \d players"))
    expect(page.locator("tbody").first.get_by_role("row")).to_have_count(2)
    page.get_by_role("button", name="Luis Suárez").click()
    expect(page.locator("tbody").first.get_by_role("row")).to_have_count(3)


def test_a_team_can_be_chosen_from_a_short_list(page, site):
    visit(page, f"{site}/match")
    page.get_by_test_id("stMenuButton").last.get_by_role("button").first.click()
    page.get_by_role("menuitem", name="Everton").click()
    expect(driver.answer(page)).to_contain_text("from Everton")
    assert "home=Arsenal&away=Everton" in page.url


def test_back_returns_to_every_choice(page, site):
    visit(page, site)
    page.get_by_role("link", name="Manchester United at 75%").click()
    enter(page, "Line", "15.5")
    tabs(page, name="Across win probabilities").click()
    settle(page)
    go(page, "Match")
    page.go_back()
    expect(main(page)).to_contain_text("Over 15.5")
    expect(tabs(page, checked=True)).to_have_text("Across win probabilities")
    expect_united(page, "negative-binomial", drawn=".trace")
    for _ in range(3):
        page.go_back()
        settle(page)
    expect(page.locator("h1")).to_contain_text("This week")


def test_opponents_and_a_chosen_team_outlast_a_change_of_model(page, site):
    visit(page, f"{site}/scorers?model=scorer-match")
    unfold(page, "The next match")
    for _ in range(2):
        page.get_by_role("radio", name="One for each player").click()
        settle(page)
    enter(page, "Opponent of Neymar", "Lyon")
    choose(page, "Model", "logistic")
    choose(page, "Model", "scorer-match")
    expect(page.locator("tbody").first).to_contain_text("against Lyon")
    visit(page, f"{site}/convergence?team=Arsenal")
    choose(page, "Model", "match")
    expect(page.locator("tbody").last).to_contain_text("lasting[E0: Arsenal")
    expect(box(page, "Team")).to_have_value("Arsenal")


def test_another_dataset_keeps_the_tab_and_lets_go_of_its_models(page, site):
    visit(page, f"{site}/fit?tab=Shrinkage&model=poisson&shown=poisson")
    choose(page, "Dataset", "champions")
    expect(main(page)).to_contain_text("One point a player")
    expect(page.get_by_test_id("stAlert")).to_have_count(0)


def test_a_tab_that_the_page_lacks_gives_way_to_the_first(page, site):
    def expect_open(name):
        expect(tabs(page, checked=True)).to_have_text(name)
        expect(page.locator(".cartesianlayer .trace").first).to_be_attached()

    visit(page, f"{site}/data?tab=Nothing")
    expect_open("Counts")
    tabs(page, name="Sample sizes").click()
    settle(page)
    tabs(page, name="Sample sizes").click()
    settle(page)
    expect_open("Sample sizes")
    choose(page, "Dataset", "champions-league")
    expect_open("Counts")
    go(page, "Team shots")
    expect_open("One match")
    go(page, "Data")
    expect_open("Counts")


@pytest.mark.parametrize(("setting", "collects"), [({}, False), ({GC_SETTING: "true"}, True)])
def test_the_setting_that_spares_a_collection_after_each_click_works(
    page, tmp_path, setting, collects
):
    with serving(
        [sys.executable, "-c", NOTING_COLLECTIONS, "serve"], cwd=tmp_path, env=setting
    ) as (site, _):
        visit(page, site)
        (tmp_path / "collected").unlink(missing_ok=True)
        go(page, "Your data")
        assert (tmp_path / "collected").exists() == collects
