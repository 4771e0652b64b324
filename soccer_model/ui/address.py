"""The address is a page's only state: controls show what it says, and write only to it.

A run that a control started first writes what is on the screen to the address. Every run then
reads its choices from the address alone. A widget that may show anything else is replaced by a
new one, since a value sent to a widget can be lost, or cross with the user's next input.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import streamlit as st

Params = dict[str, list[str]]
Adjust = Callable[[Params], Params]

_LONGEST_TEXT = 200
_ADDRESSES_REMEMBERED = 20
_IN_TRANSIT = 1.0  # seconds, for which a written address may not have reached the browser
_PAGE_CHANGE = 0.3  # seconds, before which the browser would add an address to the old page
_serial = count()
_BACK_AGAIN = """<script>
if (!window.caughtUp && location.href !== performance.getEntriesByType("navigation")[0].name)
    dispatchEvent(new PopStateEvent("popstate"));
window.caughtUp = true;
</script>"""


@dataclass(frozen=True)
class _Control:
    widget: str
    offers: object  # its options, where they can change under the same value
    spell: Callable[[Any], list[str]]  # a value of its widget, as the address has it
    drawn_as: list[str]
    usual: list[str] | None  # what goes without saying
    then: Adjust | None  # what else changes when it does


@dataclass
class _Screen:
    """What one visitor's browser was last sent, and whether they have touched it since."""

    page: str
    controls: dict[str, _Control] = field(default_factory=dict)
    # What each control showed for recent addresses, since quick inputs arrive with an older one.
    meanings: dict[str, Params] = field(default_factory=dict)
    entered: dict[str, Any] = field(default_factory=dict)  # by buttons, on a control's behalf
    touched: bool = False

    def touch(self) -> None:
        self.touched = True


def _screen() -> _Screen:
    screen: _Screen = st.session_state["screen"]
    return screen


def current() -> Params:
    return {key: st.query_params.get_all(key) for key in st.query_params}


def texts(key: str) -> list[str] | None:
    """What the address says, or None if it does not mention the key."""
    if key not in st.query_params:
        return None
    given = (text[:_LONGEST_TEXT].strip() for text in st.query_params.get_all(key))
    return [text for text in given if text]


def chosen[T](key: str, parse: Callable[[str], T], default: T) -> T:
    """One typed choice. Text that `parse` refuses gives way to the default."""
    try:
        return parse(given[0]) if (given := texts(key)) else default
    except ValueError:
        return default


def write(params: Params) -> None:
    # A blank keeps the key of a choice that was emptied, which would otherwise mean its default.
    st.query_params.from_dict({key: values or [""] for key, values in params.items()})
    st.session_state.update({"address written": time.monotonic(), "address crossed": False})


def catch_up() -> None:
    """Streamlit misses a Back or Forward that comes while it loads, so it is told again."""
    st.html(_BACK_AGAIN, unsafe_allow_javascript=True)


def dropping(*keys: str) -> Adjust:
    return lambda params: {key: values for key, values in params.items() if key not in keys}


@contextmanager
def opened(page: str) -> Iterator[None]:
    """One run of a page, which begins by bringing the address up to date with the user's input."""
    screen, began = st.session_state.get("screen"), time.monotonic()
    if screen and screen.page == page and screen.touched:
        write(_as_on_screen(screen))
        screen.touched, screen.entered = False, {}
        screen.meanings = dict(list(screen.meanings.items())[-_ADDRESSES_REMEMBERED:])
        yield
        return
    st.session_state["screen"] = _Screen(page)
    if began - st.session_state.get("address written", -math.inf) < _IN_TRANSIT:
        st.session_state["address crossed"] = True
    yield
    # An earlier run's address may have crossed with this request, and must not have the last word.
    if st.session_state.get("address crossed"):
        time.sleep(max(0, began + _PAGE_CHANGE - time.monotonic()))
        write(current())


def _as_on_screen(screen: _Screen) -> Params:
    before = screen.meanings.get(repr(params := current()), {})
    shown = {
        key: control.spell(screen.entered.get(key, st.session_state[control.widget]))
        for key, control in screen.controls.items()
        if control.widget in st.session_state
    }
    params |= shown
    for key, values in shown.items():
        control = screen.controls[key]
        if key in params and control.then and values != before.get(key, control.drawn_as):
            params = control.then(params)
    usual = {key: control.usual for key, control in screen.controls.items()}
    return {key: values for key, values in params.items() if values != usual.get(key)}


def control(
    key: str,
    value: Any,
    spell: Callable[[Any], list[str]],
    *,
    offers: object = None,
    usual: list[str] | None = None,
    then: Adjust | None = None,
) -> dict[str, Any]:
    """The settings of a widget that writes to `key`. It must be given `value` as its default.

    Without a `usual` spelling, its default depends on the data, so any change writes it out too.
    """
    screen = _screen()
    last = screen.controls.get(key)
    if (
        last
        and last.offers == offers
        and last.widget in st.session_state
        and st.session_state[last.widget] == value
    ):
        widget = last.widget
    else:
        widget = f"{key} {next(_serial)}"
    screen.controls[key] = _Control(widget, offers, spell, spell(value), usual, then)
    screen.meanings.setdefault(repr(current()), {})[key] = screen.controls[key].drawn_as
    return {"key": widget, "on_change": screen.touch}


def entering(key: str, value: Callable[[], Any]) -> Callable[[], None]:
    """A button's callback, which acts as though the user had put a value in a control."""
    screen = _screen()

    def enter() -> None:
        screen.entered[key] = value()
        screen.touch()

    return enter
