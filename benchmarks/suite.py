"""Exponents from one noisy variable, of systems that the methods were not developed on."""

import os
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd

import chaos_nb as ch
from chaos_nb import systems
from chaos_nb.series.delays import choose_delay
from chaos_nb.series.series import as_series

NOISES, SEEDS = (0, 0.01, 0.05), range(1, 4)  # seed 0 is for finding faults
MAP_SAMPLES, FLOW_SAMPLES = 2000, 5000


class Case(NamedTuple):
    system: ch.System
    dt: float | None = None


@ch.Map
def delayed_logistic(x=0.3, y=0.3, *, r=2.1):
    return r * x * (1 - y), x


@ch.Flow
def forced_triode(t, x=1.0, v=0.0):
    return v, (1 - x * x) * v - x + 0.5 * np.cos(1.6 * t)


CASES = {
    "Ricker": Case(systems.ricker),
    "Lozi": Case(systems.lozi),
    "Ikeda": Case(systems.ikeda.at(u=0.8)),
    "cubic map": Case(ch.Map(lambda x=0.3: 2.52 * x * (1 - x * x))),
    "Chua": Case(systems.chua, 0.1),
    "Duffing": Case(systems.duffing, 0.5),
    "Sprott B": Case(ch.Flow(lambda x=0.1, y=0.2, z=0.3: (y * z, x - y, 1 - x * y)), 0.3),
    "Halvorsen": Case(
        ch.Flow(
            lambda x=-5.0, y=0.0, z=0.0: (
                -1.4 * x - 4 * y - 4 * z - y * y,
                -1.4 * y - 4 * z - 4 * x - z * z,
                -1.4 * z - 4 * x - 4 * y - x * x,
            )
        ),
        0.1,
    ),
    "Henon, a cycle": Case(systems.henon.at(a=1.24)),
    "van der Pol": Case(systems.van_der_pol.at(mu=2), 0.3),
    "delayed logistic": Case(delayed_logistic),
    "forced triode": Case(forced_triode, 0.4),
}


def samples(name, noise, seed):
    system, dt = CASES[name]
    time, first = FLOW_SAMPLES * dt if dt else MAP_SAMPLES, next(iter(system.variables))
    run = ch.trajectory(system, time, transient=time, dt=dt, jitter=1e-3, seed=seed)[first].values
    return run + noise * run.std() * np.random.default_rng(seed).normal(size=len(run))


def truth(name):
    """Per sample."""
    found = ch.lyapunov(CASES[name].system, progress=False)
    is_zero = abs(found.exponent) <= 2.001 * found.error
    return 0.0 if is_zero else float(found.exponent) * (CASES[name].dt or 1)


def ours(job):
    x, rows = samples(*job), []
    warnings.simplefilter("ignore")
    for route in ("neighbours", "learned"):
        row = {"exponent": np.nan, "error": np.nan, "chaotic": False}
        try:
            source = x if route == "neighbours" else ch.learn(x, seed=job[2], progress=False)
            found = ch.lyapunov(source, progress=False)
            row = {name: found[name].item() for name in (*row, "status")}
        except ValueError:
            pass
        rows.append(dict(zip(("name", "noise", "seed"), job, strict=True)) | {"route": route} | row)
    return rows


def theirs(peers, true):
    """Relative errors (peer, series), of the best configuration for each noise and kind."""
    jobs = [(name, noise) for name in CASES if true[name] > 0 for noise in NOISES]
    with TemporaryDirectory() as folder:
        series = [samples(*job, SEEDS[0]) for job in jobs]
        delays = [choose_delay(as_series(x)) for x in series]
        np.savez(f"{folder}/suite.npz", *series, delays=delays)
        found = peers("one_variable", f"{folder}/suite.npz")
    groups = pd.Series([f"{noise} {bool(CASES[name].dt)}" for name, noise in jobs])
    for peer, exponents in found.items():
        errors = (
            pd.DataFrame(exponents, dtype=float).div([true[name] for name, _ in jobs], axis=0) - 1
        )
        errors = errors.abs().fillna(1).groupby(groups)
        yield peer, np.concatenate([part[part.median().idxmin()] for _, part in errors])


def report(peers):
    true = {name: truth(name) for name in CASES}
    jobs, table = [(name, noise, seed) for seed, noise, name in product(SEEDS, NOISES, CASES)], []
    with ProcessPoolExecutor(os.cpu_count(), get_context("spawn")) as pool:
        for rows in pool.map(ours, jobs):
            table += rows
            print(true[rows[0]["name"]], *rows, file=sys.stderr)
    table = pd.DataFrame(table).assign(true=lambda rows: rows.name.map(true))
    table["miss"] = (table.exponent - table.true).abs()
    print("\n| Route | noise | false chaos | chaos found | within two errors | median error |")
    print("|---|---|--:|--:|--:|--:|")
    whole = pd.concat(
        [table.assign(noise=table.noise.map("{:.0%}".format)), table.assign(noise="all")]
    )
    for (route, noise), rows in whole.groupby(["route", "noise"], sort=False):
        wild, tame = rows[rows.true > 0], rows[rows.true <= 0]
        covered, error = (
            np.mean(rows.miss <= 2 * rows.error),
            (wild.miss / wild.true).fillna(1).median(),
        )
        print(
            f"| {route} | {noise} | {tame.chaotic.sum()} of {len(tame)} "
            f"| {wild.chaotic.mean():.0%} | {covered:.0%} | {error:.1%} |"
        )
    for peer, errors in theirs(peers, true):
        print(f"| {peer} | all | | | | {np.median(errors):.1%} |")
