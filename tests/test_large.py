"""Systems that run as looped programs: large ones, and those that call Python."""

import pickle

import numpy as np
import pytest
import scipy.special
import xarray as xr
from numpy.testing import assert_allclose

import chaos_nb as ch
from chaos_nb import systems
from chaos_nb.engine.lanes import _kernel
from chaos_nb.engine.programs import Program


def opaque(kind, function):
    with pytest.warns(UserWarning, match="called from Python"):
        return kind(function)


def test_lorenz96():
    largest, whole = ch.lyapunov(systems.lorenz96), ch.spectrum(systems.lorenz96)
    assert abs(largest.exponent - 1.66) < 3 * largest.error + 0.005 and largest.error < 0.02
    assert abs(whole.exponent[0] - 1.66) < 3 * whole.error[0] + 0.005
    assert_allclose(whole.exponent.sum(), -36)
    assert 23 < whole.dimension < 26


def test_kuramoto_sivashinsky():
    result = ch.spectrum(systems.kuramoto_sivashinsky, 8)
    assert 0.043 - 3 * result.error[0] < result.exponent[0] < 0.048 + 3 * result.error[0]
    assert result.chaotic and result.error[0] < 0.003
    assert abs(result.dimension - 5.2) < 0.15


def test_a_lattice_of_tent_maps_has_an_exact_spectrum():
    @ch.Map
    def lattice(x=np.linspace(0.1, 0.9, 50)):
        y = 2 * np.minimum(x, 1 - x)
        return 0.8 * y + 0.1 * (np.roll(y, 1) + np.roll(y, -1))

    volume = np.log(2 * (0.8 + 0.2 * np.cos(2 * np.pi * np.arange(50) / 50))).sum()
    assert_allclose(ch.spectrum(lattice, time=300).exponent.sum(), volume)


CALLS = {
    "trajectory": lambda s: ch.trajectory(s, 20, orbits=2),
    "lyapunov": lambda s: ch.lyapunov(s, time=30, transient=5, details=True),
    "spectrum": lambda s: ch.spectrum(s, time=30, transient=5, orbits=2),
    "bifurcation": lambda s: ch.bifurcation(s, time=30, transient=5, orbits=3),
}
SMALL = {
    "map": systems.ikeda.at(u=[0.7, 0.9]),
    "vector map": ch.Map(lambda x=np.linspace(0.1, 0.7, 6): np.sin(2 * x + np.roll(x, 1))),
    "flow": systems.rossler.at(c=[4, 5.7]),
    "jumps": ch.Flow(lambda t, x=1.0, v=0.0: (v, np.cos(t) - 0.1 * v - np.sign(x))),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
@pytest.mark.parametrize("system", SMALL.values(), ids=SMALL)
def test_looped_and_unrolled_programs_give_the_same_bits(system, call, monkeypatch):
    unrolled = call(system)
    monkeypatch.setattr(Program, "unrolled", False)
    monkeypatch.setattr("chaos_nb.engine.lanes._kernel", _kernel.__wrapped__)
    xr.testing.assert_identical(call(system), unrolled)


def test_finite_differences_agree_with_derivatives():
    grid = np.linspace(-3, 3, 6001)
    table = opaque(
        ch.Map, lambda x=0.1, y=0.1: (np.interp(x, grid, 1 - 1.4 * grid**2) + y, 0.3 * x)
    )
    result = ch.spectrum(pickle.loads(pickle.dumps(table)))
    assert np.all(abs(result.exponent - [0.41922, -1.62319]) < 3 * result.error)

    def cycle(x=2.0, v=0.0, *, mu=1.0):
        return v, mu * (1 - scipy.special.eval_legendre(1, x) ** 2) * v - x

    ours, exact = (
        ch.spectrum(s, time=100, transient=50)
        for s in (opaque(ch.Flow, cycle), systems.van_der_pol)
    )
    assert_allclose(ours.exponent, exact.exponent, atol=1e-4)


def test_python_errors_in_an_untraced_function():
    def picky(x=0.5, *, r=0.5):
        if float(scipy.special.j0(x)) < 0:
            raise ValueError("outside the domain")
        return {0.5: r * x, 2: r * x}[r]

    system = opaque(ch.Map, picky)
    assert list(ch.lyapunov(system.at(r=[0.5, 2])).status) == [ch.Status.OK, ch.Status.DIVERGED]
    with pytest.raises(KeyError):
        ch.lyapunov(system.at(r=3))
    assert_allclose(ch.lyapunov(system).exponent, np.log(0.5))


def test_a_dense_network_is_left_to_numpy():
    weights = np.random.default_rng(0).normal(size=(250, 250)) / 250**0.5
    system = opaque(ch.Map, lambda x=np.zeros(250): 0.5 * np.tanh(weights @ x))
    expected = np.log(0.5 * np.abs(np.linalg.eigvals(weights)).max())
    assert_allclose(ch.lyapunov(system, time=2000).exponent, expected, atol=2e-3)
