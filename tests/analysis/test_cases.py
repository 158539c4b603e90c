"""Equations from several fields on which a plain integrator goes wrong, with default settings."""

import numpy as np
import pytest
from numpy import cos, exp, pi, sin
from numpy.testing import assert_allclose
from scipy.integrate import solve_ivp
from scipy.special import eval_legendre

import chaos_nb as ch
from chaos_nb import Status


def untraced(kind, function):
    with pytest.warns(UserWarning, match="called from Python"):
        return kind(function)


def hidden(x):
    return eval_legendre(1, x)  # x itself, but out of the tracer's sight


def predation(x, y, capacity):
    return x * (1 - x / capacity) - x * y / (1 + x), x * y / (1 + x) - 0.3 * y


def sir(t, s=1 / 17, i=1e-4):
    new = 477 * (1 + 0.3 * sin(2 * pi * t)) * s * i
    return 0.02 * (1 - s) - new, new - 28.1 * i


def seir(t, s=0.06, e=0.001, i=0.001):
    new = 1800 * (1 + 0.4 * cos(2 * pi * t)) * s * i
    return 0.02 * (1 - s) - new, new - 35.86 * e, 35.84 * e - 100.02 * i


def kicked(t, q=0.3, p=0.1, *, w=0.01):
    return p, -0.1 * p + 8 * sin(q) * exp(-(((t % 1 - 0.5) / w) ** 2)) / (w * pi**0.5)


def double_pendulum(a=1.35, b=1.35, u=0.0, v=0.0):
    first = -v * v * sin(a - b) - 2 * 9.81 * sin(a)
    second, c = u * u * sin(a - b) - 9.81 * sin(b), cos(a - b)
    return u, v, (first - c * second) / (2 - c * c), (2 * second - c * first) / (2 - c * c)


def kepler(x=1.0, y=0.0, u=0.0, v=0.1):
    pull = (x * x + y * y) ** -1.5
    return u, v, -pull * x, -pull * y


def mackey_glass(dt):
    def step(x=np.full(round(17 / dt) + 1, 1.2)):
        old = (x[-1] + x[-2]) / 2
        return np.append(x[0] + (2 * old / (1 + old**10) - x[0]) * (1 - exp(-0.1 * dt)), x[:-1])

    return ch.Map(step)


# The system, its exponent, and how well that is known.
EXPONENTS = {
    "predator and prey": (lambda: ch.Flow(lambda x=1.0, y=1.0: predation(x, y, 15)), 0, 1e-4),
    "sir": (lambda: ch.Flow(sir), 0.339, 0.006),
    "seir": (lambda: ch.Flow(seir), 0.303, 0.005),
    "fast follower": (
        lambda: ch.Flow(lambda x=1.0, y=1.0: (0.01 * x * (1 - x / 1e4), -x * (y - sin(x / 1e3)))),
        -0.01,
        1e-4,
    ),
    "kicks": (lambda: ch.Flow(kicked), 1.37, 0.01),
    "brief kicks": (lambda: ch.Flow(kicked).at(w=0.001), 1.37, 0.01),
    "double pendulum": (lambda: ch.Flow(double_pendulum).at(a=1.4, b=1.4), 0.635, 0.004),
    "whirling pendulum": (
        lambda: ch.Flow(lambda t, q=0.0, w=0.0: (w, -w / 3.9 - sin(q) + 0.72 * cos(2 * t / 3))),
        0.070,
        0.001,
    ),
    "comet": (lambda: ch.Flow(kepler), 0, 0),
    "untraced, in mixed units": (
        lambda: untraced(
            ch.Map, lambda x=3e-8, y=1.0: (3.2 * x * (1 - hidden(1e7 * x)), 0.9 + y / 10)
        ),
        -0.91629,
        1e-4,
    ),
    "a narrow basin": (
        lambda: ch.Flow(lambda x=0.0: -x * (x / 1e-9 - 2) * (x / 1e-9 - 10)),
        -20,
        1e-4,
    ),
    "tiny henon": (
        lambda: ch.Map(lambda x=1e-10, y=0.0: (1e-9 - 1.4e9 * x * x + y, 0.3 * x)),
        0.4192,
        1e-4,
    ),
    "slow growth": (lambda: ch.Map(lambda x=1e-9: x + 0.001 * x * (1 - x)), np.log(0.999), 1e-6),
    "delay line": (lambda: mackey_glass(0.1), 0.00051, 2e-5),
}


