"""`average`, and diagrams and sections of functions, against exact answers and SciPy."""

import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.integrate import solve_ivp
from scipy.special import ellipk

import chaos_nb as ch
from chaos_nb.systems import henon, logistic, lorenz, rossler

rotor = ch.Flow(lambda x=1.0, y=0.0, *, w=1.0: (-w * y, w * x))


def test_a_maps_average_is_that_of_its_orbit():
    x, y = (ch.trajectory(henon, 4999, transient=10)[name].values for name in "xy")
    found = ch.average(
        henon, lambda t, x, y, a: a * x * y + t % 2, time=5000, transient=10, jitter=0
    )
    values = 1.4 * x * y + np.arange(10, 5010) % 2
    assert_allclose(
        [found["mean"], found.minimum, found.maximum], [values.mean(), min(values), max(values)]
    )


@settings(max_examples=15)
@given(st.floats(-9, 9), st.floats(-9, 9), st.floats(0.3, 30))
def test_a_flows_average_is_an_integral_in_any_units(log_rate, log_size, turns):
    w, size = 10**log_rate, 10**log_size
    found = ch.average(
        rotor.at(w=w, x=size), lambda x: x * x, time=turns / w, transient=0, jitter=0
    )
    assert_allclose(found["mean"], size**2 * (0.5 + np.sin(2 * turns) / (4 * turns)), rtol=1e-6)
    least = 0 if turns > np.pi / 2 else np.cos(turns) ** 2
    assert_allclose([found.minimum / size**2, found.maximum / size**2], [least, 1], atol=1e-4)


@pytest.mark.parametrize(
    ("system", "function", "exact"),
    [
        (logistic, lambda x: x * x, 3 / 8),
        (logistic, lambda x: x < 0.25, 1 / 3),
        (lorenz, lambda x, y, z, beta: x * y - beta * z + x, 0),
    ],
)
def test_two_errors_cover_the_truth_and_one_often_does_not(system, function, exact):
    found = ch.average(system, function, orbits=400, time=3000)
    misses = abs(found["mean"] - exact) / found.error
    assert (misses < 2).mean() > 0.9 and (misses < 1).mean() < 0.8


def test_a_function_that_is_far_faster_than_the_steps():
    found = ch.average(rotor, lambda t, x: x * x * np.cos(300 * t) ** 2)
    assert abs(found["mean"] - 0.25) < 3 * found.error < 0.005


def test_statuses_of_averages():
    line = ch.Map(lambda x=1.0, *, a=1.0: a * x + 1).at(a=[0.5, 1, 1.5])
    found = ch.average(line, "x")
    assert list(found.status) == [ch.Status.OK, ch.Status.UNCONVERGED, ch.Status.DIVERGED]
    assert_allclose(found["mean"][[0, 2]], [2, np.nan])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ch.average(henon, lambda x, bb: x), "`bb` is not a variable.*Did you mean `b`"),
        (lambda: ch.average(henon, lambda x, y: (x, y)), "must return one number, not 2"),
        (lambda: ch.average(henon, "w"), "`w` is not a variable"),
        (lambda: ch.bifurcation(henon, "interval"), "intervals is for flows"),
        (lambda: ch.section(rotor, period=lambda x: x), "`x` is not a parameter"),
        (lambda: ch.section(rotor.at(w=[1, 0]), period=lambda w: 1 / w), "is inf at w = 0"),
    ],
)
def test_bad_functions_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_new_name_is_refused_only_by_the_call_that_needs_it():
    system = ch.Map(lambda interval=0.3, *, mean=3.2: mean * interval * (1 - interval))
    assert_allclose(ch.average(system, "interval")["mean"], 4.2 / 6.4)
    assert ch.bifurcation(system.at(mean=[3, 4]), "interval").density.dims == ("mean", "interval")
    with pytest.raises(ValueError, match="`mean` is swept.*`average` needs that name"):
        ch.average(system.at(mean=[3, 4]), "interval")


def test_a_diagram_of_a_function_is_that_of_its_values():
    def angle(x):
        return np.arcsin(np.sqrt(x)) * 2 / np.pi  # conjugates the map to the tent

    diagram = ch.bifurcation(logistic, angle, bins=10, limits=(0, 1), time=20_000)
    assert_allclose(diagram.density, 0.1, atol=2e-3)
    assert diagram.density.dims == ("angle",)
    line = rossler.at(c=[3, 5.7])
    assert_array_equal(ch.bifurcation(line, lambda y: y).density, ch.bifurcation(line, "y").density)


def test_the_maxima_of_a_function_are_its_own():
    diagram = ch.bifurcation(rotor, lambda x, y: x + 2 * y, limits=(0, 3), jitter=0)
    assert_allclose(diagram.density @ diagram.value, np.sqrt(5), atol=1e-5)


@pytest.mark.parametrize("plane", [None, {"angle": 0}])
def test_intervals_are_the_periods_of_a_pendulum(plane):
    swing = np.array([0.1, 1, 2, 3])
    pendulum = ch.Flow(lambda angle=1.0, v=0.0: (v, -np.sin(angle))).at(angle=swing)
    diagram = ch.bifurcation(pendulum, "interval", plane=plane, limits=(5, 20), jitter=0, orbits=1)
    assert_allclose(
        diagram.density @ diagram.interval, 4 * ellipk(np.sin(swing / 2) ** 2), rtol=1e-4
    )


def test_intervals_of_a_doubled_cycle_agree_with_scipy():
    def field(t, s):
        return -s[1] - s[2], s[0] + 0.2 * s[1], 0.2 + s[2] * (s[0] - 3.5)

    def upwards(t, s):
        return s[0]

    upwards.direction = 1
    times = solve_ivp(field, (0, 600), [1, 1, 0], "DOP853", events=upwards, rtol=1e-9).t_events[0]
    diagram = ch.bifurcation(
        rossler.at(c=3.5), "interval", plane={"x": 0}, limits=(5, 7), bins=2000
    )
    halves = diagram.density.coarsen(interval=1000).sum()
    centres = (diagram.density * diagram.interval).coarsen(interval=1000).sum() / halves
    assert_allclose(halves, 0.5)
    assert_allclose(centres, np.sort(np.diff(times)[-2:]), atol=1e-5)


def test_a_period_that_is_a_function_is_that_number_in_each_cell():
    driven = ch.Flow(lambda t, x=0.0, v=0.0, *, w=1.0: (v, np.cos(w * t) - 0.2 * v - x**3))
    for call in (ch.section, lambda s, **k: ch.bifurcation(s, limits=(-3, 3), **k)):
        sweep = call(driven.at(w=[0.7, 1.3]), period=lambda w: 2 * np.pi / w, time=200)
        for w in sweep.w.values:
            alone = call(driven.at(w=w), period=2 * np.pi / w, time=200)
            cell = sweep.sel(w=w, drop=True).isel({d: slice(n) for d, n in alone.sizes.items()})
            xr.testing.assert_equal(cell, alone)
