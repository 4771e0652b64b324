"""Bayesian forecasts of football shots and scorers.

>>> import soccer_model
>>> soccer_model.shots("Manchester United", win_prob=0.75).hdi_mass >= 0.95
True
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from soccer_model.errors import SoccerModelError

__version__ = "2.0.0"

# Imported on first use, so that `--help` and each answer load only what they need.
_HOMES = {
    "shots": "answers.shots",
    "match": "answers.match",
    "forecast": "answers.fixtures",
    "scorers": "answers.scorers",
    "players": "answers.board",
    "season": "answers.season",
    "value": "answers.value",
    "sheet": "answers.round_sheet",
    "ledger": "answers.ledger",
    "diagnose": "answers.diagnose",
    "datasets": "store.library",
    "load": "store.library",
    "remove": "store.library",
    "check": "tasks.check",
    "fit": "tasks.fit",
    "refit": "tasks.refit",
    "backtest": "tasks.backtest",
    "track_record": "tasks.backtest",
    "update": "tasks.update",
}
__all__ = ["SoccerModelError", *_HOMES]  # noqa: PLE0604

if TYPE_CHECKING:
    from soccer_model.answers.board import players as players
    from soccer_model.answers.diagnose import diagnose as diagnose
    from soccer_model.answers.fixtures import forecast as forecast
    from soccer_model.answers.ledger import ledger as ledger
    from soccer_model.answers.match import match as match
    from soccer_model.answers.round_sheet import sheet as sheet
    from soccer_model.answers.scorers import scorers as scorers
    from soccer_model.answers.season import season as season
    from soccer_model.answers.shots import shots as shots
    from soccer_model.answers.value import value as value
    from soccer_model.store.library import datasets as datasets
    from soccer_model.store.library import load as load
    from soccer_model.store.library import remove as remove
    from soccer_model.tasks.backtest import backtest as backtest
    from soccer_model.tasks.backtest import track_record as track_record
    from soccer_model.tasks.check import check as check
    from soccer_model.tasks.fit import fit as fit
    from soccer_model.tasks.refit import refit as refit
    from soccer_model.tasks.update import update as update


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'soccer_model' has no attribute '{name}'")
    return getattr(import_module(f"soccer_model.{_HOMES[name]}"), name)
