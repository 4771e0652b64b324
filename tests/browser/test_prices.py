import re
import sys

import pandas as pd
import pytest
from playwright.sync_api import expect

import soccer_model
from soccer_model.data import simulate
from soccer_model.progress import Progress
from soccer_model.tasks.keeping import keep
from tests.browser.driver import create_context, go, main, serving, settle, tabs, visit
from tests.browser.test_every_page import open_every_tab
from tests.helpers import COMMAND


@pytest.fixture
def prices(simulated, home_with_simulated, eve_of_the_fixtures, tmp_path):
    keep(simulated, Progress(), record=True)
    rows = soccer_model.sheet(dataset=simulated).query("market in ('result', 'goals', 'shots')")
    rows.assign(odds="10/11", stake=2).to_csv(tmp_path / "prices.csv", index=False)
    return tmp_path / "prices.csv"


def test_sixty_prices_are_ranked_recorded_once_and_settled(page, prices, monkeypatch):
    with serving([*COMMAND, "serve"]) as (site, _):
        visit(page, f"{site}/prices?dataset=simulated")
        page.locator("input[type=file]").set_input_files(prices)
        expect(main(page)).to_contain_text("Of 60 prices")
        go(page, "Ledger")
        go(page, "Prices")
        page.get_by_role("button", name="Record").dblclick()
        expect(main(page)).to_contain_text("Recorded")
        settle(page)
    assert len(soccer_model.ledger().bets) == 60

    monkeypatch.setenv("SOCCER_MODEL_NOW", "2024-03-08T12:00Z")
    played = simulate.template("fixtures").assign(
        home_goals=2, away_goals=0, home_shots=9, away_shots=11
    )
    matches = pd.concat([simulate.template("matches"), played])
    soccer_model.fit(matches, "simulated", models=["poisson"], replace=True)
    with serving([*COMMAND, "serve"]) as (site, _):
        open_every_tab(page, f"{site}/ledger")
        expect(main(page)).to_contain_text("60 settled bets")
        tabs(page, name="Matches").dispatch_event("click")
        expect(page.get_by_role("article").filter(has_text="2–0")).to_have_count(4)


def test_a_read_only_server_shows_no_bets_and_keeps_visitors_apart(browser, page, prices):
    soccer_model.value(prices, dataset="simulated").record()
    with serving([*COMMAND, "serve"], env={"SOCCER_MODEL_EDITABLE": "0"}) as (site, _):
        visit(page, f"{site}/prices?dataset=simulated")
        page.get_by_label("Or paste one").fill(prices.read_text())
        page.keyboard.press("Control+Enter")
        expect(main(page)).to_contain_text("Of 60 prices")
        expect(page.get_by_role("button", name="Record")).to_have_count(0)
        with create_context(browser) as other:
            visit(visitor := other.new_page(), page.url)
            expect(main(visitor)).not_to_contain_text("Of 60 prices")
        visit(page, f"{site}/ledger?tab=Bets")
        expect(page.get_by_role("article")).to_have_count(4)
        expect(main(page)).not_to_contain_text("bet", ignore_case=True)


def test_fast_typing_on_a_busy_server_loses_no_price(page, home):
    typed = [f"2.{number}" for number in range(11, 81)]
    with serving([sys.executable, "-m", "tests.browser.slow_server", "serve"]) as (site, _):
        visit(page, f"{site}/prices")
        page.get_by_role("button", name="Start from this week").click()
        page.get_by_label("odds, row 1", exact=True).click()
        page.keyboard.type("\n".join(typed))
        page.keyboard.press("Tab")
        expect(page.get_by_label("stake, row 70", exact=True)).to_be_focused()
        page.get_by_role("button", name="Close and price").click()
        expect(main(page)).to_contain_text("Of 70 prices")
        page.get_by_role("button", name="Start from this week").click()
        page.get_by_label("Filter the rows").fill("liverpool both_score")
        page.get_by_label(re.compile("^odds, row")).first.fill(typed[0])
        page.get_by_role("button", name="Close and price").click()
        expect(main(page)).to_contain_text("Of 71 prices")
        expect(page.get_by_role("dialog")).to_have_count(0)
        go(page, "Ledger")
        go(page, "Prices")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download your sheet").click()
        saved = pd.read_csv(download.value.path(), dtype="str")
    assert list(saved.odds.dropna()) == [*typed, typed[0]]
    assert len(saved) == len(soccer_model.sheet())
