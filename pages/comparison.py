import pandas as pd
import streamlit as st

from soccer_model.answers import verdicts
from soccer_model.answers.about import ABOUT
from soccer_model.charts import checks
from soccer_model.ui import choose, frame, provenance, show


def draw() -> None:
    dataset, stat = choose.heading(frame.COMPARISON)
    fits = dataset.fits(stat)
    show.answer(verdicts.ranking(fits).text)
    provenance.uses(*(fit.model for fit in fits))
    if tables := dataset.record(stat):
        best = tables.scores.gain.idxmax()
        st.markdown(f"Among every model and baseline, on later matches, the best was **{best}**.")
    rated = pd.DataFrame(
        [{"model": fit.model.name} | fit.info for fit in fits if "elpd_loo" in fit.info]
    )

    if len(rated):
        rated = rated.sort_values("elpd_loo", ascending=False)
        if len(rated) > 1:
            gaps = rated.set_index("model")
            reading = (
                "Further right predicts left-out rows better. Bars are two standard errors of the "
                "difference."
            )
            show.chart(
                checks.gaps(gaps.elpd_diff, gaps.diff_se, "elpd less that of the best model"),
                "elpd",
                reading,
            )
        show.section("Leave-one-out cross-validation")
        st.caption(
            "The elpd adds up each row's log probability when that row is left out, so higher is "
            "better. It can be trusted while every Pareto k is under 0.7."
        )
        loo = {
            "elpd_loo": ("elpd", "%,.0f"),
            "elpd_se": ("± SE", "%.0f"),
            "elpd_diff": ("Gap to the best", "%,.0f"),
            "diff_se": ("± SE of the gap", "%.0f"),
        }
        show.table(
            rated,
            {"model": "Model"}
            | loo
            | {"max_pareto_k": ("Largest Pareto k", "%.2f"), "high_pareto_k": ("Over 0.7", "%d")},
        )
        show.section("Deviance information criterion")
        st.caption(
            "The DIC is the mean deviance, or misfit, plus a penalty for the effective number of "
            "parameters. Lower is better."
        )
        dic = {
            "dic": ("DIC", "%,.0f"),
            "mean_deviance": ("Mean deviance", "%,.0f"),
            "penalty": ("Penalty", "%.0f"),
            "observations": ("Rows", "%,d"),
        }
        show.table(rated.filter(["model", *loo, *dic]), {"model": "Model"} | dic, "comparison")

    show.notes(
        f"{fit.model} is not ranked here. {why}"
        for fit in fits
        if (why := ABOUT[fit.model].unranked)
    )
    title = "Compare every model on matches that it had not seen"
    frame.link(frame.TRACK_RECORD, title, dataset=dataset.name, stat=stat.key)


frame.run(frame.COMPARISON, draw)
