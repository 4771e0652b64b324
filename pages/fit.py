from collections.abc import Mapping, Sequence

import streamlit as st

from soccer_model.answers import verdicts
from soccer_model.answers.players import directory
from soccer_model.charts import checks as charts
from soccer_model.charts.style import axis
from soccer_model.evaluation.checks import Checks, OtherPicks
from soccer_model.evaluation.descriptions import TeamData
from soccer_model.models.fit import Fit
from soccer_model.statistics import Subject
from soccer_model.store.dataset import Dataset
from soccer_model.ui import address, choose, controls, frame, search, show
from soccer_model.ui.text import plain

_EARLIER = "Each row is forecast from its own team's or player's earlier rows."


def by_model(fits: Sequence[Fit], table: str) -> charts.ByModel:
    return {fit.model.name: getattr(fit.tables[Checks], table) for fit in fits}


def counted(fits: Sequence[Fit]) -> Sequence[Fit]:
    """Those that forecast a count, whose spread can be checked."""
    return [fit for fit in fits if fit.tables[Checks].is_of_counts]


def measured(fits: Sequence[Fit]) -> str:
    """What a row's mean is. Beside chances, a count of goals needs saying too."""
    stat = fits[0].stat
    kinds = [f"chance of {stat.words}"] if len(counted(fits)) < len(fits) and stat.yes_or_no else []
    return ", or ".join(kinds + ([f"{stat.unit} a match"] if counted(fits) or not kinds else []))


def pooled_measure(fit: Fit) -> str:
    is_chance = fit.stat.yes_or_no and fit.tables[Checks].pooling is not None
    return f"chance of {fit.stat.words}" if is_chance else measured([fit])


def variance(fits: Sequence[Fit]) -> None:
    show.verdicts(*map(verdicts.dispersion, fits))
    reading = (
        f"{_EARLIER} Points are how much outcomes really vary about those forecasts, and lines are "
        "what each model expects. A Poisson model stays near the dotted line."
    )
    figure = charts.variance(by_model(fits, "by_fitted"), f"Forecast {measured(fits)}")
    show.chart(figure, "variance", reading)


def residuals(fits: Sequence[Fit], labels: Mapping[str, str]) -> None:
    subject = fits[0].stat.subject
    views = {"In match order": "by_order", "By fitted value": "by_fitted"}
    if all(fit.tables[Checks].by_chance is not None for fit in fits):
        views["By win probability"] = "by_chance"
    views[f"By {subject.value}"] = "by_unit"
    table = (
        controls.segments("Residuals", "by", views, label_visibility="collapsed", wrap=True) or ""
    )
    axes = {
        "by_order": ("date", axis("Date", type="date")),
        "by_fitted": ("fitted", axis(f"Forecast {measured(fits)}")),
        "by_chance": ("p", axis("Win probability (1 / odds)", ".0%")),
    }
    if table in axes:
        figure = charts.residuals(by_model(fits, table), *axes[table])
    else:
        figure = charts.residuals_by_unit(by_model(fits, table), labels, subject.kind.capitalize())
    show.verdicts(*(verdicts.residuals(fit, table) for fit in fits))
    reading = (
        f"{_EARLIER} Each point averages the errors of a group of rows. A good model scatters "
        "about zero with no trend."
    )
    show.chart(figure, "residuals", reading)


def predictive_checks(fits: Sequence[Fit]) -> None:
    show.verdicts(*map(verdicts.coverage, fits))
    columns, unit = st.columns(2), fits[0].stat.unit.capitalize()
    for i, (name, table) in enumerate(by_model(fits, "rootogram").items()):
        with columns[i % 2]:
            reading = "Observed counts hang from the model's line. They should all end near zero."
            show.chart(charts.rootogram(table, name, unit), f"rootogram-{name}", reading)
    reading = "Below zero, a model's HDIs hold fewer outcomes than it expects."
    show.chart(charts.coverage(by_model(fits, "coverage")), "coverage", reading)


def shrinkage(dataset: Dataset, fits: Sequence[Fit], labels: Mapping[str, str]) -> None:
    by_name, stat = {fit.model: fit for fit in fits}, fits[0].stat
    usual = default if (default := dataset.default_model(stat)) in by_name else fits[0].model
    who = stat.subject.value
    with st.container(horizontal=True):
        fit = by_name[controls.select("Model to show", "shown", by_name, usual, width=250)]
        pooled = fit.tables[Checks].pooled
        teams = dataset.data(stat)[TeamData].teams.index if stat.subject is Subject.TEAM else None
        names = search.players(dataset) if teams is None else search.teams(teams)
        with st.container(width=330):
            key = search.one(who.capitalize(), who, names, placeholder="Whoever moves furthest")
    if key and key not in pooled.index:
        frame.stop(f"The {fit.model} model uses no match of {plain(labels.get(key, key))}.")
    show.answer(verdicts.shrinkage(pooled, key, labels))
    reading = (
        f"One point a {who}, larger with more {stat.subject.kind}. Short records are pulled "
        "furthest from the dotted line, towards the rest."
    )
    figure = charts.shrinkage(pooled, fit.model.name, labels, pooled_measure(fit), key)
    show.chart(figure, "shrinkage", reading)


def picks_of_sides(fits: Sequence[Fit]) -> None:
    if not (fits := [fit for fit in fits if OtherPicks in fit.tables]):
        frame.stop("These models use both sides of every match. Choose a classic one instead.")
    show.verdicts(*map(verdicts.picks, fits))
    reading = (
        "The classic models use one side of each match, picked at random. Each point is a team, "
        "refitted under eight other picks."
    )
    tables = {fit.model.name: fit.tables[OtherPicks].other_picks for fit in fits}
    show.chart(charts.other_picks(tables), "other-picks", reading)


def draw() -> None:
    dataset, stat = choose.heading(frame.FIT)
    chosen = choose.models(dataset, stat, dataset.models(stat), then=address.dropping("shown"))
    if not chosen:
        frame.stop("Choose one or more models to check.")
    if not (fits := [fit for m in chosen if Checks in (fit := dataset.fit(m, stat)).tables]):
        frame.stop("This was refitted from totals, and these checks need the rows themselves.")
    show.notes(
        f"{model} was refitted from totals, so it has no checks."
        for model in chosen
        if model not in [fit.model for fit in fits]
    )
    who, of_teams = stat.subject.value, stat.subject is Subject.TEAM
    labels = {} if of_teams else directory(dataset).labels
    tabs = ["Residuals", "Shrinkage", "Fitted rates", *(["Pick of sides"] if of_teams else [])]
    if counted(fits):
        tabs.insert(1, "Predictive checks")
        tabs.insert(1 if stat.yes_or_no else 0, "Variance")

    match controls.tabs(*tabs):
        case "Variance":
            variance(counted(fits))
        case "Residuals":
            residuals(fits, labels)
        case "Predictive checks":
            predictive_checks(counted(fits))
        case "Shrinkage":
            shrinkage(dataset, fits, labels)
        case "Fitted rates":
            reading = f"Each {who}'s fitted mean, averaged over their own {stat.subject.kind}."
            title = f"Fitted {', or '.join(dict.fromkeys(map(pooled_measure, fits)))}"
            figure = charts.fitted_rates(by_model(fits, "pooled"), title, f"{who.capitalize()}s")
            show.chart(figure, "fitted-rates", reading)
        case "Pick of sides":
            picks_of_sides(fits)


frame.run(frame.FIT, draw)
