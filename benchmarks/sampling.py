"""Effective draws per second of the four classic models, beside JAGS, PyMC and textbook Stan.

Every sampler runs four chains, one after another, on the same rows. Time is processor time with
warm-up and the reading of draws, but without compilation. The worst parameter's bulk ESS counts.
"""

import json
import resource
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from arviz_stats.base import array_stats

import soccer_model
from benchmarks.common import CLASSIC, DATA, scratch, table
from soccer_model import models, paths, statistics
from soccer_model.inference import programs, sampling, toolchain
from tests.helpers import prepared

PEERS = Path(__file__).with_name("peers")
PATIENCE = 600  # seconds
Data = dict[str, Any]
Draws = dict[str, np.ndarray]  # chains, draws, and any more


@dataclass
class Result:
    seconds: float
    draws: Draws

    def __post_init__(self) -> None:
        flat = [
            self.draws[name].reshape(*self.draws[name].shape[:2], -1) for name in sorted(self.draws)
        ]
        self.values = np.concatenate(flat, axis=2).transpose(2, 0, 1)
        self.ess = np.nan_to_num(array_stats.ess(self.values))
        self.converged = bool(array_stats.rhat(self.values).max() < 1.05)
        self.cost = 1000 * self.seconds / max(self.ess.min(), 1)

    def disagreement(self, other: Result) -> float:
        """The largest gap between posterior means, in Monte Carlo standard errors."""
        errors = np.sqrt(sum(array_stats.mcse(result.values) ** 2 for result in (self, other)))
        return float(np.max(np.abs(self.values.mean((1, 2)) - other.values.mean((1, 2))) / errors))


def timed(work: Callable[[], Draws]) -> Result:
    def clock() -> float:
        return sum(
            sum(resource.getrusage(who)[:2])
            for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
        )

    start, draws = clock(), work()
    return Result(clock() - start, draws)


def plain_data(rows: pd.DataFrame) -> Data:
    """The rows as a peer's user would pass them."""
    data = {"N": len(rows), "y": rows.observed.tolist()}
    if "player_id" in rows:
        player, _ = pd.factorize(rows.player_id, sort=True)
        position, _ = pd.factorize(rows.groupby("player_id").usual.first(), sort=True)
        return data | {
            "J": len(position),
            "player": (player + 1).tolist(),
            "position": (position + 1).tolist(),
        }
    team, teams = pd.factorize(rows.team, sort=True)
    return data | {"T": len(teams), "team": (team + 1).tolist(), "p": rows.p.tolist()}


def jags(
    name: str, data: Data, wanted: list[str], draws: int, limit: float | None, modules: str = ""
) -> Result:
    folder = scratch("jags")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    data = data | {"valid": [1] * 4}
    dump = (f"{key} <- c({', '.join(map(str, np.ravel(value)))})\n" for key, value in data.items())
    (folder / "data.R").write_text("".join(dump))
    start = {"scorer": "m <- c(.1, .1, .1, .1)\nv <- c(.01, .01, .01, .01)", "poisson": ""}.get(
        name, "mu <- 2\nb <- 0"
    )
    for chain in range(1, 5):
        (folder / f"{chain}.R").write_text(
            f'.RNG.name <- "base::Mersenne-Twister"\n.RNG.seed <- {chain}\n{start}\n'
        )
    script = [
        modules,
        f'model in "{PEERS / name}.bug"\ndata in data.R\ncompile, nchains(4)',
        *(f'parameters in "{chain}.R", chain({chain})' for chain in range(1, 5)),
        "initialize\nupdate 1000",
        *(f"monitor {variable}, thin({draws // 1000})" for variable in wanted),
        f"update {draws}\ncoda *\n",
    ]
    (folder / "script").write_text("\n".join(script))

    def work() -> Draws:
        subprocess.run(
            ["jags", "script"], cwd=folder, check=True, capture_output=True, timeout=limit
        )
        index = (
            pd.read_csv(folder / "CODAindex.txt", sep=r"\s+", header=None)[0].str.split("[").str[0]
        )
        chains = [
            pd.read_csv(folder / f"CODAchain{i}.txt", sep=r"\s+", header=None)[1]
            for i in range(1, 5)
        ]
        values = np.reshape(chains, (4, len(index), -1)).swapaxes(1, 2)
        return {variable: values[..., index == variable] for variable in wanted}

    return timed(work)


