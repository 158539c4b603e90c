"""The jobs that are timed, and the stopwatch. Both environments import this."""

import time
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Job:
    """Exponents over `time`, with no transient, for `cells` values of one parameter."""

    title: str
    system: str
    low: float
    high: float
    cells: int
    time: int
    unit: str = "ns per step"
    scale: float = 1e9

    def values(self, thinning=1):
        """The parameter's values. A slow peer is given only every so-many-th."""
        return np.linspace(self.low, self.high, self.cells)[::thinning]


FLOW = {"unit": "microseconds per time unit", "scale": 1e6}
JOBS = {
    "neuron": Job("Neuron exponent, 20,480 values of a", "neuron", 0.2, 1.2, 20_480, 10_000),
    "henon": Job("Henon spectrum, 20,480 values of a", "henon", 1.0, 1.4, 20_480, 10_000),
    "lorenz": Job("Lorenz spectrum, 1,024 values of rho", "lorenz", 28, 48, 1024, 500, **FLOW),
    "one-lorenz": Job("One Lorenz spectrum", "lorenz", 28, 28, 1, 500, **FLOW),
    "one-henon": Job("One Henon spectrum", "henon", 1.4, 1.4, 1, 1_000_000),
}


def measure(job, run, thinning=1):
    """The best of three warm runs, in the job's unit, and the exponents (cell, index)."""
    values, times = job.values(thinning), []
    for _ in range(4):
        start = time.perf_counter()
        exponents = run(values)
        times.append(time.perf_counter() - start)
    return {
        "time": min(times[1:]) / len(values) / job.time * job.scale,
        "exponents": np.reshape(exponents, (len(values), -1)).tolist(),
        "thinning": thinning,
    }
