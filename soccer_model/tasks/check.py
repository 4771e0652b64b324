"""Reads files and fits nothing."""

from dataclasses import asdict, dataclass, field
from typing import Any

from soccer_model.data import report
from soccer_model.data.files import Sources
from soccer_model.data.layout import Columns
from soccer_model.data.reading import Reading, read
from soccer_model.errors import SoccerModelError
from soccer_model.models.plan import plan
from soccer_model.progress import Progress


@dataclass
class Check(Reading):
    """What was read, and the `models` that it can support, by statistic."""

    models: dict[str, list[str]] = field(default_factory=dict)
    obstacles: list[str] = field(default_factory=list)

    @property
    def can_fit(self) -> bool:
        return bool(self.models)

    @property
    def verdict(self) -> str:
        if not self.can_fit:
            return f"No fit is possible. {self.obstacles[0]}"
        fits = ". ".join(f"For {stat}: {', '.join(names)}" for stat, names in self.models.items())
        return "\n  ".join([f"A fit is possible. {fits}.", *self.obstacles])

    def __str__(self) -> str:
        return f"{super().__str__()}\n{self.verdict}"

    def as_dict(self) -> dict[str, Any]:
        unused = (column for sheet in self.sheets for column in sheet.unused_columns)
        lines = self.left_out.groupby(["file", "cause"], sort=False).line.agg(list)
        return report.summary(self.reports) | {
            "unused_columns": list(dict.fromkeys(unused)),
            "files": [asdict(sheet) for sheet in self.sheets],
            "left_out": lines.rename("lines").reset_index().to_dict("records"),
            "can_fit": self.can_fit,
            "models": self.models,
            "obstacles": self.obstacles,
        }


def check(files: Sources, *, columns: Columns | None = None) -> Check:
    """Read files, and say what they hold and whether it can be fitted.

    Parameters
    ----------
    files
        A file, a folder, a zip or a DataFrame, or several of them.
    columns
        Your own heading for any of our columns, as in ``{"home": "Heim"}``.

    Examples
    --------
    >>> found = check("matches.csv")
    >>> len(found.tables["matches"]), found.can_fit
    (112, True)
    """
    checked = Check(**vars(read(files, columns)))
    try:
        planned = plan(checked.tables, (), seed=1)
    except SoccerModelError as error:
        checked.obstacles = [str(error)]
        return checked
    for task in planned.tasks:
        checked.models.setdefault(task.spec.stat.key, []).append(task.spec.model.name)
    checked.obstacles = planned.skipped + planned.unused
    return checked


def announce(reading: Reading, progress: Progress) -> None:
    """Say what was read, before the work on it starts."""
    progress.note("\n".join([*map(str, reading.reports), *report.unused_columns(reading.sheets)]))
    for unused in reading.unused_files:
        progress.caution(unused)
