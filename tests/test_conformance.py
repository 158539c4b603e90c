"""Every call on every kind of system. All have the same answers, by construction."""

import pickle
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pytest
import scipy.special
import xarray as xr
from numpy.testing import assert_allclose

import chaos_nb as ch


def hidden(x):
    return scipy.special.eval_legendre(1, x)  # x itself, but out of the tracer's sight


def learned():
    truth = ch.Map(lambda x=(0, 2), *, r=0.5: 1 + np.exp(-r) * (x - 1))
    return ch.learn(ch.trajectory(truth.at(r=np.linspace(0.4, 1.1, 8)), 3, orbits=10))


# Each relaxes to x = 1 at the rate r.
KINDS = {
    "map": lambda: ch.Map(lambda x=0.3, *, r=0.5: 1 + np.exp(-r) * (x - 1)),
    "forced map": lambda: ch.Map(lambda t, x=0.3, *, r=0.5: 1 + np.exp(-r) * (x - 1) + 0.5**t),
    "tied map": lambda: ch.Map(lambda x=0.3, *, r=0.5, k=0: 1 + k * (x - 1)).at(
        k=lambda r: np.exp(-r)
    ),
    "large map": lambda: ch.Map(
        lambda x=np.zeros(400), *, r=0.5: 1 + np.exp(-r) * (np.roll(x, 1) - 1)
    ),
    "untraced map": lambda: ch.Map(lambda x=0.3, *, r=0.5: 1 + np.exp(-r) * (hidden(x) - 1)),
    "learned map": learned,
    "flow": lambda: ch.Flow(lambda x=0.3, *, r=0.5: r * (1 - x)),
    "forced flow": lambda: ch.Flow(lambda t, x=0.3, *, r=0.5: r * (1 - x) + np.exp(-t)),
    "flow with a jump": lambda: ch.Flow(lambda x=0.3, *, r=0.5: r * (1 - x) + (x < 0.5)),
    "large flow": lambda: ch.Flow(lambda x=np.zeros(60), *, r=0.5: r * (1 - x)),
    "untraced flow": lambda: ch.Flow(lambda x=0.3, *, r=0.5: r * (1 - hidden(x))),
}


@pytest.mark.parametrize("make", KINDS.values(), ids=KINDS)
def test_every_call(make, tmp_path):
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        base = pickle.loads(pickle.dumps(make()))
    system, brief = base.at(r=[0.5, 1.0]), {"time": 20, "transient": 40}
    orbit, largest = ch.trajectory(system, 60), ch.lyapunov(system, orbits=2, details=True, **brief)
    whole, diagram = (
        ch.spectrum(system, 1, **brief),
        ch.bifurcation(system, limits=(0, 2), orbits=2, **brief),
    )
    samples = ch.landscape(base, {"r": (0.5, 1)}, betas=[1], walkers=4, steps=2, warmup=0, **brief)
    results = [orbit, largest, whole, diagram]

    assert_allclose(orbit.x.isel(time=-1), 1, atol=1e-3)
    assert_allclose(ch.trajectory(system.after(largest), 0).x, 1, atol=1e-3)
    for exponent in (largest.exponent, whole.exponent):
        assert_allclose(exponent + exponent.r, 0, atol=1e-3)
    assert_allclose((diagram.density * diagram.x).sum("x"), 1, atol=1e-3)
    assert_allclose(samples.value, -samples.position[..., 0], atol=1e-3)
    assert ch.psnr(diagram, diagram) == np.inf and not largest.chaotic.any()
    if system.rule.continuous:
        results += [ch.section(system, period=3, points=4, transient=40)]
        results += [ch.section(system, plane={"x": 0.9}, time=20, transient=0)]
        assert_allclose(results[-2].x, 1, atol=1e-3)
        assert_allclose(results[-1].x, 0.9, atol=1e-5)

    for result in results:
        assert (result.status == ch.Status.OK).all() and result.status.dims[0] == "r"
    for result in [*results, samples]:
        result.to_netcdf(tmp_path / "result.nc")
        xr.testing.assert_identical(xr.load_dataset(tmp_path / "result.nc"), result)
        plt.close(ch.plot(result).figure)


@pytest.mark.parametrize("name", dir(ch.systems))
def test_the_catalogue(name):
    system = getattr(ch.systems, name)
    assert ch.lyapunov(system).chaotic == (name != "van_der_pol")
    assert ("aligned" in (system._repr_latex_() or "")) == (system.rule.size <= 6)
