"""Every public call as users make it, at sizes that grow tenfold: `PARTS=calls`.

No peer takes part. The table is for finding cliffs, and prints the worst step from size to size.
"""

import io
import sys
import tempfile
import time
import tracemalloc
import warnings
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import xarray as xr

import chaos_nb as ch
from chaos_nb import systems

FOLDER = tempfile.TemporaryDirectory()
CELLS, LENGTHS = [10**n for n in range(1, 7)], [10**n for n in range(3, 8)]


@ch.Map
def branches(x=0.2, *, a=1.0):
    if x < 0.3:
        return a * x / 0.3
    return a * (1 - x) / 0.7 if x < 0.8 else a * min(0.25, 1.1 - x)


@ch.Map
def circle(x=0.2, *, a=1.0):
    return (x + 0.61 - 2 * a / (2 * np.pi) * np.sin(2 * np.pi * x)) % 1


@ch.Map
def cusp(x=0.2, *, a=1.0):
    return 1 - 2 * a * abs(x) ** 1.7


@ch.Map
def arctangent(x=0.2, y=0.1, *, a=1.0):
    return y, 0.9 * y - 4 * a * np.arctan(3 * x) + 0.2


@ch.Map
def escaping(x=0.1, y=0.1, *, a=1.0):  # nine cells in ten diverge
    return 1 - (1 + 8 * (a - 0.5)) * x**2 + y, 0.3 * x


@ch.Flow
def relaxing(t, x=1.0, v=0.0, *, a=1.0):  # from 5 to 300 steps per time unit
    return v, 10 ** (5 * a - 2.5) * (1 - x**2) * v - x + np.sin(t)


@ch.Flow
def spiral(x=1.0, y=0.0, z=0.0, *, a=1.0):
    return -y - z, x + 0.2 * y, 0.2 + z * (x - 6 * a)


def ring(size):
    start = np.linspace(0.1, 0.9, size)
    return ch.Map(lambda x=start, *, a=1.0: 3.9 * a * x * (1 - x) * 0.8 + 0.2 * np.roll(x, 1))


def lorenz96(size):
    start = np.linspace(7, 9, size)
    return ch.Flow(
        lambda x=start, *, a=1.0: (np.roll(x, -1) - np.roll(x, 2)) * np.roll(x, 1) - x + 10 * a
    )


def swept(system, cells):
    return system.at(a=np.linspace(0.5, 1, cells))


def sweep(call, system, **options):
    """Prepares `call` on a sweep of so many cells."""
    return lambda cells: lambda: call(swept(system, cells), **options)


def growing(call, make, cells, **options):
    """Prepares `call` on a system with so many components."""

    def prepare(size):
        system = swept(make(size), cells)
        return lambda: call(system, **options)

    return prepare


