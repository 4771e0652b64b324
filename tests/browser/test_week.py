"""The first page, the ways to a team or a player, and what a saved picture or table carries."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

import soccer_model
from soccer_model.store.library import REPLAY
from tests.browser.driver import answer, box, create_context, main, settle, tabs, visit


@pytest.mark.parametrize("size", [(390, 800), (1280, 900)])
def test_the_first_screen_has_the_classics_and_the_round(page, site, size):
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    visit(page, site)
    expect(main(page)).to_contain_text("A replay of 9 April 2026")
    expect(page.locator("article")).to_have_count(10)
    for name in ("Manchester United at 75%", "Neymar against Messi"):
        expect(page.get_by_role("link", name=name).get_by_role("img").first).to_be_in_viewport(
            ratio=1
        )
    if size[0] > 1000:
        expect(page.get_by_role("link", name="Your data")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(
    ("zone", "day", "time"),
    [("Europe/London", "Fri 10", "20:00"), ("Asia/Tokyo", "Sat 11", "04:00")],
)
def test_kick_off_is_in_the_viewers_time(browser, site, zone, day, time):
    with create_context(browser, timezone_id=zone) as context:
        visit(page := context.new_page(), site)
        expect(main(page).locator("h2").first).to_have_text(f"{day} Apr")
        expect(page.locator("article").first).to_contain_text(time)


def test_names_lead_to_their_pages_and_back(page, site):
    visit(page, site)
    page.locator("article").get_by_role("link", name="Arsenal", exact=True).click()
    expect(answer(page)).to_contain_text("Arsenal averaged")
    main(page).get_by_role("link", name="Bukayo Saka").first.click()
    expect(main(page)).to_contain_text("Goals against expected goals")
    page.go_back()
    expect(answer(page)).to_contain_text("Arsenal averaged")


def test_one_search_opens_a_team_or_a_player_and_never_guesses(page, site):
    def search(typed):
        page.get_by_role("searchbox", name="Find a team or player").fill(typed)
        page.keyboard.press("Enter")
        settle(page)

    visit(page, site)
    search("haaland")
    expect(answer(page)).to_contain_text("Erling Haaland scores")
    search("Manchester")
    expect(answer(page)).to_contain_text("Erling Haaland scores")
    page.get_by_test_id("stSidebar").get_by_role("link", name="Manchester City").click()
    expect(answer(page)).to_contain_text("Manchester City averaged")
    search("**qqqq**")
    expect(page.get_by_test_id("stSidebar")).to_contain_text("Nobody is called '**qqqq**'")


def test_an_away_teams_link_on_fixtures_opens_its_own_market(page, site):
    visit(page, f"{site}/fixtures")
    mean = soccer_model.match("West Ham", "Wolves", dataset=REPLAY).away.mean
    page.get_by_role("row").filter(has_text="Wolves").get_by_role(
        "link", name=f"{mean:.1f}"
    ).click()
    expect(tabs(page, checked=True)).to_have_text("Lines")
    expect(box(page, "Market")).to_have_value("Wolves")


def test_a_match_is_whole_on_its_first_screen(page, site):
    page.set_viewport_size({"width": 1280, "height": 800})
    visit(page, f"{site}/match?dataset={REPLAY}")
    line_ups = page.get_by_role("group", name="Likely line-ups")
    expect(line_ups.get_by_role("link")).to_have_count(22)
    expect(line_ups).to_be_in_viewport(ratio=1)


def test_head_to_head_states_the_difference(page, site):
    visit(page, f"{site}/scorers?tab=Head+to+head")
    expect(main(page)).to_contain_text("by 4.6 points, with a 95% HDI of -2")
    expect(page.locator(".xtitle")).to_contain_text("Lionel Messi's chance")


def saved(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path()


@pytest.mark.parametrize(("scheme", "bright"), [("light", True), ("dark", False)])
def test_a_saved_picture_and_table_say_what_they_are(page, site, scheme, bright):
    page.emulate_media(color_scheme=scheme)
    visit(page, f"{site}/shots?win=75")
    table = pd.read_csv(saved(page, "CSV")).iloc[0]
    assert (table.model, table.dataset, "95%" in table.reading) == (
        "negative-binomial",
        "europe-2011-2017",
        True,
    )

    page.get_by_role("button", name="Picture").click()
    picture = np.array(Image.open(saved(page, "Download plot")).convert("RGBA"))
    background, labels = picture[0, 0], picture[:, :120, :3].mean(-1)
    assert (background[3], background[:3].mean() > 128) == (255, bright)
    assert np.ptp(labels) > 90

    page.get_by_role("radio", name="SVG").click()
    settle(page)
    drawing = saved(page, "Download plot").read_text()
    for words in ("Expect 17.4 shots", "The shading is", "europe-2011-2017", "Secareanu"):
        assert words in drawing