@pytest.mark.parametrize(("make", "exact", "known"), EXPONENTS.values(), ids=EXPONENTS)
def test_exponents(make, exact, known):
    found = ch.lyapunov(make())
    assert found.status == Status.OK and found.chaotic == (exact > 0)
    assert abs(found.exponent - exact) <= 3 * np.hypot(found.error, known)
    assert found.error < (0.08 * abs(exact) or 0.02)


@pytest.mark.slow
def test_a_fine_delay_line():
    found = ch.lyapunov(mackey_glass(0.02))
    assert found.chaotic and abs(found.exponent / 0.02 - 0.0051) < 6e-4


def test_the_period_after_a_deep_crash():
    system = ch.Flow(lambda x=1.0, y=1.0: predation(x, y, 30))
    assert_allclose(
        ch.section(system, plane={"x": 1}, points=3).time.diff("crossing"), 162.52, atol=0.01
    )


@pytest.mark.parametrize(
    ("field", "start", "time", "exact"),
    [
        (lambda t, x: 1 if cos(2 * pi * (t - 5) / 10) > cos(pi / 10) else 0, 1, 1000, 101),
        (lambda t, x: -0.01 * x + (10 if abs(t - 37) < 0.05 else 0), 1, 100, exp(-1) + exp(-0.63)),
        (lambda t, x: 1000 if 37 < t < 37.001 else 0, 0, 100, 1),
        (lambda t, x: 1e-4 / pi / (1e-8 + (t - 60) ** 2), 0, 100, 1),
        (lambda t, x: cos(t) ** 100_000, 0, 10 * pi, 10 * np.sqrt(2 * pi / 1e5) * (1 - 2.5e-6)),
        (lambda t, x: 1 / (1 + exp((abs(t - 70) - 0.005) / 1e-4)), 0, 100, 0.01),
        (lambda t, x: abs(t - 49.99) - 2 * abs(t - 50) + abs(t - 50.01), 0, 100, 2e-4),
        (lambda t, x: np.heaviside(t - 80, 0) - np.heaviside(t - 80.01, 0), 0, 100, 0.01),
        (lambda t, x: max(t - 90, 0) ** 7 / 1e8, 0, 100, 1 / 8),
        (lambda t, x: t - t % 10 >= 20, 0, 100, 80),
        (lambda t, x: 1e12 * (t % 1e-9 < 1e-12), 0, 1e-8, 10),
    ],
)
def test_no_pulse_is_skipped(field, start, time, exact):
    orbit = ch.trajectory(ch.Flow(lambda t, x=start: field(t, x)), time)
    assert_allclose(orbit.x[-1], exact, rtol=2e-6)


def test_the_mean_of_a_paced_variable():
    for paced in (
        ch.Flow(lambda t, u=0.0: 10 * (abs(t % 50 - 25) < 0.05) - u / 10),
        ch.Flow(lambda u=0.0, clock=0.0: (10 * (abs(clock % 50 - 25) < 0.05) - u / 10, 1)),
    ):
        assert_allclose(ch.average(paced, "u")["mean"], 0.2, rtol=0.01)


def test_pulses_of_a_function_that_cannot_be_traced():
    train = untraced(ch.Flow, lambda t, x=0.0: 10 * (abs(hidden(t) % 50 - 25) < 0.05))
    assert_allclose(ch.trajectory(train, 200).x[-1], 4, rtol=1e-5)
    lone = untraced(ch.Flow, lambda t, x=1.0: 1000 * (37 < hidden(t) < 37.001))
    assert_allclose(
        ch.trajectory(lone.after(ch.trajectory(lone, 36)), 2, max_dt=1e-3).x[-1], 2, rtol=1e-5
    )


def test_a_double_pendulum_keeps_its_energy():
    end = ch.lyapunov(ch.Flow(double_pendulum), time=1e5, details=True)
    a, b, u, v = (end[f"{name}_final"] for name in "abuv")
    energy = u * u + v * v / 2 + u * v * cos(a - b) + 9.81 * (3 - 2 * cos(a) - cos(b))
    assert_allclose(energy, 3 * 9.81 * (1 - cos(1.35)), rtol=1e-4)
    assert not end.chaotic and end.status == Status.OK


def test_a_damped_spin_keeps_its_length():
    def spin(t, m=np.array([0.6, 0.0, 0.8])):
        torque = np.cross(m, [cos(t), 0, 1 + 4 * m[2]])
        return -torque - 0.05 * np.cross(m, torque)

    end = ch.lyapunov(ch.Flow(spin), time=1e5, details=True, jitter=0)
    assert_allclose(np.linalg.norm(end.m_final), 1, rtol=1e-4)


