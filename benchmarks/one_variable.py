"""The peers' exponents per sample, for each of their configurations and each series in a file."""

import json
import sys
import warnings

import nolds
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from benchmarks.surrogates import with_pysindy, with_reservoirpy


def learned(peer, x, window):
    run = sliding_window_view(x, window)[None]
    return [e[0] for e in peer(run, np.zeros((1, 0)), np.zeros((1, 0)), run[:, -50:])]


def rosenstein(x):
    options = {"lag": 1, "min_tsep": 10, "fit": "poly"}
    return [nolds.lyap_r(x, m, trajectory_len=n, **options) for m in (2, 4, 7) for n in (4, 8, 20)]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    arrays, found = dict(np.load(sys.argv[1])), {"Rosenstein": [], "pysindy": [], "reservoirpy": []}
    for delay, x in zip(arrays.pop("delays"), arrays.values(), strict=True):
        x = ((x - x.mean()) / x.std() / 2)[::delay][:2500]
        each = {
            "Rosenstein": rosenstein(x),
            "pysindy": [e for window in (1, 2, 3) for e in learned(with_pysindy, x, window)],
            "reservoirpy": learned(with_reservoirpy, x, 3),
        }
        for name, exponents in each.items():
            found[name].append([e / delay if np.isfinite(e) else None for e in exponents])
    print(json.dumps(found))
