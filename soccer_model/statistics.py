"""What can be counted: one entry each. Everything else asks an entry, and never its name."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum

from soccer_model.errors import SoccerModelError


class Kind(StrEnum):
    """A kind of checked table."""

    MATCHES = "matches"
    APPEARANCES = "appearances"
    FIXTURES = "fixtures"
    SQUADS = "squads"
    ATTEMPTS = "attempts"  # single shots, with their places on the pitch

    @property
    def holds_results(self) -> bool:
        return self in (Kind.MATCHES, Kind.APPEARANCES)


class Subject(Enum):
    TEAM = "team"
    PLAYER = "player"

    @property
    def kind(self) -> Kind:
        """The table that records its statistics."""
        return Kind.MATCHES if self is Subject.TEAM else Kind.APPEARANCES


class Measure(Enum):
    """What is forecast of a statistic."""

    COUNT = "count"
    ANY = "any"  # whether it is above 0
    PLACE = "place"  # whether a member of the squad is picked


@dataclass(frozen=True)
class Guide:
    """A steadier column, with its `share` of the evidence and what one of it is usually `worth`."""

    column: str
    share: float
    worth: float


@dataclass(frozen=True)
class Learning:
    """How a player's rate is learnt. The values were chosen on the Premier League of 2024/25."""

    half_life: float = 800  # days
    guides: tuple[Guide, ...] = ()
    fallback: Guide | None = None  # replaces the count as evidence in rows that lack the count


@dataclass(frozen=True)
class Tracking:
    """How teams' small counts are followed. Sds are on the log scale, and time is in years."""

    noise: float  # the variance of one count, over its mean
    spread: float  # between a league's teams
    newcomer: float  # between those who join it
    drift: float
    summer: float  # what a long break adds
    fading: float  # towards the league's average
    together: float  # how closely a higher attack goes with a lower defence
    level_drift: float
    trust: tuple[float, float, float] = (1, 1, 1)  # in the league's, and the teams' pace and edge
    market: tuple[float, float, float] = (0, 0, 0)  # the slopes of the odds' pace, edge and edge²
    leeway: float = 1  # how far a league may depart from those, as a multiple of the priors
    market_sd: float | None = None  # about the ratings, if earlier odds imply this very count


@dataclass(frozen=True)
class Tracked:
    """A team's count that is too small, or too steady, for a normal approximation."""

    typical: float
    guides: tuple[Guide, ...]
    without_odds: Tracking
    with_odds: Tracking
    is_score: bool = False
    refereed: bool = False


# By whether `match` has odds, and by aspect: the usual slopes of its covariates.
Slopes = Mapping[tuple[bool, str], tuple[float, ...]]


@dataclass(frozen=True, eq=False, repr=False)
class Statistic:
    key: str
    words: str
    subject: Subject
    column: str  # a team's stands twice in a match, after home_ and away_
    most: int  # in one match; more is a mistake
    lines: tuple[float, ...] = ()  # the usual ones to bet over or under
    measure: Measure = Measure.COUNT
    part_of: Statistic | None = None  # which it can never exceed
    team_total: Statistic | None = None  # of which a side's players have a steady share
    slopes: Slopes = field(default_factory=dict)
    tracked: Tracked | None = None
    learning: Learning = Learning()
    total_lines: tuple[float, ...] = ()  # on both sides together

    def __str__(self) -> str:
        return self.key

    def __repr__(self) -> str:
        return f"Statistic({self.key!r})"

    @property
    def yes_or_no(self) -> bool:
        return self.measure is not Measure.COUNT

    @property
    def is_score(self) -> bool:
        return bool(self.tracked and self.tracked.is_score)

    @property
    def unit(self) -> str:
        return "starts" if self.measure is Measure.PLACE else self.column.replace("_", " ")

    @property
    def one(self) -> str:
        """Such as "a shot on target"."""
        first, *rest = self.unit.split()
        return " ".join(["an" if first[0] in "aeiou" else "a", first.removesuffix("s"), *rest])

    @property
    def sides(self) -> tuple[str, str]:
        return f"home_{self.column}", f"away_{self.column}"


def _half_lines(first: float, last: float) -> tuple[float, ...]:
    return tuple(first + step for step in range(int(last - first) + 1))


# The means over five leagues in 2018-2024, for shots and shots on target together.
_SHOT_SLOPES: Slopes = {
    (True, "pace"): (1.05, 0, -1, -1.35, 0),
    (True, "edge"): (1.4, -0.15, -1, 0.6, 0),
    (False, "pace"): (0, 0, -0.1, -0.8, 0),
    (False, "edge"): (0, 0, 0.8, -0.7, -1.9),
}

