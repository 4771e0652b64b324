"""`logistic`: the point-estimate baseline for scorers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray as xr

from soccer_model.data.schema import Tables
from soccer_model.distributions.arrays import Array, Arrays
from soccer_model.distributions.chance import Chance, expit
from soccer_model.distributions.outcomes import Outcomes
from soccer_model.models import earlier
from soccer_model.models.base import Runs, UnsuitedError
from soccer_model.models.fit import Fit, Spec
from soccer_model.models.player import roster
from soccer_model.models.player.base import PlayerModel, PlayerPrediction, Situation
from soccer_model.models.player.roster import Ranking, Roster
from soccer_model.statistics import Kind
from soccer_model.tables import Group

_EFFECTS = np.linspace(-2.5, 2.5, 101)


@dataclass(frozen=True, eq=False)
class LogisticTables(Group):
    positions: pd.DataFrame  # each one's effect, with the intercept
    played: pd.DataFrame  # whether each player has appeared in each


@dataclass(frozen=True, eq=False)
class Accuracy(Group):
    accuracy: pd.DataFrame  # the model's, and that of never predicting a goal


@dataclass(frozen=True, eq=False)
class _Points(PlayerPrediction):
    chances: Array

    def means(self) -> Array:
        return self.chances

    def chance(self, appearance: int) -> Chance:
        return Chance(float(self.chances[appearance]))


class Logistic(PlayerModel):
    name = "logistic"

    def rows(self, spec: Spec, tables: Tables) -> pd.DataFrame:
        rows = roster.with_usual_positions(tables[Kind.APPEARANCES])
        if (rows.goals > 0).nunique() < 2:
            raise UnsuitedError("It needs appearances both with and without a goal.")
        return rows.assign(observed=(rows.goals > 0).astype(int))

    def combine(self, rows: pd.DataFrame, runs: Runs) -> tuple[xr.Dataset, list[Group]]:
        from sklearn.linear_model import LogisticRegression
        from sklearn.preprocessing import OneHotEncoder

        encoder = OneHotEncoder()
        design = encoder.fit_transform(rows[["player_id", "position"]])
        solved = LogisticRegression(alpha=1, tol=1e-8, solver="newton-cg", max_iter=1000)
        solved.fit(design, rows.observed)
        players, positions = encoder.categories_
        of_players, of_positions = np.split(solved.coef_[0], [len(players)])
        played = rows.groupby(["player_id", "position"]).size().unstack(fill_value=0) > 0
        effects = pd.DataFrame({"effect": of_positions + solved.intercept_}, positions)
        return xr.Dataset(), [
            Roster(roster.records(rows).assign(effect=pd.Series(of_players, players))),
            LogisticTables(effects, played),
        ]

    def display_tables(self, fit: Fit, rows: pd.DataFrame, runs: Runs) -> list[Group]:
        players = fit.tables[Roster].players
        accuracy = {
            self.name: ((self.predict(fit, rows).means() > 0.5) == rows.observed).mean(),
            "never predicting a goal": (rows.observed == 0).mean(),
        }
        chances = self.predict(fit, players.reset_index()).means()
        ranking = pd.DataFrame({"mean": chances, "low": np.nan, "high": np.nan}, players.index)
        return [Ranking(ranking), Accuracy(pd.Series(accuracy).to_frame("accuracy"))]

    def from_earlier_rows(self, fit: Fit, rows: pd.DataFrame, runs: Runs) -> Array:
        """Each player's effect is the one of `_EFFECTS` that the penalised likelihood favours."""
        position = fit.tables[LogisticTables].positions.effect[rows.position].to_numpy()
        chances = expit(position[:, None] + _EFFECTS)
        terms = Outcomes(chances, None).log_likelihood(rows.observed.to_numpy())
        best = np.argmax(earlier.totals(terms, rows.player_id) - _EFFECTS**2 / 2, axis=1)
        return _Points(chances[np.arange(len(rows)), best]).pmfs()

    def roles(self, fit: Fit) -> pd.DataFrame:
        players, positions = (
            fit.tables[Roster].players.effect,
            fit.tables[LogisticTables].positions.effect,
        )
        logits = np.add.outer(players.to_numpy(), positions.to_numpy())
        return pd.DataFrame(expit(logits), players.index, positions.index)

    def position(self, fit: Fit, position: str, situation: Situation) -> Chance:
        played = fit.tables[LogisticTables].played[position]
        return Chance(float(self.roles(fit)[position][played].mean()))

    def predict(self, fit: Fit, cases: Arrays) -> PlayerPrediction:
        positions = fit.tables[LogisticTables].positions.effect
        player = fit.tables[Roster].players.effect.reindex(cases["player_id"], fill_value=0)
        position = positions.reindex(cases["position"], fill_value=positions.mean())
        return _Points(expit(player.to_numpy() + position.to_numpy()))
