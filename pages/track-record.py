import pandas as pd
import streamlit as st

from soccer_model.answers import record
from soccer_model.charts import checks
from soccer_model.evaluation.results import MARKET, OUTCOMES
from soccer_model.store import library
from soccer_model.ui import choose, controls, frame, jobs, provenance, show
from soccer_model.ui.text import plain

_TENTHS = (
    "Each point is a tenth of the forecasts. An honest model keeps all of them inside the grey "
    "band 99 times in 100."
)
_PIT = (
    "The share of randomised PIT values in this central range. A right model has exactly that "
    "share. An interval of whole numbers holds more."
)


def results(scores: pd.DataFrame, curves: pd.DataFrame) -> None:
    columns = {
        "model": "Forecaster",
        "log_loss": ("Log loss", "%.4f", "Of win, draw or lose. Lower is better."),
        "behind": (f"Less that of {scores.index[-1]}", "%+.4f"),
        "behind_se": ("± SE", "%.4f"),
        "rps": ("RPS", "%.4f", "The ranked probability score. Lower is better."),
        "draws_forecast": ("Draws forecast", "%.1f%%"),
        "draws_seen": ("Draws seen", "%.1f%%"),
    }
    show.table(scores.sort_values("log_loss").reset_index(names="model"), columns, "results")
    st.caption(
        f"{scores.matches.iloc[0]:,} matches. The market is each fixture's odds without their "
        "margin, which the models that use odds were also given."
    )
    with st.container(horizontal=True):
        ours = scores.log_loss.drop(MARKET, errors="ignore").idxmin()
        model = controls.select("Forecaster", "model", scores.index, ours, width=250)
        outcomes = dict(zip(["Home win", "Draw", "Away win"], OUTCOMES, strict=True))
        outcome = controls.segments("Outcome", "outcome", outcomes)
    own = dict(iter(curves[curves.outcome == outcome].groupby("model")))
    show.verdicts(record.reliability(own[model]))
    shown = {name: own[name] for name in (model, MARKET) if name in own}
    show.chart(checks.reliability(shown, "that happened"), "results-calibration", _TENTHS)


def draw() -> None:
    dataset, stat = choose.heading(frame.TRACK_RECORD)
    tables = dataset.record(stat)
    if dataset.has_all_rows and jobs.editable():
        with st.container():
            jobs.status("track_record", dataset.name)
        label = "Run the backtest again" if tables else "Run the backtest"
        if st.button(label, disabled=jobs.busy(), type="secondary" if tables else "primary"):
            jobs.start("The backtest", dataset.name, "track_record", {"dataset": dataset.name})
    if not tables and (original := dataset.manifest.get("refit_of")):
        way = "Run the backtest for one." if dataset.has_all_rows else "It lacks the rows for one."
        frame.stop(plain(f"This refit of {original} has no track record of its own. {way}"))
    if not tables and dataset.records():
        frame.stop(f"The backtest could not forecast {stat.words}. Run it again to see why.")
    if not tables:
        st.info(
            "A backtest of this dataset's last year takes a few minutes, and its track record will "
            "appear here. The `track-record` command also runs it.",
            icon=":material/info:",
        )
        frame.link(
            frame.TRACK_RECORD,
            "See the record on the shipped Premier League data",
            dataset=library.REPLAY,
            stat=stat.key,
        )
        frame.stop()

    scores = tables.scores
    provenance.uses(*scores.index)
    verdict, doubt = record.headline(tables, stat.words)
    show.answer(verdict)
    st.markdown(doubt)
    st.caption(
        f"{scores.rows.iloc[0]:,} forecasts from {scores['first'].iloc[0]:%d %b %Y} to "
        f"{scores['last'].iloc[0]:%d %b %Y}. "
        "Every week, each model was refitted to at most three years of earlier data, and "
        "forecast the week ahead."
    )
    show.notes(record.caveats(tables, dataset.fits(stat)))
    if stat.yes_or_no:
        starters = -scores.get("starters_log_score", float("nan"))
        scores = scores.assign(log_loss=-scores.log_score, starters=starters).dropna(axis=1)
        columns = {
            "log_loss": (
                "Log loss",
                "%.4f",
                "Minus the log of the probability given to what happened. Lower is better.",
            ),
            "starters": ("Starters' log loss", "%.4f"),
            "crps": (
                "Brier score",
                "%.4f",
                "The mean squared error of the chances. Lower is better.",
            ),
        }
    else:
        columns = {
            "log_score": (
                "Log score",
                "%.3f",
                "The log of the probability given to what happened. Higher is better.",
            ),
            "crps": ("CRPS", "%.3f", "The error of the whole distribution. Lower is better."),
            "mae": ("Mean error", "%.2f", "The mean absolute error of the forecast mean."),
            "hdi_80_held": ("80% HDI held", "%.1f%%", "How often the HDI held the outcome."),
        } | {f"cover_{level}": (f"PIT {level}%", "%.1f%%", _PIT) for level in (50, 80, 95)}
    gains = {
        "gain": ("Gain", "%.4f", f"In log score, over {scores.index[0]}."),
        "gain_se": ("± SE", "%.4f", "The gain's standard error."),
    }
    more = [] if stat.yes_or_no else ["Totals" if tables.reliability is None else "Intervals"]
    first = [] if tables.results is None else ["Results"]
    match controls.tabs(*first, "Scores", "Differences", "Calibration", *more):
        case "Results" if tables.results is not None and tables.results_reliability is not None:
            results(tables.results, tables.results_reliability)
        case "Scores":
            show.table(
                scores.sort_values("gain", ascending=False).reset_index(names="model"),
                {"model": "Model"} | gains | columns,
                "track-record",
            )
            st.caption(record.baselines_in_words(scores))
        case "Differences":
            against = controls.select(
                "Compared with", "against", scores.index, scores.index[0], width=250
            )
            gaps = tables.differences.set_index("against").loc[[against]].set_index("model")
            reading = (
                "Right of zero is better. A bar, two standard errors each way, that misses zero "
                "is a "
                "real difference."
            )
            show.chart(
                checks.gaps(gaps.gain, gaps.gain_se, f"Log score less that of {against}"),
                "differences",
                reading,
            )
        case "Calibration" if tables.reliability is not None:
            model = controls.select("Model", "model", scores.index, scores.gain.idxmax(), width=250)
            bins = tables.reliability[tables.reliability.model == model]
            show.verdicts(record.reliability(bins))
            figure = checks.reliability({model: bins}, stat.words, counted=not stat.yes_or_no)
            show.chart(figure, "reliability", _TENTHS)
        case "Calibration" | "Intervals" if tables.calibration is not None:
            show.verdicts(*record.coverage(scores))
            reading = (
                "An honest model stays near zero. Above and then below zero means too confident; "
                "the "
                "reverse, too vague."
            )
            show.chart(
                checks.calibration(dict(iter(tables.calibration.groupby("model", sort=False)))),
                "calibration",
                reading,
            )
        case "Totals":
            totals = {
                "model": "Model",
                "total_log_score": ("Log score", "%.3f"),
                "independent_total_log_score": ("If sides were independent", "%.3f"),
            }
            totals |= {
                f"total_cover_{level}": (f"PIT {level}%", "%.1f%%", _PIT) for level in (50, 80, 95)
            }
            show.table(scores.reset_index(names="model"), totals)
            st.caption(
                "Both teams' counts added. A model that treats the sides as independent makes the "
                "total too vague."
            )


frame.run(frame.TRACK_RECORD, draw)
