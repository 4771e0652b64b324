"""The name that people use for a player, from their full name and a fantasy game's short one."""

import re
from functools import lru_cache

from soccer_model.data.names import fold

_PARTICLES = {"van", "der", "den"}


@lru_cache(maxsize=5000)
def known_as(first: str, second: str, short: str) -> str:
    """Bruno, Borges Fernandes and B.Fernandes give Bruno Fernandes. Beto stays Beto."""
    if not (first and second and short):
        return short
    if quoted := re.search(r"'(\w+)'", first):
        return quoted[1]
    given, family = first.split(), second.split()
    if ending := re.fullmatch(r"(.{3,}?)[ .](\w)\.?", short):
        surname = next((word for word in family if word.startswith(ending[2])), "")
        return f"{ending[1]} {surname}" if surname else short
    plain = re.sub(r"^(\w{1,2}\. ?)+|[ .]Jr\.?$", "", short)
    words = fold(plain).split()
    if words[:1] == fold(given[0]).split()[:1]:
        one_surname = len([word for word in family if word.lower() not in _PARTICLES]) == 1
        return f"{plain} {second}" if one_surname and not words[1:] else plain
    if set(words) <= set(fold(second).split()):
        spelt = second if fold(second) == fold(plain) else plain
        return f"{given[0]} {spelt}"
    return first if fold(first).split()[1:] == words and len(plain) < 7 else plain
