"""The choices that several pages offer: dataset, statistic, model and players."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import Any

import streamlit as st

from soccer_model import clock, statistics
from soccer_model.answers.about import ABOUT
from soccer_model.answers.players import directory
from soccer_model.errors import SoccerModelError
from soccer_model.evaluation.descriptions import TeamData
from soccer_model.models.base import Model
from soccer_model.statistics import Statistic, Subject
from soccer_model.store import library
from soccer_model.store.dataset import Dataset
from soccer_model.ui import address, classics, controls, frame, provenance, search, show
from soccer_model.ui.address import Adjust, Params
from soccer_model.ui.frame import Page
from soccer_model.ui.text import plain

BET = ("line", "over_price", "under_price")
_UNLABELLED: dict[str, Any] = {"label_visibility": "collapsed"}
_OF_ANY_DATASET = ("dataset", "tab", "mass", "matches", "position", "by", "show")
_OF_ONE_STATISTIC = (*BET, "lines", "parameter", "against", "shown", "referee", "market")
_MOST_PLAYERS = 8


def heading(page: Page, *, of_one_statistic: bool = True) -> tuple[Dataset, Statistic]:
    """The page's title, beside the choice of a dataset and one of its statistics."""
    names = [entry.name for entry in library.datasets(verify=False) if page.can_show(entry)]
    if (
        (default := frame.dataset_name(page)) not in names
        and library.exists(default)
        and not address.texts("dataset")
    ):
        if not names:
            st.title(page.title, anchor=False)
            show.dead_end(
                f"No dataset has {page.stats[0].words}. Download the current seasons, or fit a "
                "file of results."
            )
        default = names[-1]
    with st.container(horizontal=True, vertical_alignment="center"):
        top = st.container(width="stretch", key="heading")
        top.title(page.title, anchor=False)
        with st.container(width=240, key="of dataset"):
            name = controls.select(
                "Dataset", "dataset", names, default, then=_in_another_dataset, **_UNLABELLED
            )
        dataset = provenance.current().dataset = library.load(name)
        stats = [stat for stat in dataset.stats() if stat in page.stats]
        stat = stats[0]
        if of_one_statistic and (stats[1:] or address.chosen("stat", str, stat.key) != stat.key):
            with st.container(width=190, key="of statistic"):
                stat = controls.select(
                    "Statistic",
                    "stat",
                    stats,
                    stat,
                    title=lambda each: _title(each, stats),
                    then=lambda params: _of_another_statistic(params, stat, dataset),
                    **_UNLABELLED,
                )
    top.caption(coverage(dataset, stat) + plain(_own_priors(dataset, stat)))
    return dataset, stat


def _own_priors(dataset: Dataset, stat: Statistic) -> str:
    """For each of the statistic's models, the constants that the user changed."""
    told = ""
    for fit in dataset.fits(stat) if dataset.manifest.get("priors") else ():
        usual = fit.model.spec(stat).priors
        if own := [f"{k} = {v:g}" for k, v in fit.spec.priors.items() if v != usual.get(k)]:
            told += f". Your priors in {fit.model}: {', '.join(own)}"
    return told


def _title(stat: Statistic, among: Sequence[Statistic]) -> str:
    shared = sum(other.words == stat.words for other in among) > 1
    return (
        f"{stat.subject.value}s' {stat.words}".capitalize() if shared else stat.words.capitalize()
    )


def _in_another_dataset(params: Params) -> Params:
    """The view stays, and the statistic and names that it knows too. Prices and models go."""
    kept = {key: params[key] for key in _OF_ANY_DATASET if key in params}
    if "team" in params and "win" in params:
        kept["win"] = params["win"]
    with suppress(SoccerModelError):
        dataset = library.load("".join(params["dataset"]))
        kept["stat"] = [key for key in params.get("stat", []) if key in dataset.manifest["fits"]]
        for stat in dataset.stats(Subject.TEAM)[:1]:
            league = dataset.data(stat)[TeamData].teams.league
            teams = search.teams(league.index)
            kept["team"] = _known(teams, params.get("team", []))
            pair = _known(teams, [*params.get("home", []), *params.get("away", [])])
            if len(pair) == 2 and league[pair].nunique() == 1:
                kept |= {"home": pair[:1], "away": pair[1:]}
        if dataset.stats(Subject.PLAYER):
            kept["player"] = _known(search.players(dataset), params.get("player", []))
    return {key: values for key, values in kept.items() if values}


def _known(names: search.Names, typed: list[str]) -> list[str]:
    return [names.link(key) for key in names.resolved(typed).values() if isinstance(key, str)]


def _of_another_statistic(params: Params, before: Statistic, dataset: Dataset) -> Params:
    """A bet is on one statistic. The models stay if the new one has them all."""
    stat = statistics.get(next(iter(params["stat"]), before))
    held = set(params.get("model", [])) <= set(map(str, dataset.models(stat)))
    return address.dropping(*_OF_ONE_STATISTIC, *([] if held else ["model"]))(params)


def coverage(dataset: Dataset, stat: Statistic) -> str:
    report = dataset.report(stat.subject.kind)
    first, last = map(date.fromisoformat, (report.first_date, report.last_date))
    if dataset.frozen_at:
        day = dataset.frozen_at
        return f"**A replay of {day.day} {day:%B %Y}**, from {report.rows_used:,} {report.kind}"
    days = (clock.today() - last).days
    age = f", {days} {'day' if days == 1 else 'days'} ago" if 0 < days <= 730 else ""
    return f"{report.rows_used:,} {report.kind}, {first:%b %Y} to {last.day} {last:%b %Y}{age}"


def model(
    dataset: Dataset,
    stat: Statistic,
    among: Sequence[Model] = (),
    *,
    prefer: Model | None = None,
    then: Adjust | None = None,
) -> Model:
    """One of the models on offer, which by default are all that the dataset has."""
    held = list(among) or dataset.models(stat)
    wanted = (prefer, dataset.default_model(stat), *held)
    default = next(model for model in wanted if model and model in held)
    chosen = controls.select("Model", "model", held, default, help=_summaries(held), then=then)
    provenance.uses(chosen)
    return chosen


def models(
    dataset: Dataset, stat: Statistic, default: Sequence[Model], *, then: Adjust | None = None
) -> list[Model]:
    held = dataset.models(stat)
    chosen = controls.several("Models", "model", held, default, help=_summaries(held), then=then)
    provenance.uses(*chosen)
    return chosen


def _summaries(held: Sequence[Model]) -> str:
    return "\n\n".join(f"**{model}**: {ABOUT[model].summary}" for model in held)


def _example_players(dataset: Dataset) -> Sequence[str]:
    known = directory(dataset)
    with suppress(SoccerModelError):
        if dataset.shipped:
            return [*map(known.find, classics.PLAYERS)]
    return known.top_scorers[:2]


def players(dataset: Dataset) -> list[str]:
    names, default = search.players(dataset), _example_players(dataset)
    return search.several("Players", "player", names, default, _MOST_PLAYERS)


def player(dataset: Dataset) -> str | None:
    return search.one("Player", "player", search.players(dataset), _example_players(dataset)[0])


def team(dataset: Dataset, stat: Statistic) -> str | None:
    known = dataset.data(stat)[TeamData].teams["mean"].sort_values(ascending=False).index.tolist()
    example = classics.TEAM if classics.TEAM in known else known[0]
    return search.one("Team", "team", search.teams(known, known), example)
