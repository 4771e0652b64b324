"""Pages in Chromium, beside an empty Streamlit app with one slider and one chart."""

import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from statistics import median
from urllib.parse import quote, urlsplit

import psutil
from playwright.sync_api import Browser, Page, expect

from benchmarks.common import COMMAND, scratch, table
from soccer_model.evaluation.descriptions import TeamData
from soccer_model.statistics import SHOTS
from soccer_model.store import library
from tests.browser import driver

# Notes when the user last acted, and when a chart was first and last drawn or unhidden.
WATCH = """
for (const kind of ["keydown", "pointerdown"])
    addEventListener(kind, () => { window.acted = performance.now(); }, true);
new MutationObserver(changes => {
    const drawn = ({target, attributeName, addedNodes}) => attributeName === "style"
        ? target.matches(".js-plotly-plot") : target.closest?.(".cartesianlayer, .shapelayer")
            || [...addedNodes].some(node => window.plain && node.querySelector?.(window.plain));
    if (!changes.some(drawn)) return;
    window.drawn = performance.now();
    window.firstDrawn ??= window.drawn;
}).observe(document, {subtree: true, childList: true, attributeFilter: ["d", "style"]});
"""
# Pages whose answer is drawn in HTML, and not by Plotly.
PLAIN = {"/": ".card", "/fixtures": ".round", "/ledger": ".card", "/prices": "textarea"}
REPEATS = 12
# For the shipped datasets, and for the simulated ones.
TEAMS = [
    (team, f"Simulated {i + 11}")
    for i, team in enumerate(["Chelsea", "Liverpool", "Spurs", "Man City"])
]
PLAYERS = [
    (player, f"Simulated {i + 11} no. 10")
    for i, player in enumerate(["Lewandowski", "Aguero", "Salah", "Benzema", "Mbappe", "Dybala"])
]
# As many as are timed, so that no answer has been worked out before.
CLUBS = [
    (club, "")
    for club in [
        "Chelsea",
        "Everton",
        "Fulham",
        "Leeds",
        "Spurs",
        "Man City",
        "Brighton",
        "Brentford",
        "Liverpool",
        "Aston Villa",
        "Bournemouth",
        "Crystal Palace",
    ]
]
STARS = [
    (player, "")
    for player in [
        "Saka",
        "Watkins",
        "Semenyo",
        "Mbeumo",
        "Gakpo",
        "Foden",
        "Welbeck",
        "Bowen",
        "Eze",
        "Mateta",
        "Evanilson",
        "Ndiaye",
    ]
]
Action = Callable[[Page, int], None]


def slider(index: int, way: str = "Right") -> Action:
    return lambda page, i: driver.main(page).get_by_role("slider").nth(index).press(f"Arrow{way}")


def number(label: str, start: float, step: float) -> Action:
    def act(page: Page, i: int) -> None:
        box = driver.box(page, label)
        box.fill(f"{start + i * step:g}")
        box.press("Enter")

    return act


def option(label: str) -> Action:
    """A different one each time. In a list of several, it replaces the one added last."""

    def act(page: Page, i: int) -> None:
        box = driver.main(page).get_by_role("combobox", name=re.compile(rf"(^|\W){label}$"))
        if i and label.endswith("s"):
            box.press("Backspace")
            driver.settle(page)
        box.click()
        options = page.get_by_role("option")
        page.wait_for_timeout(300)
        options.nth((i + 2) % options.count()).click()

    return act


def name(label: str, names: list[tuple[str, str]]) -> Action:
    """Typed and entered. In a box for several, it replaces the one added last."""

    def act(page: Page, i: int) -> None:
        box = driver.box(page, label)
        if i and label.endswith("s"):
            box.press("Backspace")
            driver.settle(page)
        shipped, simulated = names[i % len(names)]
        box.click()
        box.fill(simulated if "dataset=times" in page.url else shipped)
        page.wait_for_timeout(300)
        box.press("Enter")

    return act


def tabs(*labels: str) -> Action:
    return lambda page, i: driver.tabs(page, name=labels[i % len(labels)], exact=True).click()


MAIN: dict[str, dict[str, Action]] = {
    "/shots?": {
        "win probability": slider(0),
        "HDI mass": lambda page, i: (
            driver.main(page)
            .get_by_role("slider")
            .nth(1)
            .press("PageDown" if i % 2 == 0 else "PageUp")
        ),
        "line": number("Line", 5.5, 1),
        "team": name("Teams", TEAMS),
        "model": option("Models"),
        "tab": tabs("Across win probabilities", "One match"),
    },
    "/scorers?": {
        "player": name("Players", PLAYERS),
        "model": option("Model"),
        "tab": tabs("Head to head", "Positions", "Chances"),
    },
    "/scorers?model=scorer-match&win=50&": {
        "win probability": number("Win probability, %", 40, 3),
        "opponent": name("Opponent", TEAMS),
    },
    "/match?win=50&": {
        "team": name("Away team", TEAMS),
        "win probability": number("Or home win, %", 40, 3),
        "tab": tabs("Total", "Who has more", "Each side"),
    },
}
OTHERS: dict[str, dict[str, Action]] = {
    "/track-record?tab=Differences&": {"tab": tabs("Calibration", "Differences")},
    "/comparison?": {},
    "/baseline?": {"position": option("Position")},
    "/data?": {"tab": tabs("Sample sizes", "Win probability", "Counts")},
    "/models?tab=Priors&": {"prior": slider(0)},
    "/convergence?": {
        "parameter": option("Parameter"),
        "tab": tabs("Ranks", "Autocorrelation", "Trace"),
    },
    "/fit?": {"tab": tabs("Residuals", "Shrinkage", "Variance")},
}
SEASONAL: dict[str, dict[str, Action]] = {
    "/?": {},
    "/fixtures?": {"lines": lambda page, i: slider(0, "Right" if i % 2 else "Left")(page, i)},
    "/league?": {"tab": tabs("Points", "Ratings", "Positions")},
    "/players?": {
        "rank by": option("Rank by"),
        "matches": lambda page, i: slider(0, "Left" if i > 5 else "Right")(page, i),
    },
    "/match?": {
        "team": name("Away team", CLUBS),
        "tab": tabs("Total", "Who has more", "Each side"),
    },
    "/team?": {"team": name("Team", CLUBS)},
    "/player?": {"player": name("Player", STARS)},
    "/ledger?": {},
    "/prices?": {},
}


