import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from soccer_model.statistics import Subject
from soccer_model.store.library import DEFAULTS, REPLAY
from soccer_model.ui.frame import NAVIGATION
from tests.browser.driver import answer, enter, main, serving, settle, tabs, unfold, visit
from tests.helpers import COMMAND

VIEWS = [
    (page.name, "" if page.seasonal else f"dataset={DEFAULTS[subject]}")
    for group in NAVIGATION.values()
    for page in group
    for subject in dict.fromkeys(stat.subject for stat in page.stats) or [Subject.TEAM]
]
VIEWS = [
    *dict.fromkeys(VIEWS),
    *(
        (name, f"dataset={REPLAY}&stat={stat}")
        for name, stat in [("match", "goals"), ("scorers", "player_shots")]
    ),
]
OVERFLOW = "element => element.scrollWidth - element.clientWidth"


@pytest.fixture(scope="module")
def site_with_a_season(simulated):
    with serving([*COMMAND, "serve"], env={"SOCCER_MODEL_NOW": "2024-03-01T12:00Z"}) as (
        address,
        _,
    ):
        yield address


@pytest.mark.parametrize(("name", "query"), VIEWS)
def test_every_tab_draws_and_fits_a_phone(page, site, name, query):
    open_every_tab(page, f"{site}/{name}?{query}")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_our_own_parts_have_no_serious_fault_of_accessibility(page, site, scheme):
    page.emulate_media(color_scheme=scheme)
    ours = {
        "include": [
            ".ours",
            "[data-tag]",
            "[data-testid=stCaptionContainer]",
            "[data-testid=stMain] [role=radio]",
        ]
    }
    for path in ("", "fixtures", f"match?dataset={REPLAY}", "team", "player", "scorers", "ledger"):
        visit(page, f"{site}/{path}")
        found = Axe().run(page, ours).response["violations"]
        serious = [
            (x["id"], x["nodes"][0]["failureSummary"], x["nodes"][0]["html"])
            for x in found
            if x["impact"] in ("serious", "critical")
        ]
        assert serious == [], path


def test_team_news_changes_the_board_and_back_undoes_it(page, site_with_a_season):
    visit(page, f"{site_with_a_season}/players?dataset=simulated")
    leader = answer(page).inner_text().split(" is the likeliest")[0]
    unfold(page, "Team news for the first match")
    enter(page, "Out", leader)
    expect(answer(page)).not_to_contain_text(f"{leader} is")
    page.go_back()
    expect(answer(page)).to_contain_text(f"{leader} is")


def open_every_tab(page, address):
    crashes = []
    page.on("pageerror", lambda error: crashes.append(error))
    page.set_viewport_size({"width": 390, "height": 800})
    visit(page, address)
    for tab in tabs(page).all() or [None]:
        if tab:
            tab.dispatch_event("click")
            expect(tab).to_have_attribute("aria-checked", "true")
            settle(page)
        expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
        for chart in page.get_by_test_id("stPlotlyChart").all():
            expect(chart.locator(".cartesianlayer :is(.trace, .hm)").first).to_be_attached()
        assert main(page).evaluate(OVERFLOW) == 0
    assert all(
        box["x"] + box["width"] <= 390 for tab in tabs(page).all() if (box := tab.bounding_box())
    )
    assert not crashes
