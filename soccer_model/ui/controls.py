"""Streamlit's widgets, each showing one choice in the address and returning it, typed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from soccer_model.data.names import UnknownNameError, similar
from soccer_model.ui import address, frame
from soccer_model.ui.address import Adjust
from soccer_model.ui.text import plain


def _spelt(value: object) -> list[str]:
    values = value if isinstance(value, list | tuple) else [] if value in (None, "") else [value]
    return [f"{each:g}" if isinstance(each, float) else str(each) for each in values]


def _bound(key: str, value: object, default: object, offers: object = None) -> dict[str, Any]:
    return address.control(key, value, _spelt, offers=offers, usual=_spelt(default))


def _within[N: (int, float)](low: N, high: N, text: str) -> N:
    if not low <= (value := float(text)) <= high:
        raise ValueError(text)
    return type(low)(value)


def suggest(key: str, error: UnknownNameError, value: Callable[[str], Any], typed: str) -> None:
    """Say what is wrong with a name, with a button for each thing that it may have meant."""
    st.warning(plain(error.problem) + (" Did you mean:" if error.suggestions else ""))
    with st.container(horizontal=True):
        for name in error.suggestions:
            accept = address.entering(key, partial(value, name))
            st.button(plain(name), f"suggestion:{key}:{typed}:{name}", on_click=accept)


def _unknown(key: str, typed: str, names: Iterable[str]) -> UnknownNameError:
    near = similar(typed, names := list(names)) or names[:5]
    return UnknownNameError(f"There is no {key} '{typed}' here.", near)


def select[T](
    label: str,
    key: str,
    options: Iterable[T],
    default: T,
    *,
    title: Callable[[T], str] = str,
    then: Adjust | None = None,
    **settings: Any,
) -> T:
    """One of the `options`, spelt as `str` spells it. The page ends at any other."""
    by_name = {str(option): option for option in options}
    name = address.chosen(key, str, str(default))
    known, titles = name in by_name, {each: title(option) for each, option in by_name.items()}
    st.selectbox(
        label,
        titles,
        list(titles).index(name) if known else None,
        lambda each: titles.get(each, each),
        **address.control(key, name if known else None, _spelt, offers=titles, then=then),
        **settings,
    )
    if not known:
        suggest(key, _unknown(key, name, by_name), str, name)
        frame.stop()
    return by_name[name]


def several[T](
    label: str,
    key: str,
    options: Iterable[T],
    default: Sequence[T] = (),
    *,
    title: Callable[[T], str] = str,
    then: Adjust | None = None,
    **settings: Any,
) -> list[T]:
    by_name, given = {str(option): option for option in options}, address.texts(key)
    names = list(dict.fromkeys(map(str, default) if given is None else given))
    known = [name for name in names if name in by_name]
    st.multiselect(
        label,
        by_name,
        known,
        format_func=lambda each: title(by_name[each]) if each in by_name else each,
        select_all=False,
        wrap=True,
        **address.control(
            key, known, _spelt, offers=list(by_name), usual=None if default else [], then=then
        ),
        **settings,
    )
    for name in (name for name in names if name not in by_name):
        suggest(key, _unknown(key, name, by_name), lambda meant: [*known, meant], name)
    return [by_name[name] for name in known]


def segments[T](
    label: str, key: str, options: Mapping[str, T], *, optional: bool = False, **settings: Any
) -> T | None:
    """One of a few labelled values in a row. The default is the first or, if `optional`, none."""
    default = None if optional else next(iter(options))
    name = address.chosen(key, lambda text: text if text in options else default, default)
    st.segmented_control(
        label,
        options,
        default=name,
        required=not optional,
        **_bound(key, name, default, list(options)),
        **settings,
    )
    return options[name] if name else None


def view(label: str, key: str, names: Sequence[str], **settings: Any) -> str:
    return segments(label, key, {name: name for name in names}, **settings) or names[0]


def tabs(*names: str) -> str:
    """The open tab. Only that one is drawn, under the row of tabs."""
    return view("View", "tab", names, wrap=True, label_visibility="collapsed")


def pills(label: str, key: str, options: Sequence[str], **settings: Any) -> list[str]:
    picked = [name for name in dict.fromkeys(address.texts(key) or ()) if name in options]
    st.pills(
        label,
        options,
        selection_mode="multi",
        default=picked,
        wrap=True,
        **_bound(key, picked, []),
        **settings,
    )
    return picked


def slider(label: str, key: str, low: int, high: int, default: int, **settings: Any) -> int:
    value = address.chosen(key, partial(_within, low, high), default)
    st.slider(label, low, high, value, **_bound(key, value, default), **settings)
    return value


def step(label: str, key: str, values: Sequence[float], default: float) -> float:
    """A slider over uneven values."""
    value = address.chosen(key, lambda text: values[values.index(float(text))], default)
    st.select_slider(label, values, value, format_func="{:g}".format, **_bound(key, value, default))
    return value


def span(
    label: str, key: str, values: Sequence[float], default: tuple[float, float]
) -> tuple[float, float]:
    """A range of `values`, which are one apart."""
    ends = [
        value for text in address.texts(key) or () for value in values if _spelt(value) == [text]
    ]
    value = (min(ends), max(ends)) if len(ends) == 2 else default
    st.slider(
        label, values[0], values[-1], value, step=1.0, format="%.1f", **_bound(key, value, default)
    )
    return value


def percent(label: str, key: str, **settings: Any) -> float | None:
    """A chance that may be left empty, typed and kept in the address as a percentage."""
    if typed := text(label, key, **settings):
        try:
            return _within(1.0, 99.0, typed.replace(",", ".").removesuffix("%")) / 100
        except ValueError:
            st.warning(plain(f"'{typed}' is not a percentage from 1 to 99, so it is not used."))
    return None


def line(
    usual: float, most: int, least: int = 0, step: float = 0.5, label: str = "Line", **settings: Any
) -> float:
    """A line to go over or under. Its default depends on the data, so a bet keeps its own."""
    value = address.chosen("line", partial(_within, float(least), float(most)), usual)
    bound = address.control("line", value, _spelt)
    st.number_input(
        label, float(least), float(most), value, step=step, format="%g", **bound, **settings
    )
    return value


def text(label: str, key: str, **settings: Any) -> str:
    value = address.chosen(key, str, "")
    st.text_input(label, value, autocomplete="off", **_bound(key, value, ""), **settings)
    return value
