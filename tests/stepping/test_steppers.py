"""What every stepper and observer must do, and that neither needs to know the other."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import chaos_nb as ch
from chaos_nb.analysis.average import Average
from chaos_nb.analysis.growth import Growth
from chaos_nb.compiler.graph import NO, fma, lift, where
from chaos_nb.compiler.registers import Number
from chaos_nb.stepping.driver import Driver, Plan
from chaos_nb.stepping.observers import Detector, Event, Observer, Report
from chaos_nb.stepping.quantities import secant_root
from chaos_nb.stepping.steppers import Step, Stepper


@dataclass(frozen=True)
class Midpoint(Stepper):
    """A stepper that the library has never heard of."""

    def attempt(self, code, active):
        step = Step(self, code, active, proposed=1e-3)
        slope = step.old.scratch()
        for share, source in ((0.5, step.old), (1, step.new)):
            self.evaluate(code, step.time_at(lift(share - 0.5)), source, slope)
            for part, i in step.old.entries():
                step.new[part][i] = fma(share * step.length, slope[part][i], step.old[part][i])
        return step


class MidpointFlow(ch.Flow):
    stepper = property(lambda self: Midpoint(self.rule))


def hopf(x=1.0, y=0.0, *, w=1.0):
    """The unit circle, at the frequency w, with the exponents 0 and -2."""
    return (1 - x * x - y * y) * x - w * y, (1 - x * x - y * y) * y + w * x


W = np.array([1.0, 2.5])
FLOWS = pytest.mark.parametrize("kind", [ch.Flow, MidpointFlow])


def run(system, *observers, time, detector=Detector(), **options):
    driver = Driver(system, {"jitter": 0} | options)
    return driver.run(Plan(observers, driver.lengths(time, 0), detector))


@FLOWS
def test_every_analysis_takes_every_stepper(kind):
    system, brief = kind(hopf).at(w=W), {"time": 40 * np.pi, "transient": 10}
    assert_allclose(ch.trajectory(system, 3, dt=3).y[:, -1], np.sin(3 * W), atol=1e-4)
    assert_allclose(ch.spectrum(system, **brief).exponent, [[0, -2]] * 2, atol=1e-3)
    assert_allclose(ch.average(system, lambda x: x**4, **brief)["mean"], 3 / 8, atol=1e-4)
    assert_allclose(ch.section(system, plane={"x": 0}, **brief).y[:, :9], -1, atol=1e-4)
    diagram = ch.bifurcation(system, "interval", limits=(0, 7), orbits=1, **brief)
    assert_allclose(diagram.density @ diagram.interval, 2 * np.pi / W, atol=1e-3)


class Below(Observer):
    """Ends its lane once the first variable is not positive."""

    reached = Number()

    def update(self, code, step, event):
        code[self.reached] += where(step.kept & (step.new.state[0] <= 1e-12), 1, 0)

    def done(self, code):
        return code[self.reached] > 0

    def result(self, run):
        return Report({"end": run.clock.time(run.lanes), "state": run.lanes[run.orbit.state].T})


class Landing(Detector):
    """Shortens the step in which the first variable turns negative, to end there."""

    def look(self, code, step):
        start, end = step.old.state[0], step.new.state[0]
        root = secant_root(partial(step.state_at, i=0), start, end, 6)
        step.shorten(where((start > 0) & (end < 0), root, 1))
        return Event(NO)


class Halving(Detector):
    def look(self, code, step):
        step.shorten(where(step.last, 1, 0.5))
        return Event(NO)


@FLOWS
def test_a_step_is_shortened_to_end_on_an_event(kind):
    found = run(kind(hopf).at(w=W), Below(), time=10, detector=Landing())
    assert_allclose(found["end"], np.pi / 2 / W, rtol=1e-5)
    assert_allclose(found["state"][:, 0], 0, atol=1e-12)
    assert_allclose(found["state"][:, 1], 1, atol=1e-5)


@FLOWS
def test_shortened_steps_carry_tangents_volume_and_integrals_along(kind):
    system = kind(hopf).at(w=W)
    square = Average(system.quantity("function", lambda x: x * x))
    found = run(system, Growth(count=2), square, time=400 * np.pi, detector=Halving())
    chords = 10 if kind is MidpointFlow else 1  # its steps are interpolated by straight lines
    assert_allclose(found["exponent"], [[0, -2]] * 2, atol=1e-3 * chords)
    assert_allclose(
        found["mean"], 0.5, atol=1e-6 if kind is ch.Flow else 1e-3
    )  # chords cut corners


def test_a_lane_that_ends_stops_all_its_observers_and_no_other_lane():
    countdown = ch.Map(lambda x=1.0: x - 1).at(x=[7, 130, 5000])
    found = run(countdown, Below(), Average(countdown.quantity("function", "x")), time=1000)
    assert_array_equal(found["end"], [7, 130, 1000])
    assert_array_equal(found["state"][:, 0], [0, 0, 4000])
    assert_allclose(found["mean"], [4, 65.5, 4500.5])
    assert_array_equal(found["minimum"], [1, 1, 4001])


@pytest.mark.parametrize("system", [ch.systems.henon.at(a=[1, 1.4]), ch.systems.lorenz], ids=str)
def test_an_observer_does_not_disturb_another(system):
    alone = run(system, Growth(), time=300)
    together = run(system, Average(system.quantity("function", "x")), Growth(), time=300)
    for name, values in alone.items():
        assert_array_equal(together[name], values)


def test_a_register_that_was_not_declared_is_an_error():
    class Misspelt(Below):
        def done(self, code):
            return code[self.reachd] > 0

    class Borrowing(Below):
        def done(self, code):
            return code[Below().reached] > 0

    with pytest.raises(AttributeError, match="reachd"):
        run(ch.systems.henon, Misspelt(), time=5)
    with pytest.raises(KeyError, match="Below.reached is not among the registers"):
        run(ch.systems.henon, Borrowing(), time=5)