def test_integrable_systems_have_zero_within_two_errors():
    for system in (
        ch.Flow(kepler).at(v=np.linspace(0.1, 1.35, 14)),
        ch.Flow(lambda x=0.0, v=1.0: (v, -sin(x))).at(v=np.linspace(0.1, 4, 12)),
        ch.Flow(lambda x=1.0, y=1.0: (x * (1 - y), y * (x - 1))).at(x=np.geomspace(1.1, 30, 12)),
    ):
        found = ch.lyapunov(system)
        assert (abs(found.exponent) <= 2.0001 * found.error).all() and found.error.max() < 0.02
        assert not found.chaotic.any() and (found.status == Status.OK).all()


def test_a_section_of_phases():
    pair = ch.Flow(lambda a=0.1, b=0.0, *, K=0.0: (1 + K * sin(b - a), 1.01 + K * sin(a - b)))
    found = ch.section(pair.at(K=np.linspace(0, 0.5, 11)), plane=lambda a: sin(a), time=2000 * pi)
    counts = found.time.count("crossing")
    assert counts.min() >= 1000 and counts.max() <= 1005 and abs(found.a).max() < 1e-7


@pytest.mark.parametrize("plane", [lambda angle: (angle + pi) % (2 * pi) - pi, {"angle": 0}])
def test_a_wrapped_angle_is_crossed_where_it_is_zero(plane):
    found = ch.section(ch.systems.pendulum, plane=plane, time=2000, transient=0, jitter=0)
    assert abs(found.angle).max() < 1e-7 and found.v.min() > 0
    turns = ch.trajectory(ch.systems.pendulum, 100, dt=1e-3).angle // (2 * pi)
    assert (found.time < 100).sum() == (turns.diff("time") > 0).sum()


def test_angles_are_wrapped_in_sections_and_diagrams_but_not_in_orbits():
    whirling = ch.Flow(lambda q=0.0, v=3.0, distance=0.0: (v, -sin(q), v))
    orbit, cut = (
        ch.trajectory(whirling, 100, dt=1),
        ch.section(whirling, period=1, time=100, transient=0, jitter=0),
    )
    assert orbit.q[-1] > 200 < cut.distance[-1]
    assert_allclose(cut.q, (orbit.q + pi) % (2 * pi) - pi, atol=1e-6)
    assert_allclose(ch.bifurcation(whirling, "q", period=1).q[[0, -1]], [-pi, pi], atol=0.03)
    swinging = ch.bifurcation(whirling.at(q=4 * pi + 1, v=0), "q", limits=(-pi, pi)).density
    assert_allclose(swinging @ swinging.q, 1, atol=1e-4)


def test_an_orbit_at_rest_on_the_plane_does_not_cross_it():
    found = ch.section(
        ch.systems.lorenz.at(rho=[10, 28]), plane=lambda z, rho: z - rho + 1, points=9
    )
    assert list(found.time.count("crossing")) == [0, 9]


@pytest.mark.parametrize(
    ("sweep", "jump"), [(np.arange(1, 2, 0.02), 1.77), (np.arange(2, 1, -0.02), 1.32)]
)
def test_hysteresis_by_stepping_the_frequency(sweep, jump):
    duffing = ch.Flow(lambda t, x=0.0, v=0.0, *, w=1.0: (v, -0.1 * v - x - x**3 + 0.3 * cos(w * t)))
    run, sizes = ch.trajectory(duffing.at(w=sweep[0]), 400), []
    for w in sweep:
        run = ch.trajectory(duffing.after(run).at(w=w), 400, dt=0.1)
        sizes.append(float(run.x[-300:].max()))
    step = np.abs(np.diff(sizes)).argmax()
    assert abs(sweep[step : step + 2].mean() - jump) < 0.03


def test_the_phase_of_the_forcing_is_kept_in_every_cell():
    probe = ch.Flow(lambda t, x=0.0, *, w=1.0, f=0.0: sin(w * t) + cos(w * t / 3)).at(
        w=lambda f: 2 * f
    )
    run = ch.trajectory(probe.at(f=[0.3, 0.8]), 10)
    expected = sin(20 * run.f) + cos(20 * run.f / 3)
    assert_allclose(probe.after(run).at(w=7).evaluate().x, expected)


