"""The one box for a team or a player: type a name, and press Enter.

The browser is sent no list to search, so it can never pick the nearest of several.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from soccer_model.answers.players import directory
from soccer_model.data.names import UnknownNameError, find_team
from soccer_model.store.dataset import Dataset
from soccer_model.ui import address, controls, frame
from soccer_model.ui.address import Adjust
from soccer_model.ui.text import plain

_MOST_TO_BROWSE = 40
_PROMPT = "Type a name, then Enter"


@dataclass(frozen=True)
class Names:
    """`find` turns text into an id, which has a `label` on pages and a `link` in addresses."""

    find: Callable[[str], str]
    label: Callable[[str], str] = str
    link: Callable[[str], str] = str
    examples: Sequence[str] = ()  # ids to offer those who have no name in mind

    def resolved(self, typed: Sequence[str]) -> dict[str, str | UnknownNameError]:
        """Each name as its box shows it, with its id or with why it has none."""
        found: dict[str, str | UnknownNameError] = {}
        for text in filter(None, map(str.strip, typed)):
            try:
                key = self.find(text)
                found[self.label(key)] = key
            except UnknownNameError as error:
                found[text] = error
        return found

    def spelt(self, typed: Sequence[str]) -> list[str]:
        found = self.resolved(typed).items()
        return [self.link(key) if isinstance(key, str) else text for text, key in found]


def teams(known: Collection[str], examples: Sequence[str] = ()) -> Names:
    return Names(partial(find_team, teams=known), examples=examples or sorted(known))


def players(dataset: Dataset) -> Names:
    known = directory(dataset)
    return Names(known.find, known.labels.__getitem__, known.link_name, known.top_scorers)


def _typed(key: str, names: Names, default: Sequence[str]) -> list[str]:
    given = address.texts(key)
    return [*map(names.label, default)] if given is None else given


def _browse(key: str, names: Names, value: Callable[[str], Any]) -> None:
    menu = f"browse:{key}"
    st.menu_button(
        ":material/list:",
        [*map(names.label, names.examples[:_MOST_TO_BROWSE])],
        key=menu,
        help="Choose from a short list",
        format_func=plain,
        on_click=address.entering(key, lambda: value(st.session_state[menu])),
    )


def one(
    label: str,
    key: str,
    names: Names,
    default: str | None = None,
    *,
    then: Adjust | None = None,
    placeholder: str = _PROMPT,
    disabled: bool = False,
) -> str | None:
    """The id, or None if the box is empty. The page ends at a name that fits nobody, or several."""
    found = names.resolved(_typed(key, names, [default] if default else [])[:1])
    text, answer = next(iter(found.items()), ("", None))
    usual: list[str] | None = None if default else []
    bound = address.control(key, text, lambda typed: names.spelt([typed]), usual=usual, then=then)
    with st.container(horizontal=True, wrap=False, vertical_alignment="bottom", gap="xxsmall"):
        st.text_input(
            label, text, type="search", placeholder=placeholder, disabled=disabled, **bound
        )
        if names.examples:
            _browse(key, names, str)
    if isinstance(answer, UnknownNameError):
        controls.suggest(key, answer, str, text)
        frame.stop()
    return answer


def several(
    label: str,
    key: str,
    names: Names,
    default: Sequence[str],
    most: int,
    placeholder: str = _PROMPT,
) -> list[str]:
    """The ids of the names that were found."""
    found = dict(list(names.resolved(_typed(key, names, default)[: 2 * most]).items())[:most])
    bound = address.control(key, list(found), names.spelt, usual=None if default else [])
    with st.container(horizontal=True, wrap=False, vertical_alignment="bottom", gap="xxsmall"):
        st.multiselect(
            label,
            found,
            list(found),
            max_selections=most,
            accept_new_options=True,
            select_all=False,
            wrap=True,
            placeholder=placeholder,
            **bound,
        )
        if names.examples:
            _browse(key, names, lambda name: [*dict.fromkeys([*found, name])][-most:])
    for text, answer in found.items():
        if isinstance(answer, UnknownNameError):
            controls.suggest(key, answer, partial(_replacing, list(found), text), text)
    return [answer for answer in found.values() if isinstance(answer, str)]


def _replacing(names: list[str], typed: str, meant: str) -> list[str]:
    return list(dict.fromkeys(meant if name == typed else name for name in names))
