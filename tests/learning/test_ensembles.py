"""Every call pools a model's members alike, so all agree on where its windows lie."""

from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_array_equal

import chaos_nb as ch

WINDOW, TIME = (2.88, 2.96), 5000


@pytest.fixture(scope="module")
def model():
    """Of the Ricker map through noise. Its members have a periodic window in different places."""
    return ch.load(Path(__file__).parents[1] / "released/0.1.0/noisy.safetensors")


def test_diagrams_and_orbits_show_the_pooled_window(model):
    sweep = model.at(r=np.linspace(*WINDOW, 120))
    pooled = ch.lyapunov(sweep, time=TIME).exponent
    lead = ch.System(model.name, model.rule, model.shapes, model.parameter_names, sweep.settings)
    alone = ch.lyapunov(lead, time=TIME).exponent
    regular, chaotic = pooled < -0.03, pooled > 0.2
    assert (alone[regular] > 0.2).any() and (alone[chaotic] < -0.03).any()  # the lead is outvoted

    visited = (ch.bifurcation(sweep, orbits=2).density > 0).sum("x")
    assert visited[regular].max() < 50 < visited[chaotic].min()
    orbit = ch.trajectory(sweep, 300, transient=3000).x
    distinct = np.array([len(np.unique(row.round(6))) for row in orbit.values])
    assert distinct[regular].max() < 50 and distinct[chaotic].min() > 250


def test_a_landscape_sees_the_exponents_of_lyapunov(model):
    with pytest.warns(UserWarning, match="too short"):
        samples = ch.landscape(model, {"r": WINDOW}, betas=[0], steps=1, warmup=0, time=TIME)
    again = ch.lyapunov(model.at(r=samples.position.values.ravel()), time=TIME)
    assert_array_equal(samples.value.values.ravel(), again.exponent)
    assert_array_equal(samples.chaotic.values.ravel(), again.chaotic)


def test_a_cell_does_not_depend_on_the_rest_of_the_grid(model):
    sweep = ch.trajectory(model.at(r=np.linspace(*WINDOW, 30)), 20)
    for r in sweep.r.values[::4]:
        xr.testing.assert_equal(ch.trajectory(model.at(r=r), 20).x, sweep.x.sel(r=r, drop=True))


def test_an_average_has_the_members_scatter_in_its_error(model):
    r = np.linspace(2.7, 3, 40)
    ours, true = (
        ch.average(s.at(r=r), lambda x: x * x, time=1e5) for s in (model, ch.systems.ricker)
    )
    assert ours.error.median() > 3 * true.error.median()
    assert abs(ours["mean"] / true["mean"] - 1).median() < 0.01 and ours.error.median() < 0.03
    assert (abs(ours["mean"] - true["mean"]) < 3 * ours.error).mean() > 0.8
