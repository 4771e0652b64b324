import streamlit as st

from soccer_model.answers import about, priors, verdicts
from soccer_model.answers.about import ABOUT
from soccer_model.charts import priors as charts
from soccer_model.charts import style
from soccer_model.evaluation.convergence import Diagnostics
from soccer_model.inference import programs
from soccer_model.models.fit import Fit
from soccer_model.store.dataset import Dataset
from soccer_model.ui import address, choose, controls, frame, jobs, own_priors, show


def equations(fit: Fit) -> None:
    words = ABOUT[fit.model]
    with st.container(key="equations"):
        for equation in words.equations:
            st.latex(equation)
    st.markdown(f"**Hierarchy.** {words.hierarchy}")
    if fit.model.priors:
        show.summary(
            [
                {
                    "Prior": about.formula(prior, fit.spec.priors),
                    "For": words.meanings[prior.parameter],
                }
                for prior in fit.model.priors
            ]
        )


def other_priors(dataset: Dataset, fit: Fit) -> None:
    left, right = st.columns([1, 3])
    with left:
        constants = own_priors.sliders(fit)
        own_priors.refit_button(dataset, fit, constants)
    with right:
        with st.container():
            if jobs.editable():
                jobs.status("refit")
            own_priors.beside_original(dataset, fit)
        with st.container():
            own_priors.preview(dataset, fit, constants)
        observed, made_up = priors.predictive(dataset, fit, constants)
        show.verdicts(*priors.plausibility(observed, made_up))
        unit, shade = f"{fit.stat.unit.capitalize()} in one match", style.colour(fit.model.name)
        reading = (
            "Each line is a whole dataset made up from the priors alone. Sensible priors allow "
            "data like the grey bars."
        )
        show.chart(charts.predictive(observed, made_up, unit, shade), "prior-predictive", reading)
        columns = st.columns(2)
        for i, (name, curve) in enumerate(priors.densities(fit.model, constants).items()):
            with columns[i % 2]:
                reading = "Where the prior puts its weight."
                show.chart(charts.density(name, *curve), f"prior-{i}", reading)


def prior_and_posterior(fit: Fit) -> None:
    show.verdicts(verdicts.sensitivity(fit))
    top, moved = priors.top_level(fit), fit.tables[Diagnostics].sensitivity.sensitivity
    default = top.variable.eq(moved.fillna(0).idxmax()).idxmax()
    name = controls.select("Parameter", "parameter", top.index, default, width=400)
    shade = style.colour(fit.model.name)
    reading = (
        "A prior that is level across the posterior has little say. One that slopes pushes the "
        "answer uphill."
    )
    figure = charts.against_posterior(name, *priors.beside_posterior(fit, name), shade)
    show.chart(figure, "prior-and-posterior", reading)
    if moved.notna().any():
        reading = (
            "How far each posterior moves when its prior is made slightly stronger or weaker. Past "
            "the dotted line, the prior matters."
        )
        show.chart(charts.sensitivity(moved), "sensitivity", reading)


def draw() -> None:
    dataset, stat = choose.heading(frame.MODELS)
    with st.container(width=300):
        fit = dataset.fit(choose.model(dataset, stat, then=address.dropping("parameter")), stat)
    show.answer(ABOUT[fit.model].summary)
    show.notes(about.remarks(fit))
    of_priors = ["Priors", "Prior and posterior", "Stan program"] if fit.model.priors else []

    match controls.tabs("Equations", *of_priors):
        case "Equations":
            equations(fit)
            own_priors.beside_original(dataset, fit)
        case "Priors":
            other_priors(dataset, fit)
        case "Prior and posterior":
            prior_and_posterior(fit)
        case "Stan program":
            st.code(programs.source(fit.model.program), "stan")


frame.run(frame.MODELS, draw)