def test_diagrams_at_an_offset_and_in_mixed_units():
    def lorenz(x, y, z, offset=0, unit=1):
        x, z = x / unit, z - offset
        return unit * 10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z

    plain = ch.bifurcation(
        ch.systems.lorenz, "z", bins=20, limits=(28, 48), orbits=128
    ).density.cumsum()
    moved = ch.Flow(lambda x=1.0, y=1.0, z=1e7 + 1: lorenz(x, y, z, offset=1e7))
    mixed = ch.Flow(lambda x=1e18, y=1.0, z=1.0: lorenz(x, y, z, unit=1e18))
    for system, offset in ((moved, 1e7), (mixed, 0)):
        found = ch.bifurcation(system, "z", bins=20, limits=(offset + 28, offset + 48), orbits=128)
        assert found.status == Status.OK
        assert_allclose(found.density.cumsum(), plain, atol=0.02)
        assert_allclose(ch.spectrum(system).exponent, [0.9056, 0, -14.5723], atol=0.02)


def test_depths_that_no_float_can_hold():
    contest = np.array([[1, 0.8, 1.21], [1.21, 1, 0.8], [0.8, 1.21, 1]])
    may_leonard = ch.Flow(lambda n=np.array([0.6, 0.3, 0.1]): n * (1 - contest @ n))
    for system in (may_leonard, ch.systems.ricker.at(r=8)):
        found = ch.lyapunov(system)
        assert not found.chaotic and found.status == Status.UNDECIDED


def test_a_species_that_dies_out_leaves_the_verdict_to_the_rest():
    found = ch.lyapunov(ch.Map(lambda x=0.3, y=0.5: (4 * x * (1 - x), y * x)))
    assert found.chaotic and found.status == Status.OK


def test_a_run_that_is_too_short_is_undecided():
    assert ch.lyapunov(ch.systems.rossler, time=60).status == Status.UNDECIDED
    leaving = ch.lyapunov(ch.Map(lambda x=1e-100: x + 0.01 * x * (1 - x)), time=10_000)
    assert leaving.status == Status.UNDECIDED and not leaving.chaotic


def test_a_start_where_a_rate_is_zero_over_zero():
    def axon(v=-40.0, m=0.05, h=0.6, n=0.32):
        return (
            10 - 120 * m**3 * h * (v - 50) - 36 * n**4 * (v + 77) - 0.3 * (v + 54.4),
            0.1 * (v + 40) / (1 - exp(-(v + 40) / 10)) * (1 - m) - 4 * exp(-(v + 65) / 18) * m,
            0.07 * exp(-(v + 65) / 20) * (1 - h) - h / (1 + exp(-(v + 35) / 10)),
            0.01 * (v + 55) / (1 - exp(-(v + 55) / 10)) * (1 - n) - exp(-(v + 65) / 80) / 8 * n,
        )

    orbit, start = ch.trajectory(ch.Flow(axon), 50, dt=1), [-40 + 1e-7, 0.05, 0.6, 0.32]
    exact = solve_ivp(
        lambda t, s: axon(*s), (0, 50), start, t_eval=orbit.time, rtol=1e-11, atol=1e-12
    )
    assert_allclose(orbit.v, exact.y[0], atol=1e-4)


def test_a_flame_front_that_has_too_few_modes_is_refused():
    with pytest.raises(ValueError, match="twelve modes.*L = 50"):
        ch.lyapunov(ch.systems.kuramoto_sivashinsky.at(L=[22, 50]))


def test_the_error_of_sticky_orbits():
    found = ch.lyapunov(ch.systems.standard.at(k=[1.0, 1.5, 2.5]), orbits=300)
    truth = ch.lyapunov(ch.systems.standard.at(k=found.k), orbits=16, time=2e7).exponent.mean(
        "orbit"
    )
    assert (abs(found.exponent - truth) < 2 * found.error).mean() > 0.94


@pytest.mark.parametrize("unit, speed", [(1e-9, 1), (1e9, 1), (1e-6, 1e6), (1, 1e-6)])
def test_dry_friction_from_rest_in_any_units(unit, speed):
    @ch.Flow
    def block(t, x=0.0, v=0.0, other=1.0):
        pull = unit * (sin(0.7 * speed * t) - 0.4 * np.sign(v))
        return speed * v, speed * (pull - x), -speed * other

    found, t = (
        ch.trajectory(block, 20 / speed, dt=0.1 / speed).x / unit,
        np.linspace(0, 20, 200_001),
    )
    x, v, expected = 0, 0, []
    for force in sin(0.7 * t):  # Moreau's time stepping
        expected.append(x)
        free = v + 1e-4 * (force - x)
        v = np.sign(free) * max(abs(free) - 0.4e-4, 0)
        x += 1e-4 * v
    assert_allclose(found, expected[::1000], atol=3e-3)
