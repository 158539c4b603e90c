"""Replica exchange next to Eryn, and the two computations of Nakata and Imaizumi."""

import sys
import time

import numpy as np

import chaos_nb as ch
from benchmarks.chains import BETAS, BOX, STEPS, TIME, TRANSIENT, WALKERS, WARMUP, summary

LENGTHS = {"time": TIME, "transient": TRANSIENT, "progress": False}


def timed(call, *arguments, **options):
    began = time.perf_counter()
    result = call(*arguments, **options)
    return time.perf_counter() - began, result


def ours(job):
    def run(seed):
        plan = {"betas": BETAS, "walkers": WALKERS, "warmup": WARMUP, "steps": STEPS, "seed": seed}
        if job == "neuron":
            seconds, result = timed(ch.landscape, ch.systems.neuron, BOX, **plan, **LENGTHS)
        else:
            seconds, result = timed(
                ch.replica_exchange, lambda a, **_: a, BOX, progress=False, **plan
            )
        return seconds, result.position.values[-1], result.value.values[-1]

    return summary(job, run)


def report(peers):
    print("\n| Replica exchange, 10 x 32 walkers | chaos_nb | Eryn | ratio |\n|---|--:|--:|--:|")
    for job in ("slope", "neuron"):
        own, theirs = ours(job), peers("chains", job)
        if abs(own["mean"] - theirs["mean"]) > 0.01:
            sys.exit(f"Eryn's mean value is {theirs['mean']}, and ours {own['mean']}")
        if job == "slope":
            title, a, b = "microseconds per proposal", own["per proposal"], theirs["per proposal"]
        else:
            title = "effective samples of the neuron per second"
            a, b = own["per second"], theirs["per second"]
        print(f"| {title} | {a:.3g} | {b:.3g} | {a / b:.3g} |", flush=True)

    three = {name: BOX[name] for name in ("a", "k", "eps")}
    grid = ch.systems.neuron.at(**{name: np.linspace(*ends, 200) for name, ends in three.items()})
    paper = {"move": "metropolis", "walkers": 1, "swap_every": 50, "steps": 100_000}
    print(f"\nThe paper's grid of 200^3 cells: {timed(ch.lyapunov, grid, **LENGTHS)[0]:.1f} s")
    seconds, _ = timed(ch.landscape, ch.systems.neuron, BOX, **paper, **LENGTHS)
    print(f"The paper's 100,000 steps of 10 replicas: {seconds:.1f} s")