SHOTS = Statistic(
    "shots",
    "shots",
    Subject.TEAM,
    "shots",
    150,
    _half_lines(5.5, 22.5),
    slopes=_SHOT_SLOPES,
    total_lines=_half_lines(18.5, 32.5),
)
ON_TARGET = Statistic(
    "shots_on_target",
    "shots on target",
    Subject.TEAM,
    "shots_on_target",
    150,
    _half_lines(0.5, 9.5),
    part_of=SHOTS,
    total_lines=_half_lines(4.5, 12.5),
    slopes=_SHOT_SLOPES,
)
# The constants of these three were chosen on five leagues in 2016-2024, without the empty grounds.
_STRENGTH = Tracking(1.5, 0.25, 0.21, 0.115, 0.125, 0.02, 0.55, 0.075)
GOALS = Statistic(
    "goals",
    "goals",
    Subject.TEAM,
    "goals",
    40,
    _half_lines(0.5, 4.5),
    total_lines=_half_lines(0.5, 4.5),
    tracked=Tracked(
        1.35,
        (Guide("shots", 0.33, 0.11), Guide("shots_on_target", 0.25, 0.31), Guide("xg", 0.25, 1)),
        replace(_STRENGTH, market_sd=0.06),
        replace(_STRENGTH, trust=(0, 0, 0), market=(1, 0.94, 0), leeway=0.3),
        is_score=True,
    ),
)
CORNERS = Statistic(
    "corners",
    "corners",
    Subject.TEAM,
    "corners",
    50,
    _half_lines(1.5, 10.5),
    total_lines=_half_lines(5.5, 13.5),
    tracked=Tracked(
        5,
        (Guide("shots", 0.2, 0.4),),
        Tracking(1.2, 0.12, 0.1, 0.1, 0.03, 0.15, 0.6, 0.03, (1, 0.8, 0.95)),
        Tracking(
            0.9, 0.09, 0.06, 0.06, 0.015, 0.05, 0.1, 0.03, (1, 0.7, 0.75), (0.2, 0.53, 0), 0.2
        ),
    ),
)
_DISCIPLINE = Tracking(0.6, 0.07, 0.08, 0.09, 0.05, 0.3, 0.2, 0.14)
YELLOW_CARDS = Statistic(
    "yellow_cards",
    "yellow cards",
    Subject.TEAM,
    "yellow_cards",
    20,
    _half_lines(0.5, 4.5),
    total_lines=_half_lines(0.5, 6.5),
    tracked=Tracked(
        2,
        (Guide("fouls", 0.4, 0.17),),
        _DISCIPLINE,
        replace(_DISCIPLINE, trust=(1, 0.9, 0.85), market=(-0.05, -0.24, -0.55)),
        refereed=True,
    ),
)
PLAYER_SHOTS = Statistic(
    "player_shots",
    "shots",
    Subject.PLAYER,
    "shots",
    50,
    _half_lines(0.5, 3.5),
    team_total=SHOTS,
    learning=Learning(250),
)
PLAYER_ON_TARGET = Statistic(
    "player_shots_on_target",
    "shots on target",
    Subject.PLAYER,
    "shots_on_target",
    50,
    _half_lines(0.5, 1.5),
    part_of=PLAYER_SHOTS,
    team_total=ON_TARGET,
    learning=Learning(400, (Guide("shots", 0.5, 0.34), Guide("xg", 0.25, 3))),
)
SCORED = Statistic(
    "scored",
    "scoring",
    Subject.PLAYER,
    "goals",
    40,
    _half_lines(0.5, 1.5),
    Measure.ANY,
    part_of=PLAYER_ON_TARGET,
    team_total=GOALS,
    learning=Learning(800, (Guide("xg", 0.8, 1),)),
)
ASSISTS = Statistic(
    "assists",
    "assists",
    Subject.PLAYER,
    "assists",
    40,
    (0.5,),
    team_total=GOALS,
    learning=Learning(
        600, (Guide("xa", 0.65, 1.4), Guide("xg", 0.1, 0.9)), Guide("fantasy_assists", 1, 0.8)
    ),
)
STARTED = Statistic("started", "starting", Subject.PLAYER, "started", 1, measure=Measure.PLACE)

# The first of each subject is its default.
ALL = (
    SHOTS,
    ON_TARGET,
    GOALS,
    CORNERS,
    YELLOW_CARDS,
    SCORED,
    PLAYER_SHOTS,
    PLAYER_ON_TARGET,
    ASSISTS,
    STARTED,
)
_BY_KEY = {stat.key: stat for stat in ALL}

# What a player can do once on the pitch.
OF_APPEARANCES = tuple(
    stat for stat in ALL if stat.subject is Subject.PLAYER and stat.measure is not Measure.PLACE
)


def of(subject: Subject | None) -> list[Statistic]:
    return [stat for stat in ALL if subject in (None, stat.subject)]


def listed(subject: Subject | None = None) -> str:
    *first, last = map(str, of(subject))
    return f"{', '.join(first)} or {last}" if first else last


def get(stat: str | Statistic, subject: Subject | None = None) -> Statistic:
    found = _BY_KEY.get(str(stat))
    if found is None or found not in of(subject):
        whose = f"A {subject.value}'s" if subject else "The"
        raise SoccerModelError(f"{whose} statistic is {listed(subject)}, not '{stat}'.")
    return found
