"""Exponents and diagrams, next to other libraries and to code written by hand."""

import os
import subprocess
import sys
from tempfile import TemporaryDirectory

import numpy as np

import chaos_nb as ch
from benchmarks import bare
from benchmarks.jobs import JOBS, measure

BY_HAND = ["numpy", "jax", "numba"]
RIVALS = {
    "neuron": ["pynamicalsys", *BY_HAND],
    "henon": ["tsdynamics", "pynamicalsys", *BY_HAND],
    "lorenz": ["heyoka", "tsdynamics"],
    "one-lorenz": ["tsdynamics"],
    "one-henon": ["tsdynamics"],
    "diagram": ["tsdynamics", "pynamicalsys"],
}
SWEPT = {"neuron": "a", "henon": "a", "lorenz": "rho", "logistic": "mu"}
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
        if job.settling:
            return ch.bifurcation(
                system, orbits=1, transient=job.settling, time=job.time - job.settling
            )
        return ch.spectrum(system, time=job.time, transient=0)

    def answers(values):
        result = run(values)
        return (result.density @ result.x if job.settling else result.exponent).values

    return measure(job, run, answers)


def row(name, theirs, own):
    if theirs is None:
        return f"| {name} | not installed | | |"
    gap = np.nanmedian(np.abs(np.array(own["answers"])[:: theirs["thinning"]] - theirs["answers"]))
    if not gap < 0.03:
        sys.exit(f"{name} disagrees with chaos_nb: the median difference is {gap}")
    return f"| {name} | {theirs['time']:.3g} | {theirs['time'] / own['time']:.3g} | {gap:.0e} |"


def in_a_new_process(setup, call):
    code = f"import time, {setup}; start = time.perf_counter()\n"
    code += f"{call}; print(time.perf_counter() - start)"
    with TemporaryDirectory() as cache:  # for bytecode, which an installed package has
        env = os.environ | {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        runs = [subprocess.check_output([sys.executable, "-c", code], env=env) for _ in range(5)]
    return min(map(float, runs))


def report(peers):
    for name, job in JOBS.items():
        own = ours(job)
        print(f"\n| {job.title} | {job.unit} | times ours | median difference |\n|---|--:|--:|--:|")
        print(f"| **chaos_nb** | {own['time']:.3g} | 1 | |")
        if name in ("neuron", "henon"):
            print(row("bare kernel", measure(job, *[bare.prepare(job)] * 2), own))
        for peer in RIVALS[name]:
            print(row(peer, peers("peers", name, peer), own), flush=True)
    print("\n| In a new process | seconds |\n|---|--:|")
    for module in ("xarray", "chaos_nb"):
        print(f"| `import {module}` | {in_a_new_process('os', f'import {module}'):.3f} |")
    for title, call in FIRST_CALLS.items():
        print(f"| from {title} | {in_a_new_process('numpy as np, chaos_nb as ch', call):.3f} |")
