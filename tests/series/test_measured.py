"""What is said of recordings alone, against the equations that made them."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import butter, lfilter

import chaos_nb as ch
from chaos_nb import Regime, Status
from chaos_nb.systems import henon, logistic, lorenz, rossler

N = np.arange(4000)


def noisy(x, level, seed=0):
    return x + level * float(x.std()) * np.random.default_rng(seed).normal(size=x.shape)


@pytest.mark.parametrize("level", [0, 0.05])
@pytest.mark.parametrize(
    ("system", "time", "dt", "exponent"),
    [(henon, 3000, None, 0.419), (lorenz, 400, 0.02, 0.906), (rossler, 2000, 0.1, 0.0714)],
    ids=["henon", "lorenz", "rossler"],
)
def test_chaos_has_its_exponent(system, time, dt, exponent, level):
    found = ch.lyapunov(noisy(ch.trajectory(system, time, transient=100, dt=dt).x, level))
    assert found.chaotic and found.status == Status.OK
    assert abs(found.exponent - exponent) < min(2 * found.error, 0.25 * exponent)


NOISES = {
    "white": lambda w: w,
    "red": lambda w: lfilter([1], [1, -0.95], w),
    "a walk": np.cumsum,
    "a walk, saturating": lambda w: np.tanh(np.cumsum(w) / 20),
    "low-pass": lambda w: lfilter(*butter(4, 0.1), w),
    "a narrow band": lambda w: lfilter(*butter(2, [0.09, 0.11], "band"), w),
    "a resonance, distorted": lambda w: np.exp(lfilter([0.1], [1, -1.7, 0.9], w)),
}


@pytest.mark.parametrize("shape", NOISES.values(), ids=NOISES)
def test_noise_is_not_chaotic(shape):
    for seed in range(4):
        found = ch.regimes(shape(np.random.default_rng(seed).normal(size=1000 * (1 + seed))))
        assert found.regime == Regime.NONE and found.status == Status.UNDECIDED


@pytest.mark.parametrize("level", [0, 0.01, 0.05])
def test_regular_signals(level):
    tones = np.sin(0.31 * N) + 0.7 * np.sin(0.31 * np.sqrt(2) * N)
    assert ch.regimes(noisy(tones, level)).regime == Regime.QUASIPERIODIC
    harmonic = noisy(np.sin(0.31 * N) + 0.5 * np.sin(0.62 * N + 1), level)
    assert ch.regimes(harmonic).regime == Regime.PERIODIC and ch.lyapunov(harmonic).exponent == 0
    cycles = ch.trajectory(logistic.at(mu=[3.2, 3.5, 3.74, 3.835]), 1000, transient=1000).x
    assert list(ch.regimes(noisy(cycles, level)).period) == [2, 4, 5, 3]


def test_the_measured_diagram_and_section_are_the_equations():
    sweep = rossler.at(c=[2.5, 3.5, 4.0])
    series = ch.trajectory(sweep, 600, transient=1000, dt=0.4)
    for options in (
        {},
        {"plane": {"y": 0}},
        {"variable": "interval"},
        {"variable": lambda x, y, c: x * y / c},
    ):
        ours, true = (
            ch.bifurcation(s, limits=(-10, 15), **options).density for s in (series, sweep)
        )
        assert_allclose(*(d @ d[d.dims[-1]] for d in (ours, true)), atol=0.03)
    points = ch.section(series, plane={"y": 0}, points=5)
    assert points.x.shape == (3, 5) and abs(points.y).max() < 1e-9
    assert_array_equal(ch.section(series, period=2.0).time[0, :3], [1000, 1002, 1004])


def test_a_return_map_does_not_cross_a_gap():
    x = ch.trajectory(logistic, 200).x.values
    x[100] = np.nan
    now, later = ch.plot(ch.section(x)).lines[0].get_data()
    known = np.isfinite(now + later)
    assert known.sum() == 198
    assert_allclose(later[known], (4 * now * (1 - now))[known])


def test_tables_checkpoints_executors_and_files(tmp_path):
    runs = ch.trajectory(logistic.at(mu=[3.5, 3.9]), 600, transient=100).x
    table = pd.DataFrame({"drive": np.repeat([3.5, 3.9], 601), "v": runs.values.ravel()}).iloc[:-1]
    for call in (ch.lyapunov, ch.regimes, ch.bifurcation, ch.section):
        plain = call(table)
        with ThreadPoolExecutor(2) as pool:
            for _ in range(2):
                xr.testing.assert_identical(
                    call(table, executor=pool, checkpoint=tmp_path / call.__name__), plain
                )
        xr.testing.assert_equal(xr.open_dataset(plain.to_netcdf()), plain)
        assert ch.plot(plain).has_data() and plain.status.dims == ("drive",)
    with pytest.raises(ValueError, match="series"):
        ch.lyapunov(table.assign(v=1 - table.v), checkpoint=tmp_path / "lyapunov")


def test_what_makes_no_sense_for_a_series_is_refused():
    x = ch.trajectory(logistic, 200).x
    with pytest.raises(ValueError, match="`rtol` is for systems"):
        ch.lyapunov(x, rtol=1e-6)
    with pytest.raises(ValueError, match="as a map does"):
        ch.section(x, period=2)
    assert ch.lyapunov(x[:30]).status == Status.UNDECIDED
