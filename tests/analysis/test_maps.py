"""Known exponents and diagrams of maps, and the traps on the way to them."""

import math

import numpy as np
import pytest
from numpy import log
from numpy.testing import assert_allclose, assert_array_equal

import chaos_nb as ch
from chaos_nb import Status
from chaos_nb.systems import coupled_logistic, henon, ikeda, logistic, neuron


@ch.Map
def tent(x=0.3):
    if x < 0.5:
        return 2 * x
    return 2 * (1 - x)


@ch.Map
def standard(x=0.01, p=0.0, *, k=1.0):
    p = (p + k * math.sin(x)) % (2 * math.pi)
    return (x + p) % (2 * math.pi), p


ricker = ch.Map(lambda x=1.0, *, r=2.2: x * np.exp(r * (1 - x)))


@pytest.mark.parametrize(
    ("system", "expected"),
    [
        (logistic, [log(2)]),
        (logistic.at(mu=3.2), [-0.91629]),
        (logistic.at(x=0.5), [log(2)]),
        (logistic.at(x=0), [log(2)]),
        (henon, [0.41922, -1.62319]),
        (ikeda, [0.5075, -0.7182]),
        (coupled_logistic, [0.408, 0.334]),
        (tent, [log(2)]),
        (ricker, [-0.76687]),
        (ch.Map(lambda x=0.25: 2 * x % 1), [log(2)]),
        (ch.Map(lambda x=0.3: 1 / x % 1), [np.pi**2 / 6 / log(2)]),
        (ch.Map(lambda x=0.5, y=0.5: ((2 * x + y) % 1, (x + y) % 1)), [0.962424, -0.962424]),
        (ch.Map(lambda x=1.0, y=1.0: (0.5 * x, 0.9 * y)), log([0.9, 0.5])),
    ],
    ids=repr,
)
def test_default_spectra(system, expected):
    whole, largest = ch.spectrum(system), ch.lyapunov(system)
    assert np.all(abs(whole.exponent - expected) <= 3 * whole.error + 1e-5)
    assert whole.error.max() < 0.01 * max(1, expected[0]) > largest.error
    assert abs(largest.exponent - expected[0]) <= 3 * largest.error + 1e-5
    for result in (whole, largest):
        assert result.error.max() <= max(0.003, 0.005 * np.abs(expected).max())
        assert result.status == Status.OK and result.chaotic == (expected[0] > 0)


def test_a_diverged_cell_leaves_the_others_alone():
    system = logistic.at(mu=[3.2, 4.5, 4])
    result = ch.lyapunov(system)
    assert_allclose(result.exponent, [-0.91629, np.nan, log(2)], atol=2e-3)
    assert list(result.chaotic) == [False, False, True]
    diagram, orbit = ch.bifurcation(system), ch.trajectory(system, 100)
    for each in (result, diagram, orbit):
        assert list(each.status) == [Status.OK, Status.DIVERGED, Status.OK]
    assert_allclose(diagram.density.sum("x", skipna=False), [1, np.nan, 1])
    assert diagram.x[0] > 0 and diagram.x[-1] < 1 and orbit.x[1].isnull().all()


@pytest.mark.parametrize(
    "call", [ch.lyapunov, ch.spectrum, ch.bifurcation, lambda s: ch.trajectory(s, 99)]
)
def test_a_call_in_which_everything_diverges_says_so(call):
    with pytest.raises(ValueError, match="Every orbit of logistic.*diverged"):
        call(logistic.at(mu=[4.5, 5]))


def test_rounding_never_traps_a_long_orbit():
    assert_allclose(ch.lyapunov(logistic, time=1e8).exponent, log(2), atol=1e-6)


def test_without_jitter_the_orbit_is_the_exact_one():
    assert_allclose(ch.lyapunov(logistic.at(x=0.5), jitter=0).exponent, log(4))


@pytest.mark.parametrize("jitter", [0, 1e-6])
def test_superstable(jitter):
    result = ch.lyapunov(logistic.at(mu=2), jitter=jitter)
    assert result.exponent < -30 and result.status == Status.OK and not result.chaotic


def test_the_tent_maps_density_is_flat():
    assert_allclose(ch.bifurcation(tent, bins=20).density, 1 / 20, rtol=0.1)


def test_a_start_on_a_symmetry_line():
    result = ch.lyapunov(coupled_logistic.at(x=0.3, y=0.3), time=1e6)
    assert_allclose(result.exponent, 0.408, atol=0.003)


def test_tangents_align_during_the_transient():
    shear = ch.Map(lambda x=0.0, y=0.0: (0.5 * x, x + 2 * y))
    result = ch.spectrum(shear, jitter=0, transient=100, time=10)
    assert_allclose(result.exponent, [log(2), -log(2)], atol=1e-9, rtol=0)


def test_part_of_a_spectrum():
    result = ch.spectrum(ch.Map(lambda x=0.0, y=0.0, z=0.0: (0.5 * x, 2 * y, 3 * z)), 2, jitter=0)
    assert_allclose(result.exponent, log([3, 2]))
    assert np.isnan(result.dimension)


def test_a_diagram_leaves_an_unstable_start():
    column = ch.bifurcation(ricker.at(r=[1.5, 2.2, 2.4])).density.sel(r=2.2)
    halves = column.where(column.x < 1, 0), column.where(column.x > 1, 0)
    assert_allclose([2 * (half * half.x).sum() for half in halves], [0.497059, 1.502941], atol=1e-5)


def test_a_diagram_shows_both_attractors():
    cubic = ch.Map(lambda x=(-1, 1): 1.5 * x - x**3)
    density = ch.bifurcation(cubic, limits=(-1, 1)).density
    shares = [density.where(abs(density.x - x) < 0.01).sum() for x in (-0.7071, 0.7071)]
    assert min(shares) > 0.3 and np.isclose(sum(shares), 1)


