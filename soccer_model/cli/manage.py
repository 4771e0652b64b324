"""The commands that read files, and that make and remove datasets."""

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

import soccer_model
from soccer_model.cli import out_file, output
from soccer_model.cli.options import (
    Column,
    Files,
    Json,
    Models,
    Out,
    Priors,
    Replace,
    ReplaceDataset,
    Seed,
    constants,
    mapped,
)

if TYPE_CHECKING:
    from collections.abc import Mapping

    from soccer_model.evaluation.record import Record
    from soccer_model.statistics import Statistic
    from soccer_model.store.dataset import Dataset


def check(files: Files, column: Column = None, as_json: Json = False) -> None:
    """Read files, say what is in them and whether they can be fitted, and fit nothing."""
    found = soccer_model.check(files, columns=mapped(column))
    output.show(as_json, as_json and found.as_dict(), found)


def fit(
    files: Files,
    name: Annotated[str, Option(help="What to call the dataset.")],
    models: Models = None,
    prior: Priors = None,
    column: Column = None,
    seed: Seed = 1,
    replace: ReplaceDataset = False,
    as_json: Json = False,
) -> None:
    """Check files, fit the models and save a dataset."""
    from soccer_model.store import library

    if not replace and (before := library.entry(name)) and sys.stdin.isatty():
        library.target(name, replace=True)
        record = ", and lose its track record" if before.has_record else ""
        replace = typer.confirm(f"Replace the dataset {name}{record}?", abort=True, err=True)
    with output.progress(as_json) as progress:
        dataset = soccer_model.fit(
            files,
            name,
            models=models or (),
            priors=constants(prior),
            columns=mapped(column),
            seed=seed,
            replace=replace,
            progress=progress,
        )
    _show_saved(dataset, as_json)


def refit(
    dataset: str,
    name: Annotated[str, Option(help="What to call the copy.")],
    prior: Priors = None,
    models: Models = None,
    stats: Annotated[list[str] | None, Option("--stat", help="Default: all.")] = None,
    replace: ReplaceDataset = False,
    as_json: Json = False,
) -> None:
    """Copy a dataset, with its models fitted again under your own priors."""
    with output.progress(as_json) as progress:
        saved = soccer_model.refit(
            dataset,
            name,
            priors=constants(prior),
            models=models or (),
            stats=stats or (),
            replace=replace,
            progress=progress,
        )
    _show_saved(saved, as_json)


def update(
    leagues: Annotated[
        list[str] | None,
        Option("--league", help="A football-data.co.uk code. Default: the top five."),
    ] = None,
    without: Annotated[list[str] | None, Option(help="A league to take out again.")] = None,
    name: Annotated[str, Option(help="What to call the dataset.")] = "current",
    models: Models = None,
    as_json: Json = False,
) -> None:
    """Download the current seasons and refit them."""
    with output.progress(as_json) as progress:
        dataset = soccer_model.update(
            leagues or (), without=without or (), name=name, models=models or (), progress=progress
        )
    _show_saved(dataset, as_json)


def _show_saved(dataset: Dataset, as_json: bool) -> None:
    fits = [f"  {stat}: {', '.join(map(str, dataset.models(stat)))}" for stat in dataset.stats()]
    data = {"name": dataset.name} | {k: v for k, v in dataset.manifest.items() if k != "files"}
    output.show(as_json, data, *fits)


def backtest(
    files: Files,
    start: Annotated[str, Option("--from", help="The first day to forecast, as YYYY-MM-DD.")],
    out: Out,
    models: Models = None,
    stats: Annotated[list[str] | None, Option("--stat", help="Default: all in the files.")] = None,
    column: Column = None,
    seed: Seed = 1,
    without_odds: Annotated[
        bool, Option("--without-odds", help="Hide each fixture's own odds.")
    ] = False,
    replace: Replace = False,
    as_json: Json = False,
) -> None:
    """Forecast week by week from earlier matches only, and print the scores."""
    from soccer_model.evaluation import record

    file = out_file.OutFile(out, out_file.BACKTEST, files, replace)
    file.check()
    with output.progress(as_json) as progress:
        rows = soccer_model.backtest(
            files,
            start,
            models=models or (),
            stats=stats or (),
            columns=mapped(column),
            seed=seed,
            without_odds=without_odds,
            progress=progress,
        )
    file.write(rows)
    _show_scores(record.by_statistic(rows), as_json)


def track_record(
    dataset: Annotated[str, Option(help="One of your own datasets.")],
    start: Annotated[str | None, Option("--from", help="Default: a year before its end.")] = None,
    as_json: Json = False,
) -> None:
    """Backtest a dataset and save the result for the dashboard."""
    with output.progress(as_json) as progress:
        saved = soccer_model.track_record(dataset, start, progress=progress)
    _show_scores({stat: found for stat in saved.stats() if (found := saved.record(stat))}, as_json)


def _show_scores(records: Mapping[Statistic, Record], as_json: bool) -> None:
    data, lines = {}, []
    for stat, found in records.items():
        scores = found.scores.drop(columns=["first", "last"]).dropna(axis=1)
        data[stat.key] = scores.to_dict("index")
        shown = [
            "rows",
            "log_score",
            "gain",
            "gain_se",
            "crps",
            "mae",
            "cover_50",
            "cover_80",
            "cover_95",
        ]
        table = scores.filter(shown).rename(columns={"crps": "brier"} if stat.yes_or_no else {})
        lines += [
            f"\n{stat} (gain is the log score less that of {scores.index[0]})",
            table.round(4).to_string(),
        ]
        if found.results is not None:
            data["result"] = found.results.to_dict("index")
            lines += ["\nwin, draw and lose", found.results.round(4).to_string()]
    output.show(as_json, data, *lines)


def list_datasets(as_json: Json = False) -> None:
    """Datasets and their fits."""
    entries, lines = soccer_model.datasets(), []
    for entry in entries:
        about = f"{entry.period}, shipped" if entry.shipped else entry.period
        lines.append(entry.problem or f"{entry.name} ({about})")
        lines += [f"  prior {name} = {value:g}" for name, value in entry.priors.items()]
        lines += [f"  {stat}: {', '.join(models)}" for stat, models in entry.fits.items()]
    output.show(as_json, {"datasets": [asdict(entry) for entry in entries]}, *lines)


def remove(name: str, as_json: Json = False) -> None:
    """Delete one of your datasets."""
    soccer_model.remove(name)
    output.show(as_json, {"removed": name}, f"Removed {name}.")
