"""Teams' paths under `match`, which are normal once its scales are known, and so leave Stan out.

A run's context has the plain `matches`: each one's teams, period, root and covariates.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr

from soccer_model.distributions.arrays import Array
from soccer_model.models.base import StanInput

Matches = Mapping[str, Any]


def _designs(matches: Matches) -> tuple[Array, Array, Array]:
    """How each match depends on teams' usual strengths, their swings, and the league's drift."""
    period, teams = matches["period"], np.eye(matches["teams"])
    playing = teams[matches["home"]] + matches["away_sign"] * teams[matches["away"]]
    swings = playing[:, :, None] * matches["form_basis"][period][:, None]
    return playing, swings.reshape(len(period), -1), matches["drift_basis"][period]


def rotated(matches: Matches) -> tuple[dict[str, Any], Array]:
    """Stan's rows, and for those with a swing, its direction among teams and periods."""
    playing, swings, drift = _designs(matches)
    x = matches["covariates"]
    root = matches["root"] - x @ matches["typical_slope"]
    columns = np.column_stack([np.ones(len(root)), x, playing, drift, root])
    left, sizes, directions = np.linalg.svd(swings, full_matrices=False)
    kept = sizes > 1e-6 * sizes[0]
    turned = left[:, kept].T @ columns
    rest = np.linalg.qr(columns - left[:, kept] @ turned, "r")
    rows = np.vstack([turned, rest])
    data = {
        "M": len(rows),
        "rotated": rows[:, -1],
        "design": rows[:, :-1],
        "swing_variance": np.append(sizes[kept] ** 2, np.zeros(len(rest))),
    }
    return data, directions[kept]


def completed(run: StanInput, draws: xr.Dataset, rng: np.random.Generator) -> xr.Dataset:
    """Stan's draws, each with a draw of the swings, as `league`, `team`, `lasting` and `slope`."""
    data, matches, directions = run.data, run.context["matches"], run.context["directions"]
    base, spread, form_sd, drift, noise = (
        draws[name].to_numpy()[..., None]
        for name in ("base", "spread", "form_sd", "drift", "noise")
    )
    effect, usual = draws.effect.to_numpy(), draws.usual.to_numpy()
    walk, swung = drift * draws.league_raw.to_numpy(), slice(len(directions))
    terms = np.concatenate([base, effect, usual, walk], -1)
    residual = data["rotated"][swung] - terms @ data["design"][swung].T
    own, size = data["counting_variance"] + noise**2, form_sd * data["swing_variance"][swung] ** 0.5
    variance = own + size**2
    seen = size * residual / variance + np.sqrt(own / variance) * rng.standard_normal(size.shape)
    free = rng.standard_normal((*size.shape[:2], directions.shape[1]))
    swings = (free + (seen - free @ directions.T) @ directions).reshape(*usual.shape, -1)
    team = usual[..., None] + form_sd[..., None] * (swings @ matches["form_basis"].T)
    share = spread**2 / (spread**2 + data["form_common"] * form_sd**2)
    along = ("chain", "draw")
    return draws.drop_vars(["usual", "league_raw"]).assign(
        slope=draws.effect + xr.DataArray(matches["typical_slope"], dims="covariate"),
        league=((*along, "period"), base + walk @ matches["drift_basis"].T),
        lasting=((*along, "club"), rng.normal(share * usual, spread * np.sqrt(1 - share))),
        team=((*along, "period", "club"), team.swapaxes(2, 3)),
    )


def from_earlier_days(run: StanInput, draws: xr.Dataset) -> tuple[Array, Array]:
    """The mean and variance of each match's pace or edge, by a Kalman filter for each team."""
    data = run.data | run.context["matches"]
    sign = data["away_sign"]
    spread, form_sd, noise = (float(draws[name].mean()) for name in ("spread", "form_sd", "noise"))
    form = data["form_common"] + data["form_basis"] @ data["form_basis"].T
    paths = np.zeros((data["T"], data["P"]))
    covariances = np.tile(spread**2 + form_sd**2 * form, (data["T"], 1, 1))
    mean, variance = draws.shared.to_numpy().astype(float), np.full(data["N"], noise**2)
    for today in np.split(np.arange(data["N"]), np.flatnonzero(np.diff(run.context["days"])) + 1):
        period = data["period"][today[0]]
        sides = [(data["home"][today], 1), (data["away"][today], sign)]
        for teams, weight in sides:
            mean[today] += weight * paths[teams, period]
            variance[today] += covariances[teams, period, period]
        precision = 1 / (variance[today] + data["counting_variance"])[:, None]
        surprise = (data["root"][today] - mean[today])[:, None]
        for teams, weight in sides:
            shared = covariances[teams, period]
            paths[teams] += weight * shared * precision * surprise
            covariances[teams] -= shared[:, :, None] * (shared * precision)[:, None]
    return mean, variance


def by_draw(run: StanInput, draws: Mapping[str, Array], rng: np.random.Generator) -> Array:
    """Matches by draws: the expected pace or edge, with the paths drawn given each draw's rest."""
    from scipy import linalg

    data, parts = run.data | run.context["matches"], _designs(run.context["matches"])
    design, sizes = np.hstack(parts), [part.shape[1] for part in parts]
    usual = np.sqrt(draws["spread"] ** 2 + data["form_common"] * draws["form_sd"] ** 2)
    scales = np.array([usual, draws["form_sd"], draws["drift"]]).repeat(sizes, axis=0)
    known = draws["base"] + data["covariates"] @ draws["slope"]
    variances = data["counting_variance"] + draws["noise"] ** 2
    gram, pulls = design.T @ design, design.T @ (data["root"][:, None] - known) / variances
    paths = np.empty_like(pulls)
    for i, variance in enumerate(variances):
        root = linalg.cholesky(gram / variance + np.diag(scales[:, i] ** -2))
        whitened = linalg.solve_triangular(root, pulls[:, i], trans="T")
        paths[:, i] = linalg.solve_triangular(root, whitened + rng.standard_normal(len(root)))
    return known + design @ paths