def samples(count):
    return ch.trajectory(systems.logistic.at(mu=[3.6, 3.7, 3.8, 3.9, 3.99], x=0.3), count // 5)


def learning(count):
    series = samples(count)
    return lambda: ch.learn(series)


def learned(call, **options):
    def prepare(cells):
        if not MODELS:
            MODELS.append(ch.learn(samples(5000)))
        return lambda: call(MODELS[0].at(mu=np.linspace(3.6, 3.99, cells)), **options)

    return prepare


def reading(rows):
    path, x = Path(FOLDER.name, f"{rows}.csv"), np.random.default_rng(0).random(rows)
    pd.DataFrame({"drive": np.arange(rows) * 5 // rows, "x": x.round(6)}).to_csv(path, index=False)
    return lambda: ch.read_series(path, parameters=["drive"])


def plane(cells):
    side = np.linspace(0, 1, round(cells**0.5))
    return ch.lyapunov(systems.neuron.at(a=side, k=side), time=100, transient=0)


def drawing(make):
    def draw(result):
        figure = np.ravel(ch.plot(result))[0].figure
        figure.savefig(io.BytesIO(), format="png")
        plt.close(figure)

    def prepare(size):
        result = make(size)
        return lambda: draw(result)

    return prepare


def saving(cells):
    result = plane(cells)
    return lambda: result.to_netcdf(Path(FOLDER.name, "saved.nc"))


def sampling(walkers):
    bounds = {"x": (-5, 5), "y": (-5, 5)}
    return lambda: ch.replica_exchange(lambda x, y: -x * x - y * y, bounds, walkers=walkers)


MODELS, BRIEF = [], {"time": 400, "transient": 100}
PLANE = {"a": (1, 1.4), "b": (0, 0.3)}
MAPS = {"branches": branches, "sine and %": circle, "a power": cusp, "arctan": arctangent}
MAPS |= {"most cells diverge": escaping}
SIZES = [2, 6, 12, 40, 400]

# title: (sizes, what prepares the call for one of them)
CALLS = {
    **{f"lyapunov, {n}: cells": (CELLS, sweep(ch.lyapunov, s, **BRIEF)) for n, s in MAPS.items()},
    "lyapunov, a map, own lengths: cells": (CELLS[:4], sweep(ch.lyapunov, circle)),
    "lyapunov, a flow: cells": (CELLS[:4], sweep(ch.lyapunov, spiral, time=500)),
    "lyapunov, a flow, own lengths: cells": (CELLS[:3], sweep(ch.lyapunov, spiral)),
    "lyapunov, uneven steps: cells": (CELLS[:4], sweep(ch.lyapunov, relaxing, time=100)),
    "lyapunov, 100 rings: components": (SIZES, growing(ch.lyapunov, ring, 100, time=10_000)),
    "spectrum, 10 rings: components": (
        SIZES,
        growing(ch.spectrum, ring, 10, time=100, transient=0),
    ),
    "lyapunov, 100 Lorenz-96: components": (
        SIZES[1:],
        growing(ch.lyapunov, lorenz96, 100, time=50, transient=5),
    ),
    "spectrum, 10 Lorenz-96: components": (
        SIZES[1:],
        growing(ch.spectrum, lorenz96, 10, time=2, transient=0),
    ),
    "trajectory, one map: steps": (LENGTHS, lambda n: lambda: ch.trajectory(circle, n)),
    "trajectory, 100 steps: cells": (CELLS, sweep(ch.trajectory, arctangent, time=100)),
    "trajectory, one flow: time": (CELLS[:5], lambda n: lambda: ch.trajectory(spiral, n)),
    "trajectory, flows: cells": (CELLS[:4], sweep(ch.trajectory, spiral, time=100)),
    "section, one flow: points": (
        CELLS[1:5],
        lambda n: lambda: ch.section(spiral, plane={"x": 0}, points=n),
    ),
    "section: cells": (CELLS[:3], sweep(ch.section, spiral, plane={"x": 0}, points=200)),
    "bifurcation, a map: cells": (CELLS[:4], sweep(ch.bifurcation, branches)),
    "bifurcation, a flow: cells": (CELLS[:3], sweep(ch.bifurcation, spiral)),
    "replica_exchange: walkers": ([4, 40, 400], sampling),
    "landscape: walkers": (
        [4, 40, 400],
        lambda n: lambda: ch.landscape(systems.henon, PLANE, walkers=n, steps=100),
    ),
    "edge: points": (CELLS[:4], lambda n: lambda: ch.edge(systems.henon, PLANE, points=n)),
    "constrain": ([1], lambda n: lambda: ch.constrain(systems.henon, PLANE, solve_for="a")),
    "read_series: rows": (LENGTHS, reading),
    "plot and PNG, a plane: cells": (CELLS[3:], drawing(plane)),
    "plot and PNG, a line: cells": (
        CELLS[2:],
        drawing(lambda n: ch.lyapunov(swept(circle, n), time=100, transient=0)),
    ),
    "plot and PNG, an orbit: samples": (
        LENGTHS[:4],
        drawing(lambda n: ch.trajectory(spiral, n / 20, dt=0.05)),
    ),
    "to_netcdf: cells": (CELLS[3:], saving),
    "learn: samples": (LENGTHS[:4], learning),
    "lyapunov, a learned model: cells": (CELLS[:4], learned(ch.lyapunov)),
    "bifurcation, a learned model: cells": (CELLS[:3], learned(ch.bifurcation)),
}


def seconds(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def warm(call):
    """The best of up to ten runs. One that takes seconds is not repeated."""
    times = [seconds(call)]
    while len(times) < 10 and sum(times[1:]) < 0.2 and times[0] < 3:
        times.append(seconds(call))
    return min(times)


def memory(call):
    """The most megabytes in use during the call, and those of its result."""
    tracemalloc.start()
    result = call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.0f} / {result.nbytes / 1e6:.0f}" if isinstance(result, xr.Dataset) else ""


def report(among_peers=None, only=""):
    warnings.simplefilter("ignore")
    plt.switch_backend("agg")
    print("\n| Call: what grows | sizes | milliseconds | worst step | MB used / result |")
    print("|---|---|---|--:|--:|")
    for title, (sizes, prepare) in CALLS.items():
        if only in title:
            times = np.array([warm(call := prepare(size)) for size in sizes])
            tenfold = "components" not in title and len(sizes) > 1
            step = f"{max(times[1:] / times[:-1]):.1f}" if tenfold else ""
            used = memory(call) if tenfold and times[-1] < 3 else ""
            cells = ", ".join(f"{float(f'{1e3 * t:.2g}'):g}" for t in times)
            span = f"{sizes[0]:,} to {sizes[-1]:,}"
            print(f"| {title} | {span} | {cells} | {step} | {used} |", flush=True)


if __name__ == "__main__":
    for word in sys.argv[1:] or [""]:
        report(only=word)
