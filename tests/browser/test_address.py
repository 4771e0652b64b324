"""Whatever a visitor does, and however quickly, the screen is what its address shows anew."""

import random
import sys
from contextlib import suppress
from itertools import zip_longest

import pytest
from playwright.sync_api import TimeoutError as Gone
from playwright.sync_api import expect

from soccer_model.store import library
from tests.browser.driver import (
    TIMEOUT_MS,
    box,
    choose,
    create_context,
    main,
    serving,
    settle,
    visit,
)

# The text, every input, every pressed button and the numbers in every chart and table.
SCREEN = """main => [
    main.querySelector("h1")?.innerText,
    ...[...main.querySelectorAll("[data-testid=stMarkdown], [data-testid=stHeading], "
        + "[data-testid=stAlert], [data-testid=stHtml], [data-testid=stMultiSelect], "
        + "[data-testid=stButton]")]
        .map(element => element.innerText),
    ...[...main.querySelectorAll("input")].map(input => input.value),
    ...[...main.querySelectorAll("[aria-checked=true], [aria-pressed=true]")].map(b => b.innerText),
    ...[...main.querySelectorAll(".js-plotly-plot")]
        .map(chart => JSON.stringify(chart.data.map(trace => [trace.name, trace.y]))),
    ...[...main.querySelectorAll("canvas table")].map(table => table.textContent.slice(0, 80)),
]"""
TYPED = {
    "team": ["Arsenal", "Spurs", "Man Utd", "Manchester", "Simulated 3", "Simulated 5", "Lyon", ""],
    "player": ["Aguero", "Muller", "Messi", "New forward", "Simulated 2 no. 10", "Nobody"],
    "price": ["2.1", "5/2", "1,85", "+250", "3.4", "x", ""],
    "number": ["12", "17", "30", "62"],
}


@pytest.fixture(scope="module")
def slow_site(simulated):
    command = [sys.executable, "-m", "tests.browser.slow_server", "serve"]
    with serving(command, env={"SOCCER_MODEL_NOW": "2024-03-01T12:00Z"}) as (address, _):
        yield address


def kind_of(label):
    words = label.lower()
    if "player" in words:
        return "player"
    if "team" in words or "opponent" in words:
        return "team"
    return "price" if "odds" in words or "price" in words or "goals" in words else "number"


def any_of(rng, locator):
    found = locator.all()
    return rng.choice(found) if found else None


def type_in(page, rng):
    boxes = ":is([data-testid=stTextInput], [data-testid=stNumberInput]) input:enabled:visible"
    names = main(page).get_by_role("combobox", name="Teams").or_(box(page, "Players"))
    if target := any_of(rng, main(page).locator(boxes).or_(names)):
        target.click()
        target.fill(rng.choice(TYPED[kind_of(target.get_attribute("aria-label"))]))
        target.press("Enter")


def pick(page, rng, among="[data-testid=stSelectbox] input, input[aria-label$=Models]"):
    if target := any_of(rng, main(page).locator(among)):
        target.click()
        page.get_by_role("option").first.wait_for()
        if option := any_of(rng, page.get_by_role("option")):
            option.click()


def change_dataset(page, rng):
    pick(page, rng, "input[aria-label$=Dataset], input[aria-label$=Statistic]")


def press(page, rng):
    buttons = "[role=radio]:enabled, [class*=st-key-suggestion] button, [aria-pressed]:enabled"
    if target := any_of(rng, main(page).locator(buttons)):
        target.click()


def slide(page, rng):
    if target := any_of(rng, main(page).get_by_role("slider")):
        for _ in range(rng.randint(1, 3)):
            target.press(rng.choice(["ArrowLeft", "ArrowRight", "PageUp"]))


def follow_link(page, rng):
    if target := any_of(rng, page.get_by_test_id("stPageLink-NavLink")):
        target.click()


def back(page, rng):
    page.evaluate("navigation.canGoBack && history.back()")


def forward(page, rng):
    page.evaluate("history.forward()")


def reload(page, rng):
    page.reload()


ACTIONS = {type_in: 5, pick: 3, press: 3, slide: 2, change_dataset: 2, follow_link: 3}
ACTIONS |= {back: 3, forward: 1, reload: 0.5}


def still(page):
    """The screen, once nothing has changed for longer than the server ever pauses."""
    seen = None
    while True:
        settle(page)
        now = page.url, main(page).evaluate(SCREEN)
        if now == seen:
            return now
        seen = now
        page.wait_for_timeout(300)


def test_a_random_walk(browser, page, slow_site, request):
    rng, trail = random.Random(request.config.getoption("--walk-seed")), []
    visit(page, f"{slow_site}/match?dataset=simulated&tab=Lines")
    addresses, steps = set(), request.config.getoption("--steps")
    with create_context(browser) as other_context:
        other_page = other_context.new_page()
        # A busy machine misses some inputs, so the walk goes on until it has been far enough.
        for step in range(2 * steps):
            if step >= steps and len(addresses) > steps / 2:
                break
            page.set_default_timeout(1500)
            for action in rng.choices(
                list(ACTIONS), list(ACTIONS.values()), k=rng.choice([1, 2, 3])
            ):
                trail.append(action.__name__)
                with suppress(Gone):  # the last input's answer took this control away
                    action(page, rng)
                if page.get_by_role("listbox").count():
                    page.keyboard.press("Escape")
            page.set_default_timeout(TIMEOUT_MS)
            page.evaluate("document.activeElement?.blur()")
            address, screen = still(page)
            trail.append(address)
            addresses.add(address)
            other_page.goto(address)
            same_address, anew = still(other_page)
            differences = [pair for pair in zip_longest(screen, anew) if pair[0] != pair[1]]
            assert (same_address, differences) == (address, []), "\n".join(
                [*trail[-12:], str(differences)]
            )
            assert not [text for text in screen if "could not be drawn" in str(text)], trail[-12:]
    assert len(addresses) > steps / 2


def test_quick_inputs_on_a_busy_server_all_count_and_a_bet_stays_with_its_match(page, slow_site):
    visit(page, f"{slow_site}/match?dataset=simulated&tab=Lines")
    for label, text in {"Line": "9.5", "Price on over": "5/2", "Price on under": "1,85"}.items():
        box(page, label).fill(text)
        box(page, label).press("Enter")
    address, _ = still(page)
    expect(main(page)).to_contain_text("Over 9.5 at 3.50")
    expect(main(page)).to_contain_text("Under 9.5 at 1.85")
    first = library.load("simulated").rows["fixtures"].iloc[0]
    for part in ("dataset=simulated", f"home={first.home}", f"away={first.away}", "line=9.5"):
        assert part.replace(" ", "+") in address
    choose(page, "Statistic", "Shots on target")
    assert "price" not in still(page)[0]
    expect(main(page)).not_to_contain_text("at 3.50")


def test_back_while_the_page_loads(page, slow_site):
    visit(page, f"{slow_site}/match?dataset=simulated&stat=shots")
    before = still(page)
    choose(page, "Statistic", "Goals")
    assert still(page) != before
    page.reload()
    page.evaluate("history.back()")
    assert still(page) == before
