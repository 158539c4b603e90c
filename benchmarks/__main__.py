"""Times the library next to its peers, checks that the answers agree, and prints the ratios."""

import argparse
import json
import subprocess
import sys

import numpy as np

import chaos_nb as ch
from benchmarks import bare
from benchmarks.jobs import JOBS, measure
from chaos_nb.engine.processor import Processor

RIVALS = dict.fromkeys(["neuron", "henon"], ["pynamicalsys", "numpy", "jax", "numba"])
SWEPT = {"neuron": "a", "henon": "a"}
FIRST_CALLS = {
    "a new map to its first exponent": (
        "ch.lyapunov(ch.Map(lambda x=0.1, *, r=3.0: x * np.exp(r * (1 - x))))"
    ),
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
    if not gap < 0.02:
        sys.exit(f"{name} disagrees with chaos_nb: the median difference is {gap}")
    return f"| {name} | {theirs['time']:.3g} | {theirs['time'] / own['time']:.3g} | {gap:.0e} |"


def first_call(call):
    code = "import time, numpy as np, chaos_nb as ch; start = time.perf_counter()\n"
    code += f"{call}; print(time.perf_counter() - start)"
    return min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(3))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", required=True, help="the Python that has the peers installed")
    parser.add_argument("jobs", nargs="*", default=list(JOBS), help=", ".join(JOBS))
    options, host = parser.parse_args(), Processor.host()
    print(f"{host.name}, {host.threads} threads, {host.width} lanes in a vector")
    for name in options.jobs:
        job = JOBS[name]
        own = ours(job)
        print(f"\n| {job.title} | {job.unit} | times ours | median difference |\n|---|--:|--:|--:|")
        print(f"| **chaos_nb** | {own['time']:.3g} | 1 | |")
        if name in ("neuron", "henon"):
            print(row("bare kernel", measure(job, bare.prepare(job)), own))
        for peer in RIVALS[name]:
            printed = subprocess.check_output([options.peers, "-m", "benchmarks.peers", name, peer])
            print(row(peer, json.loads(printed.splitlines()[-1]), own), flush=True)
    print()
    for title, call in FIRST_CALLS.items():
        print(f"From {title}, in a new process: {first_call(call):.3f} s")


main()
