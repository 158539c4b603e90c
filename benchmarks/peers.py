"""The same jobs in other libraries and by hand: `python -m benchmarks.peers JOB PEER`.

Runs in the peers' environment and prints JSON. Every peer gets one process per core.
"""

import importlib.util
import json
import multiprocessing
import os
import sys
from functools import cache, partial

import numpy as np

from benchmarks.jobs import JOBS, measure

K, ALPHA, EPS, B = 0.85, 1.2, 0.036, 0.3


# Written by hand, once, for NumPy arrays, JAX arrays and numba scalars.
def by_hand(system, xp):
    def neuron(state, a):
        x, total = state
        fired = 1 / (1 + xp.exp(-x / EPS))
        slope = K - ALPHA / EPS * fired * (1 - fired)
        return K * x - ALPHA * fired + a, total + xp.log(xp.abs(slope))

    def henon(state, a):  # one tangent vector; the second exponent is ln b minus the first
        x, y, u, v, total = state
        u, v = v - 2 * a * x * u, B * u
        norm = xp.sqrt(u * u + v * v)
        return 1 - a * x * x + y, B * x, u / norm, v / norm, total + xp.log(norm)

    return {"neuron": (neuron, (0.1, 0.0)), "henon": (henon, (0.1, 0.1, 0.6, 0.8, 0.0))}[system]


def exponents(job, totals):
    first = np.asarray(totals) / job.time
    return np.c_[first, np.log(B) - first] if job.system == "henon" else first


def with_numpy(job):
    step, start = by_hand(job.system, np)

    def run(a):
        state = start
        for _ in range(job.time):
            state = step(state, a)
        return exponents(job, state[-1])

    return run


def with_jax(job):
    import jax

    jax.config.update("jax_enable_x64", True)
    step, start = by_hand(job.system, jax.numpy)

    @jax.jit
    def totals(a):
        state = tuple(jax.numpy.full_like(a, s) for s in start)
        return jax.lax.fori_loop(0, job.time, lambda _, s: step(s, a), state)[-1]

    return lambda a: exponents(job, totals(a))


def with_numba(job):
    import numba

    step, start = by_hand(job.system, np)
    step, steps = numba.njit(step, fastmath=True), job.time

    @numba.njit(fastmath=True)
    def total(a):
        state = start
        for _ in range(steps):
            state = step(state, a)
        return state[-1]

    return lambda values: exponents(job, [total(a) for a in values])


def with_pynamicalsys(job):
    import numba
    from pynamicalsys import DiscreteDynamicalSystem

    if job.settling:
        diagram = DiscreteDynamicalSystem(model="logistic map").bifurcation_diagram
        return lambda mu: diagram([0.3], 0, mu, job.time, transient_time=job.settling)[1]
    if job.system == "henon":
        henon = DiscreteDynamicalSystem(model="henon map")
        return lambda values: [henon.lyapunov([0.1, 0.1], job.time, [a, B], "ER") for a in values]

    @numba.njit
    def step(u, p):
        return np.array([K * u[0] - ALPHA / (1 + np.exp(-u[0] / EPS)) + p[0]])

    @numba.njit
    def slope(u, p, *_):
        fired = 1 / (1 + np.exp(-u[0] / EPS))
        return np.array([[K - ALPHA / EPS * fired * (1 - fired)]])

    neuron = DiscreteDynamicalSystem(
        mapping=step, jacobian=slope, system_dimension=1, number_of_parameters=1
    )
    return lambda values: [neuron.lyapunov([0.1], job.time, [a]) for a in values]


# Each peer has the loosest tolerance, in powers of ten down from 1e-3, at which its Lorenz
# exponents move by less than 0.002 from those at 1e-6. It renormalises as seldom as is safe.
def with_tsdynamics(job, rtol=1e-5):
    import tsdynamics as ts

    if job.settling:
        options = {"points_per_value": job.time - job.settling, "transient": job.settling}
        logistic = ts.systems.Logistic()
        return lambda mu: ts.analysis.orbit_diagram(logistic, "r", mu, ic=[0.3], **options).points

    def run(value):
        if job.system == "henon":
            return ts.analysis.lyapunov_spectrum(ts.systems.Henon(a=value), n=job.time, transient=0)
        options = {"dt": 1.25, "solver": "dop853", "rtol": rtol, "atol": rtol}
        system = ts.systems.Lorenz(rho=value)
        return ts.analysis.lyapunov_spectrum(system, final_time=job.time, transient=0, **options)

    return lambda values: [run(float(value)).exponents for value in values]


def with_heyoka(job, tol=1e-3, batch=8, interval=1.25):
    import heyoka as hy

    x, y, z = hy.make_vars("x", "y", "z")
    field = [(x, 10 * (y - x)), (y, x * (hy.par[0] - z) - y), (z, x * y - 8 / 3 * z)]
    system = hy.var_ode_sys(field, hy.var_args.vars)
    solver = hy.taylor_adaptive_batch(system, np.ones((3, batch)), tol=tol, compact_mode=False)

    def run(values):  # one QR for all batches, so that Python's share is small
        values, total = values.reshape(-1, batch), 0
        states = np.zeros((len(values), 12, batch))
        states[:, [0, 1, 2, 3, 7, 11]] = 1
        for _ in range(round(job.time / interval)):
            for state, rho in zip(states, values, strict=True):
                solver.state[:], solver.pars[0] = state, rho
                solver.propagate_for(interval)
                state[:] = solver.state
            q, r = np.linalg.qr(np.moveaxis(states[:, 3:].reshape(-1, 3, 3, batch), -1, 1))
            states[:, 3:] = np.moveaxis(q, 1, -1).reshape(-1, 9, batch)
            total += np.log(np.abs(np.diagonal(r, axis1=-2, axis2=-1)))
        return total.reshape(-1, 3) / job.time

    return run


# name: (set-up, thinning)
PEERS = {
    "pynamicalsys": (with_pynamicalsys, 64),
    "numpy": (with_numpy, 2),
    "jax": (with_jax, 4),
    "numba": (with_numba, 4),
    "tsdynamics": (with_tsdynamics, 16),
    "heyoka": (with_heyoka, 2),
}


@cache
def prepared(job, peer):
    return PEERS[peer][0](JOBS[job])


def work(job, peer, values):
    prepared(job, peer)(values)


def answers(job, peer, values):
    found = np.asarray(prepared(job, peer)(values))
    return found.reshape(len(values), -1).mean(axis=1) if JOBS[job].settling else found


if __name__ == "__main__":
    name, peer = sys.argv[1:]
    if not importlib.util.find_spec(peer):
        sys.exit(print("null"))
    cores = min(os.cpu_count(), (job := JOBS[name]).cells)
    with multiprocessing.get_context("spawn").Pool(cores) as pool:

        def shared(function, values):
            return pool.map(partial(function, name, peer), np.array_split(values, cores))

        thinning = 1 if job.settling else min(PEERS[peer][1], job.cells)
        run, check = partial(shared, work), lambda values: np.concatenate(shared(answers, values))
        print(json.dumps(measure(job, run, check, thinning)))
