"""Other ways to learn a map, run among the peers: `python -m benchmarks.surrogates FILE`.

The file holds runs (run, time, component), their settings, and the settings, starts and true
exponents to be judged at. Each peer gets the best of several configurations, against the truth.
"""

import json
import sys
import warnings
from itertools import product

import numpy as np


def largest_exponent(step, state, steps=2000):
    """By the separation of two orbits, for states (cell, component)."""
    other, total = state + 1e-8, 0
    for number in range(300 + steps):
        state, other = step(state), step(other)
        apart = np.linalg.norm(other - state, axis=1, keepdims=True) + 1e-300
        other = state + (other - state) * 1e-8 / apart
        total += (number >= 300) * np.log(apart[:, 0] / 1e-8)
    return total / steps


def with_pysindy(runs, settings, asked, starts):
    import pysindy

    inputs = np.c_[
        runs[:, :-1].reshape(-1, runs.shape[2]), settings.repeat(runs.shape[1] - 1, axis=0)
    ]
    following = runs[:, 1:].reshape(-1, runs.shape[2])
    for degree in (3, 5, 7):
        library = pysindy.PolynomialLibrary(degree).fit(inputs)
        fitted = pysindy.STLSQ(threshold=1e-3, alpha=1e-10).fit(
            library.transform(inputs), following
        )

        def step(state, powers=library.powers_, coefficients=fitted.coef_):
            return (np.c_[state, asked][:, None] ** powers).prod(axis=2) @ coefficients.T

        yield largest_exponent(step, starts[:, -1])


def with_reservoirpy(runs, settings, asked, starts):
    from reservoirpy.nodes import Reservoir, Ridge

    inputs = np.concatenate(
        [runs[:, :-1], settings[:, None].repeat(runs.shape[1] - 1, axis=1)], axis=2
    )
    skip = min(20, runs.shape[1] // 3)
    for radius, scaling, ridge in product((0.01, 0.3), (0.5, 2, 8), (1e-8, 1e-4)):
        pool = Reservoir(
            200,
            sr=radius,
            input_scaling=scaling,
            input_connectivity=1.0,
            bias=np.linspace(-2, 2, 200),
            seed=0,
        )
        pool.initialize(inputs[0])
        inner, outer = pool.W, np.asarray(pool.Win)

        def driven(series, inner=inner, outer=outer, bias=pool.bias):  # all runs at once
            states = [np.zeros((len(series), 200))]
            for now in series.swapaxes(0, 1):
                states.append(np.tanh(states[-1] @ inner.T + now @ outer.T + bias))
            return np.stack(states[1:], axis=1)

        seen = driven(inputs)[:, skip:].reshape(-1, 200)
        out = Ridge(ridge=ridge).fit(seen, runs[:, 1 + skip :].reshape(len(seen), -1))

        def step(state, out=out, inner=inner, outer=outer, bias=pool.bias):
            return np.tanh(
                state @ inner.T + np.c_[state @ out.Wout + out.bias, asked] @ outer.T + bias
            )

        warm = np.concatenate([starts, asked[:, None].repeat(starts.shape[1], axis=1)], axis=2)
        yield largest_exponent(step, driven(warm)[:, -1], 1000)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    *data, truth = np.load(sys.argv[1]).values()
    found = {}
    for name, peer in [("pysindy", with_pysindy), ("reservoirpy", with_reservoirpy)]:
        errors = [
            np.nan_to_num(np.abs(exponents - truth), nan=1).clip(max=1) for exponents in peer(*data)
        ]
        found[name] = min(errors, key=np.mean).tolist()
    print(json.dumps(found))
