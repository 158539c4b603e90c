"""Learned models against the systems that made their data."""

import pickle

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal

import chaos_nb as ch
from chaos_nb.surrogates.series import as_series
from chaos_nb.systems import henon, logistic

SEEN = np.linspace(2.5, 3.9, 15)


@pytest.fixture(scope="module", params=["lstm", "adqc"])
def model(request):
    return ch.learn(ch.trajectory(logistic.at(mu=SEEN, x=(0, 1)), 4, orbits=15), request.param)


def test_one_model_serves_the_values_in_between(model):
    between = (SEEN[1:] + SEEN[:-1]) / 2
    truth, learned = (s.at(mu=between) for s in (logistic, model))
    assert isinstance(model, ch.System) and model.memory == 1
    assert_allclose(ch.lyapunov(learned).exponent, ch.lyapunov(truth).exponent, atol=0.03)
    assert ch.psnr(*(ch.bifurcation(s, limits=(0, 1), orbits=4) for s in (truth, learned))) > 44

    status = ch.lyapunov(model.at(mu=[2.4, 2.5, 3.9])).status
    assert list(status) == [ch.Status.EXTRAPOLATED, ch.Status.OK, ch.Status.OK]

    forecast = model.at(mu=3.75).forecast([0.9, 0.3], 5)
    assert_allclose(forecast.x, ch.trajectory(logistic.at(mu=3.75, x=0.3), 5).x, atol=0.003)
    again = pickle.loads(pickle.dumps(model)).at(mu=3.75).forecast([0.3], 5)
    xr.testing.assert_identical(again, forecast)


def test_one_observed_variable_needs_a_memory_of_two():
    model = ch.learn(ch.trajectory(henon, 800, transient=100).x.values)
    assert model.memory == 2 and list(ch.trajectory(model, 3)) == ["x", "status"]
    assert_allclose(ch.spectrum(model).exponent, [0.419, -1.623], atol=0.02)


def test_units_of_the_state_do_not_matter_and_those_of_time_do():
    x = ch.trajectory(logistic.at(mu=3.9), 300).x.values
    table = pd.DataFrame({"Time": 0.5 * np.arange(301), "kelvin": 1000 * x + 273})
    plain, other = (ch.lyapunov(ch.learn(series)).exponent for series in (x, table))
    assert_allclose([plain, other / 2], 0.496, atol=0.01)


@pytest.mark.parametrize(
    "series", [np.random.default_rng(0).normal(size=500), np.ones(100), [0.1, 0.4, 0.9, 0.3, 0.8]]
)
def test_no_dynamics(series):
    with pytest.raises(ValueError, match="no dynamics to learn"):
        ch.learn(series)


def test_windows_never_cross_a_break():
    table = pd.DataFrame(
        {"t": np.r_[0:20, 25:45], "knob": np.repeat([1, 2, 2, 2], 10), "v": np.arange(40.0)}
    )
    table.loc[30, "v"] = np.nan
    series = as_series(table)
    assert series.parameters == ("knob",)
    assert_array_equal(np.setdiff1d(np.arange(39), series.starts(1)), [9, 19, 29, 30])


def test_a_path_gives_its_parameters_and_a_start_axis_does_not():
    a, b = (xr.DataArray(v, coords={"s": [1, 2]}) for v in ([1.0, 1.4], [0.2, 0.3]))
    series = as_series(ch.trajectory(henon.at(a=a, b=b, x=[0, 0.1]), 5))
    past, setting, following = series.windows(series.starts(1), 1)
    assert series.parameters == ("a", "b") and len(past) == 20
    assert_allclose(following[:, 1], setting[:, 1] * past[:, 0, 0])
