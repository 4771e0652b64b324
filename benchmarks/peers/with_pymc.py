"""The classic models as PyMC's users would write them, sampled by nutpie on one core."""

import json
import sys
import time
from pathlib import Path

import numpy as np
import nutpie
import pymc as pm

name, source, draws, target, *wanted = sys.argv[1:]
data = {key: np.array(value) for key, value in json.loads(Path(source).read_text()).items()}

with pm.Model() as model:
    if name == "scorer":
        m, position = pm.Uniform("m", 0, 1, shape=4), data["position"] - 1
        bound = pm.math.minimum(0.1, m * (1 - m))
        v = pm.Uniform("v", 0, bound, shape=4)
        pm.Potential("flat", pm.math.log(bound))
        k = m * (1 - m) / v - 1
        theta = pm.Beta("theta", (m * k)[position], ((1 - m) * k)[position])
        pm.Bernoulli("y", theta[data["player"] - 1], observed=data["y"])
    elif name == "poisson":
        rate = pm.Gamma(
            "lambda", pm.Gamma("alpha", 30, 1), pm.Gamma("beta", 20, 10), shape=int(data["T"])
        )
        pm.Poisson("y", rate[data["team"] - 1], observed=data["y"])
    else:
        tau = pm.Deterministic("tau", pm.math.sqrt(pm.InverseGamma("variance", 0.5, 0.5)))
        a = pm.Normal("a", pm.Normal("mu", 0, 1000), tau, shape=int(data["T"]))
        mean = pm.math.exp(a[data["team"] - 1] + pm.Normal("b", 0, 100) * data["p"])
        if name == "poisson-regression":
            pm.Poisson("y", mean, observed=data["y"])
        else:
            pm.NegativeBinomial("y", mu=mean, alpha=pm.Uniform("r", 0, 50), observed=data["y"])

compiled = nutpie.compile_pymc_model(model, var_names=wanted)
start = time.process_time()
trace = nutpie.sample(compiled, draws=int(draws), chains=4, cores=1, seed=1, progress_bar=False)
seconds = time.process_time() - start
np.savez(target, seconds=seconds, **{key: trace.posterior[key].to_numpy() for key in wanted})