def test_a_diagram_counts_only_the_orbits_that_stay():
    squaring = ch.Map(lambda x=(0, 2): x * x)
    density = ch.bifurcation(squaring, limits=(0, 2), bins=10, transient=0, time=50).density
    assert density[6:].sum() == 0 and np.isclose(density.sum(), 1)


def test_a_diagram_is_the_histogram_of_the_trajectory():
    system, options = henon.at(x=(0, 0.1)), {"transient": 7, "orbits": 3}
    y = ch.trajectory(system, 499, **options).y.values.ravel()
    density = ch.bifurcation(
        system, "y", bins=30, limits=(-0.5, 0.5), time=500, jitter=0, **options
    ).density
    shares = np.maximum(0, 1 - 30 * np.abs(y[:, None] - density.y.values))
    assert_allclose(density, shares.mean(axis=0), atol=1e-6)


@pytest.mark.parametrize("size", [2, 3, 5])
def test_against_the_textbook_algorithm(size):
    rng = np.random.default_rng(size)
    weights, start = 1.5 * rng.normal(size=(size, size)), rng.normal(size=size)
    system = ch.Map(lambda x=start: np.sin(weights @ x))
    frame, total = np.eye(size), 0
    for t, x in enumerate(ch.trajectory(system, 5999).x.values):
        frame, r = np.linalg.qr(np.cos(weights @ x)[:, None] * weights @ frame)
        total += (t >= 2000) * log(np.abs(np.diag(r))) / 4000
    ours = ch.spectrum(system, jitter=0, transient=2000, time=4000).exponent
    assert_allclose(ours, np.sort(total)[::-1], atol=1e-3)
    assert_allclose(ours.sum(), total.sum(), atol=1e-9)


def test_errors_are_honest():
    result = ch.lyapunov(henon, orbits=2000, time=10_000)
    assert 0.92 < (abs(result.exponent - 0.41922) < 2 * result.error).mean() < 0.99


def test_the_standard_map():
    result = ch.spectrum(standard, time=1e7)
    assert 0.09 < result.exponent[0] < 0.13 and abs(result.exponent.sum()) < 1e-9
    assert result.dimension == 2


@pytest.mark.parametrize("time", [None, 100, 10_000])
def test_tori_are_not_chaotic(time):
    island = standard.at(k=0.3, x=3.0, p=np.linspace(0.05, 0.8, 40))
    circle = ch.Map(lambda x=0.1, *, w=0.3: (x + w - 0.12 * np.sin(2 * np.pi * x)) % 1)
    for system in (island, standard.at(k=0), circle.at(w=np.linspace(0, 1, 200))):
        result = ch.lyapunov(system, time=time)
        assert not result.chaotic.any()


def test_a_slow_escape_is_no_chaos():
    linear = ch.Map(lambda x=1.0, *, a=1.0: a * x + 0.1).at(a=[0.5, 1, 1.001, 1.01, 2])
    result = ch.lyapunov(linear)
    assert not result.chaotic.any()
    assert list(result.status == Status.DIVERGED) == [False, False, True, True, True]
    assert ch.bifurcation(linear.at(a=[0.5, 1.01])).x.max() < 1


def test_a_slow_system_gets_the_time_it_needs():
    @ch.Map
    def euler(x=1.0, y=1.0, z=20.0, *, h=0.002):
        return x + h * 10 * (y - x), y + h * (x * (28 - z) - y), z + h * (x * y - 8 / 3 * z)

    result = ch.lyapunov(euler)
    assert result.chaotic and abs(result.exponent / 0.002 - 0.92) < 0.1


def test_an_overflowing_sigmoid_is_harmless():
    result = ch.lyapunov(neuron.at(eps=1e-4, a=np.linspace(0.2, 1, 30)))
    assert not result.exponent.isnull().any()
    assert_allclose(result.exponent.median(), log(0.85))


def test_flat_stretches():
    clipped = ch.Map(lambda x=5.0, y=0.0: (np.clip(3.9 * x * (1 - x), 0.01, 1), 0 * y))
    exponent = ch.spectrum(clipped).exponent  # the first step is flat, but the attractor is not
    assert_allclose(exponent, [0.496, -np.inf], atol=0.01)
    assert ch.lyapunov(ch.Map(lambda x=0.3: min(4 * x * (1 - x), 0.9))).exponent == -np.inf
    assert ch.lyapunov(ch.Map(lambda x=0.3: x * abs(x) ** 0.5)).exponent == -np.inf


def test_an_orbit_that_passes_through_nan_is_lost():
    forgiving = ch.Map(lambda x=0.5, *, a=1.0: np.where(x > -9, np.sqrt(x - a), 0.5))
    assert ch.lyapunov(forgiving.at(a=[0, 1])).status[1] == Status.DIVERGED


def test_the_kaplan_yorke_dimension():
    dimension = ch.spectrum(henon.at(a=[0.2, 1.4, 3])).dimension
    assert_allclose(dimension, [0, 1.258, np.nan], atol=0.005)


def test_psnr():
    a, b = np.zeros((2, 2), np.uint8), np.array([[0, 0], [0, 255]], np.uint8)
    assert ch.psnr(a, b) == ch.psnr(b, a) == pytest.approx(10 * np.log10(4))
    one, other = (ch.bifurcation(logistic.at(mu=[3.5, 3.9]), limits=(0, top)) for top in (1, 2))
    assert_array_equal(ch.psnr(one, one), np.inf)
    for pair, message in [((one, other), "limits"), ((a, a[0]), "shapes"), ((a, a + 0.5), "whole")]:
        with pytest.raises(ValueError, match=message):
            ch.psnr(*pair)
