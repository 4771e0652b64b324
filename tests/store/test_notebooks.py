"""What an analyst gets in Python: ArviZ's groups, answers that display, and the worked notebook."""

import arviz_plots
import arviz_stats
import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient

import soccer_model
from soccer_model import SoccerModelError, paths
from soccer_model.evaluation.checks import Checks
from soccer_model.store import library
from tests.helpers import with_hostile_names

SAMPLED = [
    ("poisson", "shots"),
    ("negative-binomial", "shots"),
    ("match", "shots"),
    ("match", "goals"),
    ("scorer", "scored"),
    ("scorer-match", "scored"),
    ("player-match", "player_shots"),
    ("line-up", "started"),
]


@pytest.mark.parametrize(("model", "stat"), SAMPLED)
def test_every_model_has_the_groups_that_arviz_works_on(simulated, model, stat):
    fit = soccer_model.load("simulated").fit(model, stat)
    tree = fit.to_arviz(100).isel(row=slice(-150, None), missing_dims="ignore")
    observed, simulated_ = tree.observed_data[stat], tree.posterior_predictive[stat]
    means = simulated_.mean("row")
    assert abs(means.mean() - observed.mean()) < 4 * means.std() + 0.01
    loo, within = (
        arviz_stats.loo(tree),
        np.log(np.exp(tree.log_likelihood[stat]).mean(["chain", "draw"])),
    )
    assert within.sum() - 30 < loo.elpd <= within.sum() + 1e-6
    assert not tree.sample_stats.diverging.any()
    assert fit.tables[Checks].p_values.p.between(0, 1).all()


def test_loo_and_compare_agree_with_the_saved_figures_and_plots_draw(simulated, monkeypatch):
    # Other tests import Streamlit, which puts its own template in the place of a notebook's.
    monkeypatch.setattr("plotly.io.templates.default", "plotly")
    fits = {name: simulated.fit(name, "shots") for name in ("poisson", "negative-binomial")}
    trees = {name: fit.to_arviz(None) for name, fit in fits.items()}
    table = arviz_stats.compare(trees, round_to="none")
    saved = {name: fit.info["elpd_loo"] for name, fit in fits.items()}
    assert table.elpd.to_dict() == pytest.approx(saved, abs=1)
    for plot in (arviz_plots.plot_energy, arviz_plots.plot_ppc_rootogram):
        assert plot(trees["poisson"], backend="plotly").viz["figure"].item().data


@pytest.mark.parametrize("stat", ["shots", "goals"])
def test_matchs_draws_have_each_teams_attack_and_defence(simulated, stat):
    draws = simulated.fit("match", stat).to_arviz(50).posterior.sel(variant="without odds")
    games = simulated.rows["matches"]
    sides = pd.DataFrame(
        {
            "team": [*games.home, *games.away],
            "attack": [*games[f"home_{stat}"], *games[f"away_{stat}"]],
            "defence": [*games[f"away_{stat}"], *games[f"home_{stat}"]],
        }
    )
    for measure, raw in sides.groupby("team").mean().items():
        rated = draws[measure].mean(["chain", "draw"]).sel(club=list("League 1: " + raw.index))
        assert np.corrcoef(rated, raw)[0, 1] > 0.6


def test_a_fit_without_rows_or_draws_says_what_it_lacks(simulated):
    shipped = soccer_model.load(library.REPLAY).fit("match", "shots").to_arviz()
    assert set(shipped.children) == {"posterior", "sample_stats"}
    with pytest.raises(SoccerModelError, match="point estimate"):
        simulated.fit("logistic", "scored").to_arviz()


def test_every_answer_has_a_table_a_chart_and_a_display():
    bet = pd.DataFrame(
        [{"home": "West Ham", "away": "Wolves", "market": "result", "pick": "home", "odds": 2.4}]
    )
    for answer in (
        soccer_model.shots("Lyon"),
        soccer_model.match("Arsenal", "Chelsea"),
        soccer_model.scorers(["Neymar", "Messi"]),
        soccer_model.scorers(["Neymar"], model="logistic"),
        soccer_model.players(),
        soccer_model.season(),
        soccer_model.value(bet, dataset=library.REPLAY),
    ):
        assert len(answer.to_frame())
        assert answer.plot().data
        assert answer.source.dataset in answer._repr_html_()


def test_a_name_stays_text_in_a_display(home, files, stan):
    games = with_hostile_names(pd.read_csv(files["matches"]))
    answer = soccer_model.shots(
        "<b>x</b>", dataset=soccer_model.fit(games, "x", models=["poisson"])
    )
    assert "<b>x" not in answer._repr_html_() + answer.plot().layout.title.text


def test_the_worked_notebook_runs(home, stan):
    book = nbformat.read(paths.ROOT / "docs/own-priors.ipynb", 4)
    *_, last = NotebookClient(book, timeout=300).execute().cells
    assert "application/vnd.plotly.v1+json" in last.outputs[-1].data
