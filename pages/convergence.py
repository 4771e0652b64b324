import streamlit as st

from soccer_model.answers import chains, verdicts
from soccer_model.answers.players import directory
from soccer_model.charts import chains as charts
from soccer_model.distributions.arrays import Array
from soccer_model.evaluation.convergence import Diagnostics
from soccer_model.evaluation.descriptions import TeamData
from soccer_model.models.fit import Fit
from soccer_model.models.player.base import PlayerModel
from soccer_model.statistics import Subject
from soccer_model.store.dataset import Dataset
from soccer_model.ui import address, choose, controls, frame, search, show
from soccer_model.ui.text import plain

_ANOTHER_PARAMETER = address.dropping("parameter")


def chosen_draws(dataset: Dataset, fit: Fit) -> tuple[str, Array]:
    """A player's chance, one of a team's parameters, or one that belongs to no team."""
    by_team, player, teams = chains.parameters(fit), None, []
    if fit.stat.subject is Subject.PLAYER:
        if isinstance(fit.model, PlayerModel):
            with st.container(width=330):
                player = search.one("Player", "player", search.players(dataset), placeholder="None")
        if player:
            figure, label = (
                "chance" if fit.stat.yes_or_no else "mean",
                directory(dataset).labels[player],
            )
            return f"{figure}[{label}]", chains.of_player(dataset, fit, player)
        teams = sorted({*directory(dataset).teams, *filter(None, by_team)})
    else:
        teams = dataset.data(fit.stat)[TeamData].teams.index.tolist()
    with st.container(width=330):
        names = search.teams(teams)
        team = search.one("Team", "team", names, placeholder="None", then=_ANOTHER_PARAMETER)
    if team not in by_team:
        frame.stop(f"The {fit.model} model has no parameter for {plain(team)}.")
    with st.container(width="stretch"):
        name = controls.select("Parameter", "parameter", by_team[team], by_team[team][0])
    return name, chains.of_parameter(fit, name)


def draw() -> None:
    dataset, stat = choose.heading(frame.CONVERGENCE)
    sampled = [fit.model for fit in dataset.fits(stat) if Diagnostics in fit.tables]
    if not sampled:
        show.dead_end(
            "This dataset has only a point estimate, so there are no chains. Fit it again with "
            "every model."
        )
    with st.container(horizontal=True):
        with st.container(width=220):
            fit = dataset.fit(choose.model(dataset, stat, sampled, then=_ANOTHER_PARAMETER), stat)
        name, draws = chosen_draws(dataset, fit)
    show.verdicts(verdicts.convergence(fit))

    match controls.tabs("Trace", "Ranks", "Autocorrelation", "Every parameter"):
        case "Trace":
            reading = (
                "Converged chains overlap in one level, fuzzy band, with no trends or stuck "
                "stretches."
            )
            show.chart(charts.trace(draws), "trace", reading)
        case "Ranks":
            reading = (
                "If the chains agree, each has about the same share of low, middling and high "
                "draws."
            )
            show.chart(charts.ranks(draws), "ranks", reading)
        case "Autocorrelation":
            reading = (
                "The sooner this settles at zero, the more each draw adds. Negative values are a "
                "help."
            )
            show.chart(charts.autocorrelation(draws), "autocorrelation", reading)
        case "Every parameter":
            columns = {
                "parameter": "Parameter",
                "mean": ("Mean", "%.3f"),
                "sd": ("SD", "%.3f"),
                "rhat": ("R-hat", "%.3f"),
                "ess_bulk": ("Bulk ESS", "%,.0f"),
                "ess_tail": ("Tail ESS", "%,.0f"),
            }
            table = fit.tables[Diagnostics].convergence.reset_index()
            show.table(table.filter(columns), columns, "convergence")

    rhat, bulk, tail = chains.diagnostics(draws)
    show.summary(
        [
            {
                "Parameter": name,
                "R-hat": f"{rhat:.3f}",
                "Bulk ESS": f"{bulk:,.0f}",
                "Tail ESS": f"{tail:,.0f}",
                "Divergences in the fit": str(fit.info["divergences"]),
            }
        ]
    )
    st.caption(
        "R-hat compares the chains, and should be at most 1.01. The effective sample size (ESS) is "
        "how many independent draws these are worth, in the middle and in the tails. A divergence "
        "is a step where the sampler lost its way."
    )


frame.run(frame.CONVERGENCE, draw)
