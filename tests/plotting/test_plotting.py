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
CALLS = {  # and the variable that the picture must show
    "lyapunov": (ch.lyapunov, "exponent"),
    "spectrum": (ch.spectrum, "exponent"),
    "bifurcation": (ch.bifurcation, "density"),
    "trajectory": (lambda s, **k: ch.trajectory(s, 30, **k), "x"),
    "average": (lambda s, **k: ch.average(s, "x", **k), "mean"),
    "evaluate": (lambda s, **_: s.evaluate(), "x"),
}


def drawn(ax):
    """All the heights and shades in a picture."""
    shaded = [*ax.images, *(c for c in ax.collections if c.get_array() is not None)]
    parts = [line.get_ydata() for line in ax.lines] + [artist.get_array() for artist in shaded]
    parts += [bar.get_height() for bar in ax.patches]
    return np.concatenate([np.ma.filled(np.ma.ravel(part).astype(float), np.nan) for part in parts])


@pytest.fixture(autouse=True)
def settings_are_left_alone():
    before = dict(plt.rcParams)
    yield
    plt.close("all")
    assert dict(plt.rcParams) == before


@pytest.mark.parametrize("system", SYSTEMS.values(), ids=SYSTEMS)
@pytest.mark.parametrize(("call", "name"), CALLS.values(), ids=CALLS)
def test_the_picture_shows_the_values(call, name, system):
    result = call(system, orbits=2)
    ax = ch.plot(result)
    ax.figure.canvas.draw()
    values = result[name].isel(index=0, missing_dims="ignore")
    if name in ("exponent", "mean"):
        values = values.mean("orbit")
    cut = dict(part.split(" = ") for part in ax.get_title().split(", ") if part)  # says the title
    values = values.sel({dim: float(at) for dim, at in cut.items()}, method="nearest").values
    values = values[np.isfinite(values)]
    if name == "x":  # of very many orbits only some are drawn
        assert np.isin(values, drawn(ax)).mean() > 0.3
    else:  # the deepest dips of a plane are clipped
        assert np.isin(
            values[values > values.min()] if values.size > 1 else values, drawn(ax)
        ).all()
    assert ax.get_ylabel()


def test_arrows_point_where_the_system_goes():
    side = {"x": np.linspace(-1, 1, 5), "y": np.linspace(100, 300, 4)}
    for kind, to_arrow in ((ch.Flow, 0), (ch.Map, 1)):
        system = kind(lambda x=0.0, y=0.0: (y / 100, 70 * x))
        (arrows,) = ch.plot(system.at(**side).evaluate()).collections
        u, v = arrows.Y / 100 - to_arrow * arrows.X, 70 * arrows.X - to_arrow * arrows.Y
        assert_allclose(np.arctan2(arrows.V, arrows.U), np.arctan2(v, u))


def test_a_jacobian_is_drawn_as_a_matrix_or_by_its_eigenvalues():
    assert_array_equal(ch.plot(henon.jacobian()).images[0].get_array(), henon.jacobian())
    damped = ch.Flow(lambda x=0.0, v=0.0, *, c=1.0, k=1.0: (v, -k * x - c * v))
    c = np.array([-1, 1, 2.5])
    first, second, _ = ch.plot(damped.at(c=c).jacobian()).lines
    assert_allclose([first.get_ydata(), second.get_ydata()], [[0.5, -0.5, -0.5], [0.5, -0.5, -2]])
    (plane,) = ch.plot(damped.at(c=[-1, 1], k=[1, 2]).jacobian()).images
    assert_allclose(plane.get_array(), [[0.5, -0.5]] * 2)
    assert_allclose(ch.plot(damped.at(c=c, v=3).jacobian(by="parameters")).lines[2].get_ydata(), -3)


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
@pytest.mark.filterwarnings("ignore:This run is too short")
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
@pytest.mark.filterwarnings("ignore:This run is too short")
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
        if kind is None and "exponent" not in result:  # the first pair is a against b
            places = result.get("position", result.get("inside")).values.reshape(-1, 3)[:, :2]
            dots = ax.child_axes[0].collections[0].get_offsets()
            assert_array_equal(np.unique(dots, axis=0), np.unique(places, axis=0))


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


@pytest.mark.parametrize("rho", [24.4, [24.4, 28]])
def test_two_attractors_are_not_averaged(rho):
    system = ch.systems.lorenz.at(rho=rho, x=(4, 12), y=(4, 12), z=(18, 28))
    heights = drawn(ch.plot(ch.lyapunov(system, orbits=40, time=2000)))
    assert (abs(heights - 0.8) < 0.05).sum() > 5 < (abs(heights + 0.01) < 0.005).sum()
    assert not (abs(heights - 0.4) < 0.3).any()
