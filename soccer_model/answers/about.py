"""Each model in words and equations."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from soccer_model import models
from soccer_model.models.base import Model
from soccer_model.models.fit import Fit
from soccer_model.models.priors import Constants, Prior
from soccer_model.models.team.match_design import FORM_DAYS
from soccer_model.models.team.negative_binomial import NegativeBinomial


@dataclass(frozen=True)
class About:
    summary: str
    hierarchy: str
    equations: tuple[str, ...]  # LaTeX
    meanings: Mapping[str, str] = field(default_factory=dict)  # of the parameters with priors
    unranked: str = ""  # why it has no DIC or LOO
    scope: str = ""  # which matches a team's model uses, or what a player's chance allows for


_ONE_SIDE = "it takes one side of each match, picked at random"
_AS_PLAYED = (
    "Each includes the team-mates and opponents that the player has had; the "
    f"{models.SCORER_MATCH} model allows for them."
)
_INTERCEPTS = "Teams' intercepts come from one normal distribution. All share the slope b."
_INTERCEPT = r"a_\text{team} \sim \operatorname{N}(\mu, \tau)"
_OF_REGRESSIONS = {
    "mu": "the average team's log rate at 0%",
    "tau": "how much teams differ",
    "b": "the effect of win probability",
}
_OTHER_ROWS = "It is fitted to other rows: both sides of recent matches. See the track record."
_THREE_YEARS = "it takes only the last three years"
_RATED = (
    "A Kalman filter follows each team's attack and defence from day to day. Every match is given "
    "the ratings of its eve, and each team has a lasting departure from them, pooled in its league."
)
_LOG_MEAN = (
    r"\log m = \text{typical} + x \cdot \text{effect} + \text{attack}_\text{team}"
    r" + \text{defence}_\text{opponent}"
)
_VARIANCE = r"\operatorname{Var}(y) = m + \text{dispersion} \cdot m^2"
_OF_TRACKED = {
    "dispersion": "variation beyond a Poisson's",
    "effect": "how a league departs from the usual weights of the ratings and the odds",
    "spread": "lasting differences that the ratings miss",
}
_OF_RATES = About(
    "Goals in one match, from time on the pitch, team, opponent, venue and the odds.",
    "Players' rates come from a gamma distribution for their position, whose mean allows for their "
    "first price and for how little they have played. Teams' attack and defence come from normal "
    "ones. Older appearances count for less. Steadier guides, such as expected goals, are blended "
    "with the count. A rate is relative to the team, so it moves with a transfer.",
    (
        r"\text{count} \sim \operatorname{Poisson}(\text{rate}_\text{player} \cdot \text{time}"
        r" \cdot e^\eta)",
        r"\eta = \text{attack}_\text{team} + \text{defence}_\text{opponent}"
        r" + x \cdot \text{effect}",
        r"\text{rate}_\text{player} \sim \operatorname{Gamma}(\text{shape},\ "
        r"\text{mean base} \cdot e^{z \cdot \text{trait}})",
    ),
    {
        "base": "a position's rate",
        "shape": "how alike its players are",
        "effect": "venue, coming on as a substitute, and the odds",
        "trait": "price, and having hardly played",
        "attack_sd": "how much attacks differ",
        "defence_sd": "how much defences differ",
    },
    "It models goals, not whether a player scored. See the track record.",
    "Each is for the player's latest team, and their usual time on the pitch.",
)

ABOUT: dict[Model, About] = {
    models.POISSON: About(
        "Each team has one rate, whoever it plays.",
        "Teams' rates come from one gamma distribution, whose shape and rate are learnt.",
        (
            r"y \sim \operatorname{Poisson}(\lambda_\text{team})",
            r"\lambda_\text{team} \sim \operatorname{Gamma}(\alpha, \beta)",
        ),
        {"alpha": "how alike teams are", "beta": "alpha over the overall mean"},
        scope=_ONE_SIDE,
    ),
    models.POISSON_REGRESSION: About(
        "A team's rate grows with its win probability.",
        _INTERCEPTS,
        (r"y \sim \operatorname{Poisson}(e^{a_\text{team} + b\,p})", _INTERCEPT),
        _OF_REGRESSIONS,
        scope=_ONE_SIDE,
    ),
    models.NEGATIVE_BINOMIAL: About(
        "Uses win probability, and lets matches vary more than a Poisson would.",
        f"{_INTERCEPTS} The smaller r is, the more matches vary.",
        (
            r"y \sim \operatorname{NegBin}(\text{mean } m,\ \text{variance } m + m^2 / r)",
            r"m = e^{a_\text{team} + b\,p}",
            _INTERCEPT,
        ),
        _OF_REGRESSIONS | {"r": "how steady matches are"},
        scope=_ONE_SIDE,
    ),
    models.MATCH: About(
        "Both sides of a fixture, from attack, defence, venue, recent form and the odds.",
        "Each league is fitted on its last three years, once with the odds and once without. "
        "Pace lifts both sides and edge favours one; attack is their sum and defence their "
        "difference. A team has a lasting part of each, pooled within its league, and a form that "
        "fades. The league's level and home advantage follow random walks.",
        (
            r"y_\text{home} \sim \operatorname{Poisson}((\text{pace} + \text{edge})^2)",
            r"y_\text{away} \sim \operatorname{Poisson}((\text{pace} - \text{edge})^2)",
            r"\text{pace} \sim \operatorname{N}(L_t + u_{\text{home},t} + u_{\text{away},t}"
            r" + x \cdot \text{slope},\ \text{noise})",
            r"\text{edge} \sim \operatorname{N}(H_t + w_{\text{home},t} - w_{\text{away},t}"
            r" + x \cdot \text{slope},\ \text{noise})",
            r"\text{slope} = \text{typical} + \text{effect}",
            r"u_t, w_t = \text{lasting} + \text{form}_t,\quad"
            r" \text{lasting} \sim \operatorname{N}(0, \text{spread})",
            r"\operatorname{Cov}(\text{form}_s, \text{form}_t) = \text{form\_sd}^2\,"
            rf" e^{{-|s - t| / {FORM_DAYS}\text{{ days}}}}",
        ),
        {
            "base": "the league's level, or its home advantage",
            "effect": "how a league's slopes depart from typical",
            "spread": "lasting differences between teams",
            "form_sd": "how far form swings",
            "drift": "how far the league moves in a year",
            "noise": "variation between matches, beyond Poisson",
        },
        _OTHER_ROWS,
        _THREE_YEARS,
    ),
    models.MATCH_GOALS: About(
        "Both sides' goals, from ratings that follow results, shots, xG and earlier odds.",
        f"{_RATED} Stan weighs those ratings, or the fixture's own odds, against the goals, with "
        "an exact likelihood in which draws are likelier than independent counts would make them.",
        (
            _LOG_MEAN,
            _VARIANCE,
            r"P(x, y) = P(x) P(y)\,(1 + \text{tie} \cdot u_x u_y)",
            r"u_k = P(1) / P(\le 1) - k \text{ for } k \le 1, \text{ and } 0 \text{ above}",
        ),
        _OF_TRACKED | {"tie": "how much likelier 0-0 and 1-1 are"},
        _OTHER_ROWS,
        _THREE_YEARS,
    ),
    models.MATCH_COUNTS: About(
        "Both sides of a fixture, from ratings, the odds and, for cards, the referee.",
        f"{_RATED} Stan weighs those ratings and the odds against the counts, which may vary more "
        "than a Poisson, as corners do, or less, as cards do. Referees come from one normal "
        "distribution.",
        (
            _LOG_MEAN + r" + \text{strictness}_\text{referee}",
            _VARIANCE,
            r"P(x, y) = P(x) P(y)\,(1 + \text{tie} \cdot u_x u_y),\quad u_k = P(> k) - P(< k)",
        ),
        _OF_TRACKED
        | {
            "tie": "how the two sides' counts go together",
            "referee_sd": "how much referees differ",
        },
        _OTHER_ROWS,
        _THREE_YEARS,
    ),
    models.SCORER: About(
        "Each player has one chance of scoring, pulled towards that of their position.",
        "Players' chances come from a beta distribution for their position, with mean m and "
        "variance v. The prior is flat over every pair that a beta can have, up to a bound on v.",
        (
            r"\text{scored} \sim \operatorname{Bernoulli}(\theta_\text{player})",
            r"\theta_\text{player} \sim \operatorname{Beta}(m k,\ (1 - m) k)",
            r"k = m (1 - m) / v - 1",
            r"p(m, v) \propto 1,\quad 0 < v < \min(\text{bound},\ m (1 - m))",
        ),
        {"m": "a position's mean chance", "v": "how much its players differ"},
        scope=_AS_PLAYED,
    ),
    models.SCORER_MATCH: _OF_RATES,
    models.PLAYER_MATCH: replace(
        _OF_RATES,
        summary="A player's count in one match, from time on the pitch, team, opponent and odds.",
        unranked="No other model is fitted to its rows. See the track record.",
    ),
    models.LINE_UP: About(
        "Who starts, who comes on and for how long, from recent selection and availability.",
        "Each yes or no on the way from the squad to a number of minutes is a logistic regression. "
        "Teams differ, by amounts that come from one normal distribution, in how closely they keep "
        "to their regulars and how soon they make changes. Selection is fitted 1, 3 and 8 matches "
        "ahead. A side's chances are then shifted until ten start outfield and one in goal.",
        (
            r"\operatorname{logit} P(\text{yes}) = x \cdot (\text{typical} + \text{effect})"
            r" + z\, u_\text{team}",
            r"u_\text{team} \sim \operatorname{N}(0, \text{team\_sd})",
        ),
        {"effect": "selection, fitness, price and rivals", "team_sd": "how much teams differ"},
        "No other model is fitted to its rows. See the track record.",
    ),
    models.LOGISTIC: About(
        "A penalised logistic regression: one number for each player, with no uncertainty.",
        "None. A fixed L2 penalty (alpha = 1) pulls every effect towards zero.",
        (r"\operatorname{logit} P(\text{scored}) = c + u_\text{player} + w_\text{position}",),
        unranked="It is a point estimate, with no posterior.",
        scope=_AS_PLAYED,
    ),
}


def formula(prior: Prior, constants: Constants) -> str:
    arguments = ", ".join(f"{value:.4g}" for value in prior.values(constants))
    return f"{prior.parameter}{'²' if prior.power == 2 else ''} ~ {prior.family}({arguments})"


def remarks(fit: Fit) -> list[str]:
    """What a reader of this fit's answers should know."""
    if isinstance(fit.model, NegativeBinomial) and (bound := fit.model.binding_bound(fit)):
        return [
            f"These counts are close to Poisson: the data pushes r against its bound of {bound:g}, "
            "so this model's intervals may be slightly too wide."
        ]
    return []