def pymc(name: str, data: Data, wanted: list[str], draws: int, limit: float | None) -> Result:
    """In an environment of its own, since it needs an older NumPy."""
    folder, uv = paths.cache() / "pymc", [sys.executable, "-m", "uv", "--quiet"]
    if not folder.exists():
        subprocess.run([*uv, "venv", "--python", sys.executable, folder], check=True)
    subprocess.run(
        [*uv, "pip", "install", "--python", folder, "pymc>=6", "nutpie", "numpy<2.4"], check=True
    )
    scratch("data.json").write_text(json.dumps(data))
    arguments = [name, scratch("data.json"), str(draws), scratch("draws.npz"), *wanted]
    subprocess.run(
        [folder / "bin/python", PEERS / "with_pymc.py", *arguments],
        check=True,
        capture_output=True,
        timeout=limit,
    )
    saved = np.load(scratch("draws.npz"))
    return Result(float(saved["seconds"]), {variable: saved[variable] for variable in wanted})


def textbook_stan(
    name: str, data: Data, wanted: list[str], draws: int, limit: float | None
) -> Result:
    program = toolchain.compiled((PEERS / f"{name}.stan").read_text())

    def work() -> Draws:
        fit = program.sample(
            data,
            parallel_chains=1,
            iter_sampling=draws,
            seed=1,
            show_progress=False,
            timeout=limit and limit / 4,
        )
        return {variable: fit.stan_variable(variable).reshape(4, draws, -1) for variable in wanted}

    return timed(work)


def ours(name: str, rows: pd.DataFrame) -> Result:
    """The median of five seeds, since one run is so short."""
    model = models.get(name)
    spec = model.spec(statistics.of(model.subject)[0])
    toolchain.compiled(programs.source(model.program))

    def work(seed: int) -> Draws:
        run = sampling.sample(spec, *model.stan_inputs(spec, rows), model.effort, seed, cores=1)
        return {str(variable): values.to_numpy() for variable, values in run.draws.items()}

    return sorted(
        (timed(partial(work, seed)) for seed in range(1, 6)), key=lambda result: result.cost
    )[2]


def patiently(peer: Callable[[int, float | None], Result]) -> Result:
    """The usual 1,000 draws a chain, then longer runs until it converges or the time is up."""
    draws = 1000
    result = peer(draws, None)
    left = PATIENCE - result.seconds
    while not result.converged:
        affordable = int((draws + 1000) * left / result.seconds / 1000 - 1) * 1000
        if affordable <= draws:
            break
        draws = min(10 * draws, affordable)
        try:
            result = peer(draws, left)
        except subprocess.TimeoutExpired, TimeoutError:
            break
        left -= result.seconds
    return result


def compared(name: str, rows: pd.DataFrame) -> Iterator[dict[str, object]]:
    own = ours(name, rows)
    peers = {"JAGS": jags, "PyMC with nutpie": pymc, "textbook Stan": textbook_stan}
    if name == "poisson-regression":
        peers = {"JAGS, glm module": partial(jags, modules="load glm")} | peers
    for title, peer in {"soccer-model": None, **peers}.items():
        result = patiently(partial(peer, name, plain_data(rows), list(own.draws))) if peer else own
        yield {
            "model": name,
            "sampler": title,
            "seconds": result.seconds,
            "worst ESS": f"{result.ess.min():,.0f}",
            "s per 1,000": f"{result.cost:,.3f}",
            "ratio": f"{result.cost / own.cost:,.0f}x"
            + " (not converged)" * (not result.converged),
            "largest gap in means (MCSE)": result.disagreement(own) if result.converged else "",
        }


def run() -> None:
    toolchain.prepare(print)
    tables = soccer_model.check(
        [DATA / "europe-2011-2017", DATA / "champions-league-2018-2020"]
    ).tables
    table(row for name in CLASSIC for row in compared(name, prepared(name, tables)[1]))
