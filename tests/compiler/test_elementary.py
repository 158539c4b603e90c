"""The vector elementary functions against NumPy."""

import numpy as np
import pytest

from chaos_nb.compiler.graph import evaluate, symbol
from chaos_nb.compiler.operations import PRIMITIVES, operate
from chaos_nb.runtime.lanes import compute

X, Y = symbol("x"), symbol("y")
BINARY = "add subtract multiply divide power remainder fmod copysign arctan2 hypot".split()
UNARY = [op for op in PRIMITIVES if op not in [*BINARY, "less", "less_equal", "equal"]]
CORNERS = [0, 5e-324, 1e-310, 2.3e-308, 1e-17, 0.5, 1, 2, 3, 39.9, 40.1, 709.7, 709.8, 710.4]
CORNERS += [710.5, 745, 745.2, 746, 1e12, 1.1e12, 2.0**53, 1e22, 1e300, 1.79e308, np.inf, np.nan]
CORNERS = np.array([*CORNERS, *-np.array(CORNERS)])


def arguments(seed, n=20_000):
    rng = np.random.default_rng(seed)
    sizes = [10 ** rng.uniform(-span, span, n) for span in (1, 3, 17, 308)]
    multiples = np.rint(10 ** rng.uniform(0, 13, n)) * (np.pi / 2)
    around_one = 1 + rng.normal(size=n) * 10 ** rng.uniform(-16, 0, n)
    values = np.concatenate([*sizes, rng.uniform(700, 750, n), multiples, around_one])
    return values * rng.choice([-1, 1], values.size)


def assert_within_ulps(ours, expected, ulps=2):
    finite = np.isfinite(expected)
    np.testing.assert_array_equal(ours[~finite], expected[~finite])
    size = np.minimum(np.abs(expected[finite]), 1e308)
    assert np.all(np.abs(ours[finite] - expected[finite]) <= ulps * np.spacing(size))


@pytest.mark.parametrize("name", [*UNARY, "exp2"])
def test_one_argument(name, device):
    graph, inputs = [operate(name, X)], {X: np.append(arguments(0), CORNERS)}
    is_cuda_library = device.arrays is not np and name.startswith(
        ("erf", "arcsinh", "arccosh", "arctanh", "cbrt")
    )
    # NumPy and the C library disagree among themselves by up to 3 ulp on the cube root.
    ulps = 8 if is_cuda_library else 4 if name == "cbrt" else 2
    assert_within_ulps(*compute(graph, inputs, device), *evaluate(graph, inputs), ulps)


@pytest.mark.parametrize("name", BINARY)
def test_two_arguments(name, device):
    x, y = np.meshgrid(CORNERS, CORNERS)
    inputs = {X: np.append(arguments(1), x), Y: np.append(np.roll(arguments(2), 10_000), y)}
    graph = [operate(name, X, Y)]
    ulps = 2 if name in ("power", "arctan2", "hypot") else 0
    assert_within_ulps(*compute(graph, inputs, device), *evaluate(graph, inputs), ulps)


def test_powers_that_span_the_whole_range(device):
    rng = np.random.default_rng(3)
    x = np.append(rng.uniform(0.5, 2, 100_000), 10 ** rng.uniform(-300, 300, 10_000))
    y = rng.uniform(-745, 709, x.size) / np.log(x)
    assert_within_ulps(*compute([X**Y], {X: x, Y: y}, device), x**y)


@pytest.mark.parametrize("exponent", [-7, -2, -1, -0.5, 0, 0.5, 1.5, 2, 3, 4, 5, 10, 32, 33])
def test_constant_powers(exponent, device):
    x = np.append(arguments(4), CORNERS)
    with np.errstate(all="ignore"):
        assert_within_ulps(*compute([X**exponent], {X: x}, device), x**exponent)
