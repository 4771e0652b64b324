"""What every page is drawn in: its settings, the sidebar, and the handling of its errors."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import streamlit as st
from threadpoolctl import threadpool_limits

from soccer_model import statistics
from soccer_model.answers import finder
from soccer_model.errors import SoccerModelError
from soccer_model.statistics import Statistic, Subject
from soccer_model.store import library
from soccer_model.ui import address, markup, provenance
from soccer_model.ui.address import Params
from soccer_model.ui.text import plain, plain_lines

_ANY, _OF_TEAMS = statistics.ALL, tuple(statistics.of(Subject.TEAM))


@dataclass(frozen=True)
class Page:
    """`name` is its address, and its script in `pages`. It shows any of these `stats`.

    One that is `seasonal` needs a season under way, and so opens on the replay without another.
    """

    name: str
    title: str
    icon: str
    stats: tuple[Statistic, ...] = ()
    seasonal: bool = False
    about_odds: bool = False  # which the replay lacks, so it does not follow a visitor here

    @property
    def script(self) -> str:
        return f"pages/{self.name}.py" if self.name else "app.py"

    def can_show(self, entry: library.Entry) -> bool:
        return bool(entry.problem) or any(stat.key in entry.fits for stat in self.stats or _ANY)


HOME = Page("", "This week", "home", _ANY, seasonal=True)
SHOTS = Page("shots", "Team shots", "sports_soccer", _OF_TEAMS, about_odds=True)
MATCH = Page("match", "Match", "stadium", _OF_TEAMS)
FIXTURES = Page("fixtures", "Fixtures", "calendar_month", _OF_TEAMS, seasonal=True)
SCORERS = Page("scorers", "Scorers", "compare_arrows", statistics.OF_APPEARANCES)
PLAYERS = Page("players", "Players", "groups", (statistics.SCORED,), seasonal=True)
LEAGUE = Page("league", "League", "leaderboard", (statistics.GOALS,), seasonal=True)
TEAM = Page("team", "Team", "shield", _OF_TEAMS, seasonal=True)
PLAYER = Page("player", "Player", "person", statistics.OF_APPEARANCES, seasonal=True)
PRICES = Page("prices", "Prices", "sell", _ANY, seasonal=True)
LEDGER = Page("ledger", "Ledger", "menu_book")
TRACK_RECORD = Page("track-record", "Track record", "verified", _ANY)
COMPARISON = Page("comparison", "Comparison", "balance", _ANY)
BASELINE = Page("baseline", "Logistic baseline", "straighten", (statistics.SCORED,))
DATA = Page("data", "Data", "bar_chart", _ANY)
MODELS = Page("models", "Models and priors", "function", _ANY)
CONVERGENCE = Page("convergence", "Convergence", "ssid_chart", _ANY)
FIT = Page("fit", "Fit", "fact_check", _ANY)
YOUR_DATA = Page("your-data", "Your data", "upload")

NAVIGATION = {
    "": [HOME, FIXTURES, LEAGUE, PLAYERS, PRICES, LEDGER],
    "Look closer": [MATCH, TEAM, PLAYER, SHOTS, SCORERS],
    "Why trust it": [TRACK_RECORD, COMPARISON, FIT, CONVERGENCE, MODELS, BASELINE, DATA],
    "Bring your own": [YOUR_DATA],
}

_STYLE = f"<style>{Path(__file__).with_name('style.css').read_text(encoding='utf-8')}</style>"
_LOGO = Path(__file__).with_name("logo.svg").read_text(encoding="utf-8")
_PROFILES = {Subject.TEAM: TEAM, Subject.PLAYER: PLAYER}

# The products are small, and a second thread only waits for a core that the browser is using.
threadpool_limits(1, "blas")


class _PageEnded(Exception):
    pass


def stop(advice: str = "") -> NoReturn:
    """End the page, saying what to do next."""
    if advice:
        st.info(advice, icon=":material/info:")
    raise _PageEnded


def run(page: Page, draw: Callable[[], None]) -> None:
    st.set_page_config(page.title if page.name else "soccer-model", "⚽", "wide", 232)
    st.html(_STYLE)
    st.logo(_LOGO, size="large")
    provenance.begin(page.title)
    with address.opened(page.name):
        _sidebar(page)
        try:
            draw()
        except _PageEnded:
            pass
        except SoccerModelError as error:
            st.error(plain_lines(error))
        except Exception:
            logging.getLogger(__name__).exception("The page %s failed", page.title)
            st.error(
                "This page could not be drawn. Try other choices; the server's log has the cause."
            )


def dataset_name(page: Page) -> str:
    """A link with no dataset means the shipped one. Bare and seasonal pages open on `current`."""
    if named := address.chosen("dataset", str, ""):
        return named
    if not page.stats:
        return ""
    current = None if address.current() and not page.seasonal else library.entry(library.CURRENT)
    if current and not current.problem and page.can_show(current):
        return current.name
    return library.REPLAY if page.seasonal else library.DEFAULTS[page.stats[0].subject]


def link(page: Page, label: str | None = None, /, **query: Any) -> None:
    icon = f":material/{page.icon}:"
    st.page_link(page.script, label=label or page.title, icon=icon, query_params=query)


def _sidebar(here: Page) -> None:
    """Each link carries the dataset and the statistic, or leads back to where its page was left."""
    name = dataset_name(here)
    entry, visited = library.entry(name), st.session_state.setdefault("visited", {})
    visited[here.name] = name, address.current()

    def query(page: Page) -> Params:
        dataset_then, left_at = visited.get(page.name, ("", {}))
        if (
            page is here
            or not (entry and page.can_show(entry))
            or (page.about_odds and entry.replays)
        ):
            return left_at if page is here or library.exists(dataset_then) else {}
        following = {"dataset": [entry.name]}
        stats = {stat.key for stat in page.stats}
        if (stat := address.chosen("stat", str, "")) in stats:
            following["stat"] = [stat]
        unchanged = dataset_then == entry.name and left_at.get("stat") == following.get("stat")
        return left_at | following if unchanged else following

    with st.sidebar:
        _search(name)
        with st.container(gap="xsmall"):
            for heading, pages in NAVIGATION.items():
                if heading:
                    markup.draw(markup.tag("div.section", heading))
                for page in pages:
                    link(page, **query(page))


def _search(dataset: str) -> None:
    """A name that fits one team or player opens their page. Otherwise it offers the choice."""

    def submit() -> None:
        st.session_state.update({"sought": st.session_state["search"].strip(), "search": ""})

    prompt = "Find a team or player"
    st.text_input(
        prompt,
        key="search",
        type="search",
        placeholder=prompt,
        max_chars=100,
        on_change=submit,
        label_visibility="collapsed",
    )
    with st.container(gap=None):
        address.catch_up()
        if not (typed := st.session_state.pop("sought", "")):
            return
        hits = finder.find(typed, dataset)
        queries = [{hit.subject.value: hit.key, "dataset": hit.dataset} for hit in hits]
        if len(hits) == 1 and hits[0].fits:
            st.switch_page(_PROFILES[hits[0].subject].script, query_params=queries[0])
        st.markdown("Did you mean:" if hits else plain(f"Nobody is called '{typed}'."))
        for hit, query in zip(hits, queries, strict=True):
            link(_PROFILES[hit.subject], plain(hit.label), **query)
