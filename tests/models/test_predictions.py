from pathlib import Path

import numpy as np
import pytest

import soccer_model
from soccer_model.inference import toolchain
from soccer_model.statistics import Subject
from soccer_model.store import library


def test_python_agrees_with_stan_on_the_shipped_draws(stan):
    names, team = ["poisson", "poisson-regression", "negative-binomial"], "Manchester United"
    plain, regression, spread = (
        library.load(None).fit(name, "shots").posterior.sel(team=team) for name in names
    )
    forwards = (
        library.load(None, Subject.PLAYER).fit("scorer", "scored").posterior.sel(position="Forward")
    )
    draws = {"lambda": plain["lambda"], "poisson_a": regression.a, "poisson_b": regression.b}
    draws |= {name: spread[name] for name in "abr"} | {name: forwards[name] for name in "mv"}
    data = {name: values.to_numpy().ravel().astype(float) for name, values in draws.items()}
    data |= {"D": len(data["a"]), "p": 0.75, "appearances": 13, "scored": 6}
    program = toolchain.compiled(Path(__file__).with_name("predict.stan").read_text())
    result = program.sample(
        data, chains=1, iter_sampling=1, fixed_param=True, adapt_engaged=False, show_progress=False
    )

    for name, pmf in zip(names, result.pmf[0], strict=True):
        np.testing.assert_allclose(
            soccer_model.shots(team, 0.75, model=name).pmf[:40], pmf, atol=1e-7
        )
    (neymar,) = soccer_model.scorers(["Neymar"]).players
    np.testing.assert_allclose(neymar.chance.successes(5).pmf, result.successes[0], atol=5e-4)
    assert neymar.mean == pytest.approx(result.successes[0] @ np.arange(6) / 5)
