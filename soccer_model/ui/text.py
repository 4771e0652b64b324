"""Keeps users' text as text in Streamlit's Markdown."""

import re

_JOINER = "\u2060"


def plain(text: object) -> str:
    """Escapes all markup. Links, emoji and arrows are found after that, so a joiner breaks them."""
    broken = re.sub(
        r"(:(?=\S)|@|www(?=\.)|[<>~-](?=[-=>]))", rf"\1{_JOINER}", str(text), flags=re.IGNORECASE
    )
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", broken)


def plain_lines(text: object) -> str:
    return "  \n".join(map(plain, str(text).splitlines()))
