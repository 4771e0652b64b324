"""Reads a dataset's manifest, and proves that it holds all that pages and commands will ask for."""

import json
from collections.abc import Container, Iterable
from typing import Any

from soccer_model.errors import SoccerModelError

FORMAT_VERSION = 1
FILE_NAME = "manifest.json"

_KEYS = ("fitted_at", "first_date", "last_date", "seed", "skipped", "folder", "files", "fits")
_OF_SOURCE = ("files", "sha256", "credits")
_OF_REPORT = ("kind", "rows_read", "rows_used", "dropped", "places", "first_date", "last_date")
_OF_SAMPLING = ("constants", "divergences")
_OF_LOO = ("elpd_loo", "elpd_se", "elpd_diff", "diff_se", "high_pareto_k")


def parsed(content: bytes, name: str) -> dict[str, Any]:
    """Raises ValueError, or the like, if it is damaged."""
    manifest: dict[str, Any] = json.loads(content)
    _require(manifest, ["format_version"])
    if manifest["format_version"] > FORMAT_VERSION:
        raise SoccerModelError(
            f"The dataset {name} was saved in a newer format ({manifest['format_version']}) than "
            "this release reads. Upgrade soccer-model."
        )
    _require(manifest, [*_KEYS, "source", "reports"])
    _require(manifest["source"], _OF_SOURCE)
    for report in manifest["reports"] or [{}]:
        _require(report, _OF_REPORT)
    folders = {path.rpartition("/")[0] for path in manifest["files"]}
    for stat, fits in manifest["fits"].items():
        _require(folders, [f"{stat}/{part}" for part in ("data", *fits)])
        for model, figures in fits.items():
            _require(figures, ["observations"])
            if f"{stat}/{model}/posterior.nc" in manifest["files"]:
                _require(figures, _OF_SAMPLING)
            if any(key in figures for key in _OF_LOO):
                _require(figures, _OF_LOO)
    return manifest


def _require(holder: Container[str], keys: Iterable[str]) -> None:
    if lacks := [key for key in keys if key not in holder]:
        raise ValueError(f"its manifest lacks {', '.join(lacks)}")
