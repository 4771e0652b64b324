"""The registry. A new model is a Stan program, a module, and an entry here."""

from soccer_model.errors import SoccerModelError
from soccer_model.models.base import Model
from soccer_model.models.player.line_up import LineUp
from soccer_model.models.player.logistic import Logistic
from soccer_model.models.player.scorer import Scorer
from soccer_model.models.player.scorer_match import PlayerMatch, ScorerMatch
from soccer_model.models.team.match import MatchModel
from soccer_model.models.team.negative_binomial import NegativeBinomial
from soccer_model.models.team.poisson import Poisson
from soccer_model.models.team.poisson_regression import PoissonRegression
from soccer_model.models.team.tracked import MatchCounts, MatchGoals

POISSON = Poisson()
POISSON_REGRESSION = PoissonRegression()
NEGATIVE_BINOMIAL = NegativeBinomial()
MATCH = MatchModel()
MATCH_GOALS = MatchGoals()
MATCH_COUNTS = MatchCounts()
SCORER = Scorer()
SCORER_MATCH = ScorerMatch()
LOGISTIC = Logistic()
PLAYER_MATCH = PlayerMatch()
LINE_UP = LineUp()

ALL: tuple[Model, ...] = (
    POISSON,
    POISSON_REGRESSION,
    NEGATIVE_BINOMIAL,
    MATCH,
    MATCH_GOALS,
    MATCH_COUNTS,
    SCORER,
    SCORER_MATCH,
    LOGISTIC,
    PLAYER_MATCH,
    LINE_UP,
)
# The first of these that a dataset holds for a statistic is its default.
PREFERRED = (MATCH_GOALS, MATCH_COUNTS, NEGATIVE_BINOMIAL, SCORER, POISSON_REGRESSION, *ALL)
_BY_NAME = {model.name: model for model in reversed(ALL)}


def get(model: str | Model) -> Model:
    """The first model of this name. `match` has a form for each kind of count."""
    if str(model) not in _BY_NAME:
        raise SoccerModelError(
            f"There is no model '{model}'. Choose from {', '.join(reversed(_BY_NAME))}."
        )
    return _BY_NAME[str(model)]
