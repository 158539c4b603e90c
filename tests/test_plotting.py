"""`plot` draws every kind of result, with the data in the right places."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal

import chaos_nb as ch
from chaos_nb.systems import henon, logistic

SYSTEMS = {
    "point": henon,
    "one value": henon.at(a=[1.4]),
    "line": henon.at(a=np.linspace(0, 2, 60)),
    "uneven plane": henon.at(a=[1.4, 0.2, 1.0], b=[0, 0.3]),
    "cube": henon.at(a=[1, 1.2], b=[0.1, 0.2, 0.3], x=[0, 0.1]),
    "odd path": henon.at(a=xr.DataArray([1, 1.4, 1.2], dims=r"$\notacommand$")),
}
CALLS = [ch.lyapunov, ch.spectrum, ch.bifurcation, lambda s, **k: ch.trajectory(s, 30, **k)]


@pytest.fixture(autouse=True)
def settings_are_left_alone():
    before = dict(plt.rcParams)
    yield
    plt.close("all")
    assert dict(plt.rcParams) == before


@pytest.mark.parametrize("system", SYSTEMS.values(), ids=SYSTEMS)
@pytest.mark.parametrize("call", CALLS)
def test_everything_is_drawn(call, system):
    ax = ch.plot(call(system, orbits=2))
    ax.figure.canvas.draw()
    assert ax.has_data() and ax.get_xlabel() and ax.get_ylabel()


def test_a_landscape_has_its_cells_in_place():
    result = ch.lyapunov(henon.at(a=np.linspace(2, 0, 5), b=np.linspace(0.1, 0.3, 3)))
    _, given = plt.subplots()
    assert ch.plot(result, ax=given) is given
    (image,) = given.images
    assert_allclose(image.get_extent(), [-0.25, 2.25, 0.05, 0.35])
    assert_array_equal(image.get_array().filled(np.nan) > 0, result.exponent.values[::-1].T > 0)
    assert_array_equal(image.get_array().mask, result.status.values[::-1].T == ch.Status.DIVERGED)


def test_a_line_is_the_exponent():
    result = ch.lyapunov(logistic.at(mu=[4, 2, 3.2]), jitter=0)
    assert_array_equal(
        ch.plot(result, color="k").lines[-1].get_ydata(), result.exponent.sortby("mu")
    )


@pytest.mark.parametrize(("names", "panels"), [("a", 0), ("ab", 0), ("abc", 3)])
def test_samples(names, panels):
    result = ch.replica_exchange(
        lambda **p: p["a"], dict.fromkeys(names, (0, 1)), steps=5, warmup=20
    )
    ax = ch.plot(result)
    ax.figure.canvas.draw()
    assert len(ax.child_axes) == panels
    assert len([*ax.child_axes, ax][0].collections[0].get_offsets()) == result.value.size


def test_a_system_is_not_a_result():
    with pytest.raises(TypeError, match="lyapunov"):
        ch.plot(henon)


@pytest.mark.parametrize("kind", [None, "slices", "3d", "diagnostics"])
def test_every_kind_of_picture(kind):
    box = {"a": (1, 1.6), "b": (0.1, 0.3), "x": (0.1, 0.5)}
    results = [ch.landscape(henon, box, steps=5, warmup=20, time=100, log="b")]
    if kind != "diagnostics":
        grid = henon.at(**{name: np.linspace(*ends, 5) for name, ends in box.items()})
        results += [ch.edge(henon, box, points=9, time=500), ch.spectrum(grid, orbits=2)]
    for result in results:
        ax = ch.plot(result, kind=kind)
        ax.figure.canvas.draw()
        assert all(p.has_data() for p in ax.child_axes or [ax])


def test_an_edge_goes_onto_a_landscape_the_right_way_round():
    ax = ch.plot(ch.lyapunov(henon.at(a=[1, 2], b=[0, 0.3])))
    border = ch.edge(henon, {"b": (0, 0.3), "a": (1, 2)}, points=5)
    assert_array_equal(ch.plot(border, ax).collections[-1].get_offsets(), border.inside[:, ::-1])
    assert ax.get_legend().get_texts()[0].get_text() == "diverged"


def test_lines_are_safe_for_the_colour_blind_unless_the_user_has_chosen_colours():
    orbits = ch.trajectory(ch.systems.logistic.at(mu=[3.2, 3.5, 3.9]), 9)
    ax = ch.plot(orbits)
    assert [line.get_color() for line in ax.lines] == ["#0072b2", "#e69f00", "#009e73"]
    assert [text.get_text() for text in ax.get_legend().texts] == ["3.2", "3.5", "3.9"]
    with plt.rc_context({"axes.prop_cycle": plt.cycler(color=["r", "g", "b"])}):
        assert [line.get_color() for line in ch.plot(orbits).lines] == ["r", "g", "b"]
