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
    settling: int = (
        0  # if given, the job is a diagram of the later steps, and is judged by its means
    )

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
    "diagram": Job(
        "Logistic diagram, 1,000 values of mu", "logistic", 2.8, 4, 1000, 800, settling=500
    ),
}


def measure(job, run, answers, thinning=1):
    """The best of three warm runs or a second's worth, in the job's unit, and the `answers`."""
    values, times = job.values(thinning), []
    found = np.reshape(answers(values), (len(values), -1))
    while len(times) < 3 or sum(times) < 1:
        start = time.perf_counter()
        run(values)
        times.append(time.perf_counter() - start)
    best = min(times) / len(values) / job.time * job.scale
    return {"time": best, "answers": found.tolist(), "thinning": thinning}
