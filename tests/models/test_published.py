"""The published analyses, refitted from scratch and as shipped."""

import pytest

import soccer_model
from soccer_model import models
from soccer_model.answers import verdicts
from soccer_model.evaluation.checks import OtherPicks
from soccer_model.inference import programs
from soccer_model.models.player.logistic import Accuracy
from soccer_model.statistics import Subject
from soccer_model.store import library

CLASSIC = ["poisson", "poisson-regression", "negative-binomial"]


@pytest.fixture(scope="module", params=["shipped", "refitted"])
def europe(request):
    if request.param == "shipped":
        return library.load(None)
    folder = request.getfixturevalue("real_data") / "europe-2011-2017"
    return soccer_model.fit(folder, "europe", models=CLASSIC, seed=7)


@pytest.fixture(scope="module", params=["shipped", "refitted"])
def champions(request):
    if request.param == "shipped":
        return library.load(None, Subject.PLAYER)
    folder = request.getfixturevalue("real_data") / "champions-league-2018-2020"
    return soccer_model.fit(folder, "champions", models=["scorer", "logistic"], seed=7)


def test_parameters(europe):
    fit = europe.fit("negative-binomial", "shots")
    assert fit.info["observations"] == 8968
    assert fit.draws("b").mean() == pytest.approx(1.07, abs=3 * 0.016)
    assert fit.draws("tau").mean() == pytest.approx(0.12, abs=0.01)
    assert fit.draws("r").mean() == pytest.approx(29, abs=5)


def test_manchester_united(europe):
    narrow, wide = (
        soccer_model.shots("Manchester United", 0.75, model=m, dataset=europe) for m in CLASSIC[1:]
    )
    assert wide.mean == pytest.approx(16.9, abs=1.5)
    assert narrow.mean == pytest.approx(wide.mean, abs=0.2)
    assert [*narrow.hdi, *wide.hdi] == pytest.approx([9, 25, 7, 27], abs=2)
    assert wide.gain_per_ten_points() == pytest.approx(0.11, abs=0.01)


def test_dic_and_loo(europe):
    infos = [europe.fit(name, "shots").info for name in CLASSIC]
    assert [info["dic"] / 8968 for info in infos] == pytest.approx([6.077, 5.787, 5.716], abs=0.06)
    assert [info["penalty"] for info in infos] == pytest.approx([133, 127, 122], abs=10)
    assert infos[0]["elpd_loo"] < infos[1]["elpd_loo"] < infos[2]["elpd_loo"]


def test_the_checks_tell_the_models_apart(europe):
    fits = [europe.fit(name, "shots") for name in CLASSIC]
    assert [verdicts.dispersion(fit).passed for fit in fits] == [False, False, True]
    assert [verdicts.coverage(fit).passed for fit in fits] == [False, False, True]
    assert verdicts.sensitivity(fits[2]).text == (
        "The priors shape the answer for tau. The prior on r is flat, and so cannot be tested "
        "this way."
    )
    picks = fits[2].tables[OtherPicks].other_picks.median()
    assert 0.5 < picks.pick_sd / picks.posterior_sd < 1.2


def test_scorer_table(champions):
    answer = soccer_model.scorers(["Neymar", "Lionel Messi"], dataset=champions)
    exact = {
        "Forward": (0.178, 0.160, 0.197),
        "Midfielder": (0.086, 0.076, 0.096),
        "Defender": (0.0385, 0.032, 0.045),
        "Goalkeeper": (0.011, 0.002, 0.024),
    }
    for position, chance in answer.positions.items():
        assert chance.mean == pytest.approx(exact[position][0], abs=0.001)
        assert chance.hdi() == pytest.approx(exact[position][1:], abs=0.0025)
    neymar, messi = answer.players
    assert [(p.id, p.scored, p.appearances) for p in answer.players] == [
        ("276", 6, 13),
        ("154", 9, 18),
    ]
    assert (neymar.mean, *neymar.hdi) == pytest.approx((0.329, 0.152, 0.516), abs=0.003)
    assert (messi.mean, *messi.hdi) == pytest.approx((0.375, 0.205, 0.551), abs=0.003)
    assert answer.likelier(messi, neymar) == pytest.approx(0.64, abs=0.01)
    assert list(map(answer.above_position, answer.players)) == pytest.approx(
        [0.956, 0.993], abs=0.004
    )
    assert list(map(answer.is_clear_of_position, answer.players)) == [False, True]


def test_logistic(champions):
    fit = champions.fit("logistic", "scored")
    roles = models.LOGISTIC.roles(fit)
    positions = soccer_model.scorers([], model="logistic", dataset=champions).positions
    assert list(fit.tables[Accuracy].accuracy.accuracy) == pytest.approx([0.9108, 0.9095], abs=1e-4)
    assert list(roles.loc["276", ["Forward", "Midfielder"]]) == pytest.approx(
        [0.3835, 0.2424], abs=5e-4
    )
    assert [positions[p].mean for p in ("Forward", "Midfielder")] == pytest.approx(
        [0.1653, 0.0859], abs=5e-4
    )
    assert list(roles.loc[["276", "154"]].mean(axis=1)) == pytest.approx([0.1896, 0.2105], abs=5e-4)


SHIPPED = [library.load(entry.name) for entry in library.datasets() if entry.shipped]
SAMPLED = [f for d in SHIPPED for stat in d.stats() for f in d.fits(stat) if f.model.program]


@pytest.mark.parametrize("fit", SAMPLED, ids=lambda fit: str(fit.spec))
def test_shipped_fits_are_current_and_converged(fit):
    model, info = fit.model, fit.info
    assert (info["program_hash"], info["constants"]) == (
        programs.digest(model.program),
        model.default_priors,
    )
    assert info["max_rhat"] <= 1.01
    assert info["min_ess_bulk"] >= 1000
    assert info["divergences"] == 0


def test_shipped_fits_are_small_and_hold_no_rows():
    shipped = [library.load(name) for name in library.DEFAULTS.values()]
    sizes = {path: len(content) for dataset in shipped for path, content in dataset.files.items()}
    first = sum(
        size for path, size in sizes.items() if path.split("/")[1] in [*CLASSIC, "scorer", "data"]
    )
    assert first < 6e6
    assert sum(sizes.values()) - first < 20e6
    assert not any(dataset.rows for dataset in shipped)
