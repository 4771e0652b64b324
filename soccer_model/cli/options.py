"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from soccer_model import statistics
from soccer_model.errors import SoccerModelError
from soccer_model.statistics import Subject

Files = Annotated[list[Path], Argument(metavar="FILE...", help="Data files, or folders of them.")]
DatasetName = Annotated[
    str | None,
    Option("--dataset", help="Default: current if it knows the names, else a shipped one."),
]
Model = Annotated[str | None, Option("--model", help="See `soccer-model list`.")]
Models = Annotated[
    list[str] | None, Option("--model", help="Repeat for several. Default: all that suit the data.")
]
Stat = Annotated[str, Option("--stat", help=f"{statistics.listed(Subject.TEAM)}.")]
WinProb = Annotated[float | None, Option("--win-prob", help="The chance of winning, as in 0.75.")]
Seed = Annotated[int, Option("--seed", help="Sets the sampler, and which side of a match is used.")]
Out = Annotated[Path, Option("--out", help="The CSV file to write.", dir_okay=False)]
OptionalOut = Annotated[Path | None, Option("--out", help="A CSV file to write.", dir_okay=False)]
Replace = Annotated[bool, Option("--replace", help="Overwrite --out, whatever it holds.")]
ReplaceDataset = Annotated[bool, Option("--replace", help="Overwrite a dataset of this name.")]
Column = Annotated[
    list[str] | None,
    Option("--column", metavar="OURS=THEIRS", help="Map a heading, as in home=Heim. Repeatable."),
]
Priors = Annotated[
    list[str] | None,
    Option(
        "--prior", metavar="NAME=VALUE", help="Change a prior, as in tau_scale=0.1. Repeatable."
    ),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]


def mapped(columns: list[str] | None) -> dict[str, list[str]]:
    """The headings that `--column` gives for each of our columns."""
    headings: dict[str, list[str]] = {}
    for column in columns or ():
        ours, _, theirs = column.partition("=")
        if not (ours.strip() and theirs.strip()):
            raise SoccerModelError(f"--column takes OURS=THEIRS, as in home=Heim, not '{column}'.")
        headings.setdefault(ours.strip(), []).append(theirs)
    return headings


def constants(priors: list[str] | None) -> dict[str, float]:
    """The value that `--prior` gives each constant."""
    values: dict[str, float] = {}
    for prior in priors or ():
        name, _, text = (part.strip() for part in prior.partition("="))
        try:
            value = float(text)
        except ValueError:
            raise SoccerModelError(
                f"--prior takes NAME=VALUE, as in tau_scale=0.1, not '{prior}'."
            ) from None
        if name in values and values[name] != value:
            raise SoccerModelError(f"--prior gives {name} two values.")
        values[name] = value
    return values
