"""Other priors on the Models page: their preview, the refit, and a refit beside its original."""

import pandas as pd
import streamlit as st

from soccer_model.answers import about, chains, priors
from soccer_model.answers.about import ABOUT
from soccer_model.charts import priors as charts
from soccer_model.models.fit import Fit
from soccer_model.models.priors import Constants
from soccer_model.store import library
from soccer_model.store.dataset import Dataset
from soccer_model.tasks.refit import obstacle
from soccer_model.ui import controls, frame, jobs, show
from soccer_model.ui.text import plain


def sliders(fit: Fit) -> Constants:
    usual = fit.model.spec(fit.stat).priors
    return {
        name: controls.step(
            name.replace("_", ": ").replace("most", "upper bound"),
            f"{fit.model}.{name}",
            sorted({value, *priors.alternatives(usual.get(name, value))}),
            value,
        )
        for name, value in fit.spec.priors.items()
    }


def refit_button(dataset: Dataset, fit: Fit, constants: Constants) -> None:
    changed = {name: value for name, value in constants.items() if value != fit.spec.priors[name]}
    if reason := obstacle(dataset, fit) if jobs.editable() else jobs.READ_ONLY:
        st.caption(plain(reason))
    elif st.button("Refit with these priors", type="primary", disabled=jobs.busy() or not changed):
        name = library.unused_name("my-priors")
        asked = {"priors": changed, "models": [fit.model.name], "stats": [fit.stat.key]}
        jobs.start("The refit", name, "refit", {"dataset": dataset.name, "name": name} | asked)


def _means(fit: Fit, columns: dict[str, pd.Series]) -> None:
    meanings, variables = ABOUT[fit.model].meanings, priors.top_level(fit).variable
    show.summary(
        [
            {"Parameter": f"{name}: {meanings[variables[name]]}"}
            | {title: f"{means[name]:.3g}" for title, means in columns.items()}
            for name in priors.movers(fit, *columns.values())
        ]
    )


def preview(dataset: Dataset, fit: Fit, constants: Constants) -> None:
    if constants == fit.spec.priors:
        st.caption(
            "Move a slider to see what those priors expect, and how the estimates would move."
        )
        return
    if constants in [x.fit(fit.model, fit.stat).spec.priors for x in _pair(dataset, fit)]:
        return  # the real thing is on the page
    found = priors.reweighted(fit, constants)
    k = f" (Pareto k {found.pareto_k:.2f})" if abs(found.pareto_k) < 100 else ""
    if not found.is_reliable:
        st.info(f"The saved draws cannot tell where these priors lead{k}. Refit to find out.")
        return
    _means(fit, {"As fitted": found.means.fitted, "With these priors": found.means.moved})
    st.caption(
        f"Posterior means, from reweighting the saved draws{k}. Where a parameter has several "
        "values, this is the one that moves most."
    )


def _pair(dataset: Dataset, fit: Fit) -> list[Dataset]:
    """This fit's original and its latest refit, one of which is in this dataset."""
    refits = [e.name for e in library.datasets(verify=False) if e.refit_of == dataset.name]
    pairs = [
        [dataset, x]
        for x in sorted(
            map(library.load, refits), key=lambda x: x.manifest["fitted_at"], reverse=True
        )
    ]
    if library.exists(original := dataset.manifest.get("refit_of", "")):
        pairs.append([library.load(original), dataset])
    for pair in pairs:
        held = [x.fit(fit.model, fit.stat) for x in pair if x.has(fit.model, fit.stat)]
        same_data = pair[0].manifest["source"] == pair[1].manifest["source"]
        if same_data and len(held) == 2 and held[0].spec.priors != held[1].spec.priors:
            return pair
    return []


def beside_original(dataset: Dataset, fit: Fit) -> None:
    if not (pair := _pair(dataset, fit)):
        return
    fits = {each.name: each.fit(fit.model, fit.stat) for each in pair}
    show.section(f"{pair[1].name} beside {pair[0].name}")
    formulas = [
        {"Prior of": prior.parameter}
        | {name: about.formula(prior, x.spec.priors) for name, x in fits.items()}
        for prior in fit.model.priors
    ]
    show.summary([row for row in formulas if len(set(row.values())) > 2])
    before, after = (priors.top_level(each)["mean"] for each in fits.values())
    _means(fit, dict(zip(fits, (before, after), strict=True)))
    name = ((after - before).abs() / priors.top_level(fit).sd).idxmax()
    draws = {label: chains.of_parameter(each, name).ravel() for label, each in fits.items()}
    show.chart(charts.beside(name, draws), "refit", "The parameter that the refit moves most.")
    frame.link(
        frame.MODELS,
        f"Open {plain(pair[1].name)}",
        dataset=pair[1].name,
        stat=fit.stat.key,
        model=fit.model.name,
    )
