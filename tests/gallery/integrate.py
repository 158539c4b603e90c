"""Writes answers.csv: the largest exponent of each published system, found without chaos_nb.

    .venv/peers/bin/python tests/gallery/integrate.py [NAME ...]

Two orbits start 1e-7 apart, and are pulled back to that distance after every step. No derivative
is used. Flows are integrated by the eighth-order method of Dormand and Prince, with SciPy's
coefficients, at a tolerance of 1e-11, and positive variables in their logarithms. The error is
that of the mean of eight such pairs. It takes some minutes, and needs numba.
"""

import csv
import inspect
import sys
from pathlib import Path

import numba
import numpy as np
from published import GALLERY
from scipy.integrate import DOP853

ANSWERS = Path(__file__).with_name("answers.csv")
APART, TOLERANCE, PAIRS, CYCLES, ITERATIONS = 1e-7, 1e-11, 8, 4000, 1_000_000
A, B, C, E = (np.ascontiguousarray(a) for a in (DOP853.A, DOP853.B, DOP853.C, DOP853.E5[:-1]))
SIGNATURE = numba.void(numba.float64, numba.float64[::1], numba.float64[::1])


def compiled(entry, timed, size):
    """The function as f(t, state, out), in the logarithms of positive variables."""
    state = [f"np.exp(x[{i}])" if entry.positive else f"x[{i}]" for i in range(size)]
    lines = ["def f(t, x, out):", f"y = function({', '.join(['t'] * timed + state)})"]
    for i, x in enumerate(state):
        logarithmic = f"y[{i}] / {x}" if entry.cycle else f"np.log(y[{i}])"
        lines.append(f"out[{i}] = {logarithmic if entry.positive else f'y[{i}]'}")
    scope = {"np": np, "function": numba.njit(entry.function, error_model="numpy")}
    exec("\n    ".join(lines), scope)
    return numba.cfunc(SIGNATURE, error_model="numpy")(scope["f"])


@numba.njit
def attempt(f, t, h, pair, new, slopes, scale):
    """Puts a step of both orbits into `new`, and returns its error."""
    worst = 0.0
    for orbit in range(2):
        x, y = pair[orbit], new[orbit]
        for stage in range(len(C)):
            for i in range(len(x)):
                change = 0.0
                for earlier in range(stage):
                    change += A[stage, earlier] * slopes[earlier, i]
                y[i] = x[i] + h * change
            f(t + C[stage] * h, y, slopes[stage])
        for i in range(len(x)):
            change = error = 0.0
            for stage in range(len(C)):
                change, error = (
                    change + B[stage] * slopes[stage, i],
                    error + E[stage] * slopes[stage, i],
                )
            y[i] = x[i] + h * change
            worst = max(worst, abs(h * error) / scale[i] if np.isfinite(y[i]) else 1.0)
    return worst


@numba.njit
def separate(f, pair, t, until, cycle, scale, moved):
    """Advances a pair, and returns the logarithm of its separation. A map has the cycle 0."""
    new, slopes, h, total = pair.copy(), np.empty((len(C), pair.shape[1])), cycle / 1e3, 0.0
    while t < until:
        if cycle:
            h = min(h, cycle / 8, until - t + 1e-9 * cycle)
            error = attempt(f, t, h, pair, new, slopes, scale) / TOLERANCE
            taken, h = h, h * min(3, max(0.2, 0.8 * (error + 1e-30) ** (-1 / 6)))
            if error > 1 and taken > 1e-15 * t:
                continue
        else:
            taken = 1.0
            f(t, pair[0], new[0])
            f(t, pair[1], new[1])
        t, squares = t + taken, 0.0
        for i in range(len(scale)):
            squares += ((new[1, i] - new[0, i]) / scale[i]) ** 2
            moved[i] = max(moved[i], abs(new[0, i] - pair[0, i]))
        growth = np.sqrt(squares) / APART
        for i in range(len(scale)):
            pair[0, i], pair[1, i] = new[0, i], new[0, i] + (new[1, i] - new[0, i]) / growth
        total += np.log(growth)
    return total


def answer(entry):
    """The exponent, its error, and the logarithm of one pair's separation over its run."""
    arguments = inspect.signature(entry.function).parameters
    start = np.array([p.default for name, p in arguments.items() if name != "t"])
    f, rng = compiled(entry, "t" in arguments, len(start)), np.random.default_rng(0)
    start, cycle = np.log(start) if entry.positive else start, float(entry.cycle or 0)
    time = CYCLES * cycle or float(ITERATIONS)

    def pair_at(x, scale):
        return np.array([x, x + APART * scale * rng.normal(size=len(x)) / len(x) ** 0.5])

    scale, moved = np.full(len(start), max(np.abs(start).max(), 1.0)), np.zeros(len(start))
    separate(f, pair_at(start, scale), 0.0, time / 100, cycle, scale, moved)
    scale, rates = np.ones(len(start)) if entry.positive else 10 * moved, []
    for _ in range(PAIRS):
        pair = pair_at(start + 1e-6 * scale * rng.random(len(start)), scale)
        separate(f, pair, 0.0, time / 4, cycle, scale, moved)
        rates.append(separate(f, pair, time / 4, 1.25 * time, cycle, scale, moved) / time)
    return np.mean(rates), np.std(rates, ddof=1) / PAIRS**0.5, np.mean(rates) * time


if __name__ == "__main__":
    rows = {row[0]: row for row in csv.reader(ANSWERS.open())} if sys.argv[1:] else {}
    for name in sys.argv[1:] or GALLERY:
        rows[name] = [name, *(f"{number:.5g}" for number in answer(GALLERY[name]))]
        print(*rows[name], flush=True)
    with ANSWERS.open("w", newline="") as file:
        table = [["name", "exponent", "error", "growth"], *(rows[name] for name in GALLERY)]
        csv.writer(file, lineterminator="\n").writerows(table)
