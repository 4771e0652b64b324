"""`line-up`: whether each member of a squad starts, comes on or does not play, and for how long."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import xarray as xr

from soccer_model.data.schema import ELEVEN, GOALKEEPER, Tables
from soccer_model.distributions.arrays import Array, Arrays
from soccer_model.distributions.chance import expit, filling
from soccer_model.distributions.outcomes import Outcomes
from soccer_model.models.base import Effort, Model, Runs, StanInput, UnsuitedError, joined
from soccer_model.models.fit import Fit, Spec
from soccer_model.models.player import line_up_design as design
from soccer_model.models.player import standings
from soccer_model.models.player.line_up_design import Step
from soccer_model.models.player.logistic_summary import Rows
from soccer_model.models.priors import Constants, Prior, Shape
from soccer_model.statistics import Kind, Measure, Subject
from soccer_model.tables import Group

FEWEST_SIDES = 20
EXACT_ROWS = 600
_EVERY_DRAW = slice(None)
_LEAST_GIVE = 0.15
_HALF_LIFE = 365  # days
_RECENT = pd.Timedelta(days=365)


@dataclass(frozen=True, eq=False)
class LineUpTables(Group):
    typical: pd.DataFrame  # each covariate's effect, from which the fitted one departs
    habits: pd.DataFrame  # the substitutes that a side uses, and whether minutes are known


class LineUps:
    """The chances for whole squads. A row's `news` is 1 or 0 where its start is already known."""

    def __init__(self, fit: Fit, cases: pd.DataFrame) -> None:
        self._fit, self._cases = fit, cases
        self._covariates = design.covariates(cases)[fit.labels("covariate")]
        self._sides = cases.groupby(["team", "date"]).ngroup().to_numpy()
        # A shortage of players does little to bring back those who are hurt.
        x = self._covariates
        self._give = np.maximum(1 - x.out - x.doubt - x.recovering / 2, _LEAST_GIVE).to_numpy() ** 2

    def _logits(self, step: Step, effects: Array, of_teams: Array) -> Array:
        """Rows by draws. A team that was not fitted is an average one."""
        fit, x = self._fit, self._covariates
        typical = fit.tables[LineUpTables].typical[[str(step)]].to_numpy()
        team = fit.labels("team").get_indexer(self._cases.team)
        own = np.vstack([of_teams, np.zeros(of_teams.shape[1])])[team]
        return x.to_numpy() @ (effects + typical) + own * design.lever(x, step)[:, None]

    def _draws(self, step: Step) -> list[Array]:
        return [self._fit.draws(name, step=str(step)) for name in ("effect", "team_effect")]

    def _logit(self, step: Step, draws: slice = _EVERY_DRAW) -> Array:
        means = (values[:, draws].mean(1, keepdims=True) for values in self._draws(step))
        return self._logits(step, *means)[:, 0]

    def _ahead(self, steps: list[Step], draws: slice = _EVERY_DRAW) -> Array:
        ahead = np.log(np.asarray(self._cases.get("ahead", 1), float))
        shares = (np.interp(ahead, np.log(design.AHEAD), own) for own in np.eye(len(steps)))
        return np.sum(
            [s * self._logit(x, draws) for s, x in zip(shares, steps, strict=True) if s.any()], 0
        )

    @cached_property
    def start(self) -> Array:
        """These add up to eleven for each side, one of them in goal."""
        return self._start(_EVERY_DRAW)

    def start_by_draw(self, count: int) -> Array:
        """The same under each of some draws, as rows by draws."""
        total = self._fit.draws("team_sd", step=str(design.STARTS[0])).size
        chosen = range(0, total, max(1, total // count))
        return np.column_stack([self._start(slice(draw, draw + 1)) for draw in chosen])

    def unshifted_by_draw(self) -> Array:
        """The regression's own chances of starting, before a side's are made to add up."""
        step = design.STARTS[0]
        return expit(self._logits(step, *self._draws(step)))

    def _start(self, draws: slice) -> Array:
        news = np.asarray(self._cases.get("news_of_start", np.nan), float)
        logits = np.select(
            [news == 1, news == 0], [np.inf, -np.inf], self._ahead(design.STARTS, draws)
        )
        keeper = (self._cases.position == GOALKEEPER).to_numpy()
        has_keeper = np.bincount(self._sides, keeper) > 0
        places = np.column_stack([ELEVEN - has_keeper, has_keeper]).ravel()
        return filling(logits, 2 * self._sides + keeper, places, self._give)

    @cached_property
    def come_on(self) -> Array:
        """These add up to the substitutes that a side usually brings on."""
        usual = self._fit.tables[LineUpTables].habits.substitutes.iloc[0]
        on_the_bench = (1 - self.start) * ~np.asarray(self._cases.get("ruled_out", False))
        places = np.full(self._sides.max() + 1, usual)
        return filling(self._ahead(design.COMES_ON), self._sides, places, self._give, on_the_bench)

    @cached_property
    def if_starts(self) -> Array:
        """For each row, the chance of each of `BANDS`."""
        whole, hour = (expit(self._logit(step)) for step in (design.FINISHES, design.LASTS))
        return np.column_stack(
            [whole, (1 - whole) * hour, (1 - whole) * (1 - hour), 0 * hour, 0 * hour]
        )

    @cached_property
    def if_comes_on(self) -> Array:
        long = expit(self._logit(design.STAYS))
        return np.column_stack([np.zeros((len(long), design.STARTING)), long, 1 - long])

    @cached_property
    def bands(self) -> Array:
        """The same, allowing for selection. What is left over is the chance of not playing."""
        return self.start[:, None] * self.if_starts + self.come_on[:, None] * self.if_comes_on

    @cached_property
    def if_plays(self) -> Array:
        bands = np.where(self.bands.any(1, keepdims=True), self.bands, self.if_starts)
        return bands / bands.sum(1, keepdims=True)


class LineUp(Model):
    name = "line-up"
    subject = Subject.PLAYER
    measure = Measure.PLACE
    unit = "player_id"
    program = "line_up.stan"
    tuned_on = ("2024-08", "2025-11")
    priors = (
        Prior("effect", "Normal", (0, "effect_sd")),
        Prior("team_sd", "Gamma", ("team_shape", "team_rate")),
    )
    default_priors = {"effect_sd": 2, "team_shape": 3, "team_rate": 15}
    variables = {"effect": ("covariate",), "team_sd": (), "team_effect": ("team",)}
    effort = Effort(warmup=150, draws=500, thin=2, adapt_delta=0.85, tuned_depth=3, cost=2)

    def rows(self, spec: Spec, tables: Tables) -> pd.DataFrame:
        whole = standings.whole_sides(tables[Kind.APPEARANCES])
        rows = standings.past(tables) if len(whole) else whole
        if (sides := rows.groupby(["team", "date"]).ngroups) < FEWEST_SIDES:
            raise UnsuitedError(
                f"It needs the whole starting eleven of {FEWEST_SIDES} sides after their first "
                f"match, and {sides} have that."
            )
        return rows.assign(observed=rows.started.astype(int))

    def left_out(self, spec: Spec, tables: Tables, rows: pd.DataFrame) -> dict[str, int]:
        every = tables[Kind.APPEARANCES]
        return {"for sides without a known eleven": len(every) - len(standings.whole_sides(every))}

    def stan_inputs(self, spec: Spec, rows: pd.DataFrame) -> list[StanInput]:
        return [run for ahead in design.AHEAD for run in _inputs(spec, rows, design.STEPS, ahead)]

    def inputs_to_forecast(
        self, spec: Spec, rows: pd.DataFrame, upcoming: pd.DataFrame
    ) -> list[StanInput]:
        return _inputs(spec, rows, design.STARTS, ahead=1)

    def combine(self, rows: pd.DataFrame, runs: Runs) -> tuple[xr.Dataset, list[Group]]:
        typical = pd.DataFrame({run.labels["step"]: run.context["typical"] for run, _ in runs})
        recent = rows[rows.date > rows.date.max() - _RECENT]
        habits = {
            "substitutes": (recent.played - recent.started)
            .groupby([recent.team, recent.date])
            .sum()
            .mean(),
            "has_minutes": (rows.minutes > 0).any(),
        }
        return joined(runs), [LineUpTables(typical, pd.DataFrame([habits]))]

    def predict(self, fit: Fit, cases: Arrays) -> LineUps:
        """Cases are `standings` of whole squads, each with the `date` of a match."""
        return LineUps(fit, pd.DataFrame(cases))

    def fitted(self, fit: Fit, rows: pd.DataFrame, runs: Runs) -> Array:
        return self.predict(fit, rows).start

    def from_earlier_rows(self, fit: Fit, rows: pd.DataFrame, runs: Runs) -> Array:
        """All that it knows of a player is their standing, which comes from earlier days."""
        start = self.fitted(fit, rows, runs)
        return np.column_stack([1 - start, start])

    def by_draw(self, fit: Fit, rows: pd.DataFrame) -> Outcomes:
        return Outcomes(self.predict(fit, rows).unshifted_by_draw(), None)

    def prior_counts(self, constants: Constants, rng: np.random.Generator, shape: Shape) -> Array:
        drawn, regular = self.prior_draws(constants, rng, shape[0], 2), rng.integers(2, size=shape)
        level, slope = np.hsplit(drawn["effect"], 2)
        logits = level + regular * rng.normal(slope, drawn["team_sd"][:, :1], shape)
        return rng.binomial(1, expit(logits)).astype(float)


def _inputs(spec: Spec, rows: pd.DataFrame, steps: list[Step], ahead: int) -> list[StanInput]:
    teams = pd.Index(rows.team.unique()).sort_values()
    rows = design.looking_ahead(rows, ahead).reset_index(drop=True)
    covariates = design.covariates(rows)
    return [
        stan_input(step, rows, covariates, teams, spec.priors["effect_sd"])
        for step in steps
        if step.ahead == ahead
    ]


def stan_input(
    step: Step, rows: pd.DataFrame, covariates: pd.DataFrame, teams: pd.Index, prior_sd: float
) -> StanInput:
    among = rows.eval(step.among).to_numpy(bool)
    rows, x = rows[among], covariates[among]
    typical = pd.Series(step.typical, x.columns, float).fillna(0)
    weight = 0.5 ** ((rows.date.max() - rows.date).dt.days.to_numpy() / _HALF_LIFE)
    weight[-EXACT_ROWS:] = 1
    every = Rows(
        x.to_numpy(),
        x.to_numpy() @ typical.to_numpy(),
        teams.get_indexer(rows.team),
        design.lever(x, step),
        rows.eval(step.yes).to_numpy(int),
        weight,
    )
    peak, latest = every.peak(prior_sd), every[-EXACT_ROWS:]
    older = every[:-EXACT_ROWS].quadratic(peak, len(teams))
    both = {k: older[k] + v for k, v in latest.quadratic(peak, len(teams)).items()}
    covariance = np.linalg.inv(both["curvature"] + np.eye(len(peak)) / prior_sd**2)
    data = older | {
        "N": len(latest.yes),
        "C": len(peak),
        "T": len(teams),
        "covariates": latest.covariates,
        "typical": latest.offset,
        "lever": latest.lever,
        "team": latest.team + 1,
        "yes": latest.yes,
        "peak": peak,
        "root": np.linalg.cholesky(covariance),
        "follow": covariance @ both["cross_curvature"],
    }
    coords = {"covariate": list(x), "team": list(teams)}
    return StanInput(data, coords, {"step": str(step)}, {"typical": typical})
