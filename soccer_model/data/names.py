"""One name for each club, and finding what a user typed. Near matches are only ever suggested."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from itertools import filterfalse

import pandas as pd

from soccer_model.data import aliases, limits
from soccer_model.data.schema import LEAGUES, OTHER_LEAGUE_NAMES
from soccer_model.errors import SoccerModelError

_LETTERS = str.maketrans({"ø": "o", "đ": "d", "ł": "l", "ı": "i", "æ": "ae", "ð": "d"})
_WORD = re.compile(r"\w+")
# Short names that, among clubs we do not know, belong to some other club than the famous one.
_SHARED = ("inter", "athletic club", "milan", "santander", "spurs", "verona")
_SEASON = re.compile(r"(?<=\S)[ _]\(?(\d\d|\d{4})[-/–](\d\d|\d{4})\)?$")
_CUP = re.compile(
    r"\b(cup|copa|coupe|coppa|pokal|beker|taca|trophy|shield|friendl\w*|play ?offs?|u?[ce]l|uefa"
    r"|champions (league|lg)|europa|conference league|libertadores|sudamericana|super\w*[cp]o\w+)\b"
)
_KINDS_OF_SIDE = {
    "women": re.compile(r"\b(wom[ae]n\w*|ladies|n?wsl|uwcl|fem+[ei]n\w*|frauen\w*|liga f)\b"),
    "youth": re.compile(r"\b(u ?(1[5-9]|2[0-3])s?|youth|academy|reserves?|primavera)\b"),
}


def _squeezed(league: str) -> str:
    return re.sub(r"[\s_-]", "", league.casefold())


_LEAGUE_CODES = {
    _squeezed(name): code
    for code, title in LEAGUES.items()
    for name in (code, title, *OTHER_LEAGUE_NAMES.get(code, ()))
}


class UnknownNameError(SoccerModelError):
    """A name that fits nobody, or more than one. `suggestions` holds what it might mean."""

    def __init__(self, problem: str, suggestions: list[str]) -> None:
        hint = f" Did you mean: {'; '.join(suggestions)}?" if suggestions else ""
        super().__init__(problem + hint)
        self.problem = problem
        self.suggestions = suggestions


class AmbiguousNameError(UnknownNameError):
    """A name that fits every one of its `suggestions`."""


def unaccented(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold().translate(_LETTERS))
    return "".join(filterfalse(unicodedata.combining, letters))


@lru_cache(maxsize=50_000)
def fold(name: str) -> str:
    """A name without case, accents or punctuation, for searching."""
    return " ".join(_WORD.findall(unaccented(name))) or name


def league_code(league: str) -> str:
    """The code of a league that has one, by name or by code, and never with a season."""
    league = _SEASON.sub("", league)
    return _LEAGUE_CODES.get(_squeezed(league), league)


def is_cup(league: str) -> bool:
    return bool(_CUP.search(fold(league.replace("_", " "))))


def kind_of_side(league: str) -> str:
    """Women, youth or, where a competition's name says neither, nothing."""
    words = fold(re.sub(r"_|(?<=[^\W\d]{2})(?=\d)", " ", league))
    return next((kind for kind, pattern in _KINDS_OF_SIDE.items() if pattern.search(words)), "")


def without_league(team: str) -> str:
    """A club's name without the league that tells it from its namesake."""
    return re.sub(r" \(.*\)$", "", team)


def one_spelling(names: pd.Series, key: Callable[[str], str] = str.casefold) -> pd.Series:
    """Names that differ only in case, or have the same `key`, all take the commonest spelling."""
    commonest: dict[str, str] = {}
    spellings = names.value_counts().sort_index().sort_values(ascending=False, kind="stable").index
    usual = {name: commonest.setdefault(key(name), name) for name in spellings}
    return names.map(usual).astype("str")


def with_usual_teams(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    typed = pd.concat([table[column] for column in columns], ignore_index=True)
    limits.enforce(typed.nunique(), limits.TEAMS, "teams")
    leagues = table.league.fillna("") if "league" in table else pd.Series("", table.index)
    pairs = pd.MultiIndex.from_arrays([[*leagues] * len(columns), one_spelling(typed).fillna("")])
    codes, distinct = pairs.factorize()
    known, own = aliases.known(), aliases.known(with_shipped=False)
    familiar = Counter(league for league, team in distinct if team.casefold() in aliases.shipped())

    def usual(league: str, team: str) -> str | None:
        abroad = league and league not in LEAGUES and not is_cup(league) and familiar[league] < 2
        return (own if abroad and team.casefold() in _SHARED else known).get(
            team.casefold(), team
        ) or None

    teams = pd.array([usual(*pair) for pair in distinct], "str")[codes]
    size = len(table)
    return table.assign(**{c: teams[i * size : (i + 1) * size] for i, c in enumerate(columns)})


def similar(typed: str, choices: Iterable[str], most: int = 5) -> list[str]:
    from rapidfuzz import process

    found = process.extract(typed[:200], list(choices), processor=fold, limit=most, score_cutoff=65)
    return [name for name, score, _ in found if score >= found[0][1] - 10]


def find_team(typed: str, teams: Collection[str]) -> str:
    """The team that `typed` names, by its own name or an alias, whatever the case and accents."""
    if typed in teams:
        return typed
    known, wanted = aliases.known(), fold(typed)
    meant = {wanted} | {fold(team) for alias, team in known.items() if fold(alias) == wanted}

    def fits(team: str) -> bool:
        return bool(meant & {fold(team), fold(known.get(team.casefold(), team))})

    found = list(filter(fits, teams))
    if len(found) == 1:
        return found[0]
    found = found or [team for team in teams if fits(without_league(team))]
    if found[1:]:
        raise AmbiguousNameError(f"'{typed}' fits several teams.", found)
    raise UnknownNameError(f"There is no team '{typed}' here.", found or similar(typed, teams))
