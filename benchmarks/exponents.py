"""Exponents of maps and flows, next to other libraries and to code written by hand."""

import subprocess
import sys

import numpy as np

import chaos_nb as ch
from benchmarks import bare
from benchmarks.jobs import JOBS, measure

RIVALS = dict.fromkeys(["neuron", "henon"], ["pynamicalsys", "numpy", "jax", "numba"])
RIVALS["henon"] = [*RIVALS["henon"], "tsdynamics"]
RIVALS |= {
    "lorenz": ["heyoka", "tsdynamics"],
    "one-lorenz": ["tsdynamics"],
    "one-henon": ["tsdynamics"],
}
SWEPT = {"neuron": "a", "henon": "a", "lorenz": "rho"}
RING = (
    "ch.Flow(lambda x=np.linspace(7, 9, {}): "
    "(np.roll(x, -1) - np.roll(x, 2)) * np.roll(x, 1) - x + 8)"
)
FIRST_CALLS = {
    "a new map to its first exponent": (
        "ch.lyapunov(ch.Map(lambda x=0.1, *, r=3.0: x * np.exp(r * (1 - x))))"
    ),
    "a new three-variable flow to its first spectrum": (
        "ch.spectrum(ch.Flow(lambda x=-5.0, y=0.0, z=1.0: (35 * (y - x), "
        "28 * y - 7 * x - x * z, x * y - 3 * z)))"
    ),
    "defining Lorenz-96 with N = 36 to its spectrum over one time unit": (
        f"ch.spectrum({RING.format(36)}, time=1, transient=0)"
    ),
    **{
        f"defining Lorenz-96 with N = {size} to its largest exponent": (
            f"ch.lyapunov({RING.format(size)}, time=1000)"
        )
        for size in (100, 1000)
    },
}


def ours(job):
    def run(values):
        system = getattr(ch.systems, job.system).at(**{SWEPT[job.system]: values})
        return ch.spectrum(system, time=job.time, transient=0).exponent.values

    return measure(job, run)


def row(name, theirs, own):
    if theirs is None:
        return f"| {name} | not installed | | |"
    gap = np.nanmedian(
        np.abs(np.array(own["exponents"])[:: theirs["thinning"]] - theirs["exponents"])
    )
    if not gap < 0.03:
        sys.exit(f"{name} disagrees with chaos_nb: the median difference is {gap}")
    return f"| {name} | {theirs['time']:.3g} | {theirs['time'] / own['time']:.3g} | {gap:.0e} |"


def first_call(call):
    code = "import time, numpy as np, chaos_nb as ch; start = time.perf_counter()\n"
    code += f"{call}; print(time.perf_counter() - start)"
    return min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(3))


def report(peers):
    for name, job in JOBS.items():
        own = ours(job)
        print(f"\n| {job.title} | {job.unit} | times ours | median difference |\n|---|--:|--:|--:|")
        print(f"| **chaos_nb** | {own['time']:.3g} | 1 | |")
        if name in ("neuron", "henon"):
            print(row("bare kernel", measure(job, bare.prepare(job)), own))
        for peer in RIVALS[name]:
            print(row(peer, peers("peers", name, peer), own), flush=True)
    print()
    for title, call in FIRST_CALLS.items():
        print(f"From {title}, in a new process: {first_call(call):.3f} s")