def empty_app() -> AbstractContextManager:
    script = Path(__file__).with_name("peers") / "empty_app.py"
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        str(script),
        "--server.address=127.0.0.1",
        "--browser.gatherUsageStats=false",
    ]
    return driver.serving(command, "--server.port", cwd=scratch(""))


def opened(browser: Browser, address: str) -> tuple[Page, float]:
    """A page with nothing cached, and the milliseconds to its first chart."""
    page = browser.new_page(viewport={"width": 1440, "height": 1000})
    plain = PLAIN.get(urlsplit(address).path, "")
    page.add_init_script(f"window.plain = '{plain}'; {WATCH}")
    page.goto(address)
    page.wait_for_selector(plain or ".cartesianlayer :is(.trace, .hm)", state="attached")
    return page, page.evaluate("firstDrawn")


def first_chart(browser: Browser, address: str) -> float:
    page, took = opened(browser, address)
    page.close()
    return took


def response(page: Page, action: Action, i: int) -> float | None:
    """Milliseconds from an action to the redrawn chart, if that changed it."""
    action(page, i)
    page.wait_for_timeout(600)
    page.wait_for_selector("[data-test-script-state=notRunning]")
    took = page.evaluate("drawn - acted")
    # This closes a list, but may also clear a box, whose rerun must not slow the next timing.
    page.keyboard.press("Escape")
    driver.settle(page)
    return took if took > 0 else None


def compared(pairs: Iterable[tuple[float | None, float | None]]) -> dict[str, object]:
    own, theirs = (median(filter(None, times)) for times in zip(*pairs, strict=True))
    return {"ms": own, "empty app, ms": theirs, "ratio": own / theirs}


def pages(
    browser: Browser, plan: dict[str, dict[str, Action]], suffix: str = ""
) -> Iterator[dict[str, object]]:
    """Each of our timings alternates with the empty app's, so both meet the same noise."""
    with empty_app() as (empty, _), driver.serving([*COMMAND, "serve"]) as (site, _):
        reference, _ = opened(browser, empty)

        for path, actions in plan.items():
            address = site + path + suffix
            name = path.strip("?&")
            loads = [(first_chart(browser, address), first_chart(browser, empty)) for _ in range(3)]
            yield {"page": name, "what": "first chart"} | compared(loads)
            for what, action in actions.items():
                page, _ = opened(browser, address)
                page.wait_for_timeout(1000)
                pairs = [
                    (response(page, action, i), response(reference, slider(0), i))
                    for i in range(REPEATS)
                ]
                yield {"page": name, "what": what} | compared(pairs)
                page.close()
                driver.main(reference).get_by_role("slider").press("Home")


def cold_starts(browser: Browser) -> Iterator[dict[str, object]]:
    def first(server: AbstractContextManager, path: str = "") -> float:
        with server as (address, _):
            return first_chart(browser, address + path)

    for path in ("/", "/shots", "/scorers", "/match"):
        pairs = [
            (first(driver.serving([*COMMAND, "serve"]), path), first(empty_app())) for _ in range(3)
        ]
        yield {"first request to a new server": path} | compared(pairs)


def crowd(browser: Browser, viewers: int = 20, duration: float = 60) -> Iterator[dict[str, object]]:
    teams = library.load(None).data(SHOTS)[TeamData].teams.index[:viewers]
    with driver.serving([*COMMAND, "serve"]) as (site, server):
        for path in [*MAIN, *OTHERS, *SEASONAL]:  # so that every library and dataset is in memory
            first_chart(browser, site + path)
        seats = {
            team: opened(browser, f"{site}/shots?win=1&team={quote(team)}")[0] for team in teams
        }
        memory, end, rounds = [], time.monotonic() + duration, 0
        while time.monotonic() < end and rounds < 98:
            rounds += 1
            for page in seats.values():
                slider(0)(page, rounds)
            for team, page in seats.items():
                expect(driver.answer(page)).to_contain_text(
                    f"from {team} at a {rounds + 1}% chance"
                )
            memory.append(psutil.Process(server.pid).memory_info().rss / 1e6)
        yield {
            "viewers": viewers,
            "answers, each checked": viewers * rounds,
            "server MB at the start": memory[0],
            "halfway": memory[len(memory) // 2],
            "at the end": memory[-1],
        }


def run() -> None:
    with driver.chromium() as browser:
        table(pages(browser, MAIN | OTHERS))
        table(pages(browser, SEASONAL, f"dataset={library.REPLAY}"))
        for rows in (cold_starts, crowd):
            table(rows(browser))
