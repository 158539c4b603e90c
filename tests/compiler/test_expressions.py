"""Random expressions, compiled and differentiated, against plain NumPy."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import chaos_nb as ch
from chaos_nb.analysis.growth import Growth
from chaos_nb.compiler.derivatives import jacobian
from chaos_nb.compiler.graph import evaluate, symbol
from chaos_nb.compiler.operations import PRIMITIVES, operate
from chaos_nb.compiler.tracer import trace
from chaos_nb.runtime.lanes import compute
from chaos_nb.runtime.processor import Processor
from chaos_nb.stepping.observers import Watch

X, Y = symbol("x"), symbol("y")
POINTS = dict(zip("xy", np.random.default_rng(0).uniform(-2, 2, (2, 101)), strict=True))
INPUTS = {X: POINTS["x"], Y: POINTS["y"]}
EXACT = [
    "({} + {})",
    "({} - {})",
    "({} * {})",
    "np.divide({}, {})",
    "np.remainder({}, {})",
    "(-{})",
]
EXACT += ["abs({})", "np.sqrt({})", "np.floor({})", "np.maximum({}, {})", "np.fmin({}, {})"]
EXACT += ["np.where({} < {}, {}, {})", "np.sign({})", "np.clip({}, -1, 0.5)", "np.square({})"]
SMOOTH = [
    "({} + {})",
    "({} - {})",
    "({} * {})",
    "({} / (2 + np.cos({})))",
    "np.sin({})",
    "np.tanh({})",
]
SMOOTH += ["np.exp(np.cos({}))", "np.log(1.5 + np.sin({}))", "np.arctan({})", "np.sin({})**5"]
SMOOTH += ["(2 + np.sin({}))**np.cos({})", "np.sqrt(1 + {}**2)", "np.sinh(np.sin({}))"]


def expressions(forms, leaves):
    def combine(parts):
        def fill(form):
            return st.tuples(*[parts] * form.count("{}")).map(lambda args: form.format(*args))

        return st.sampled_from(forms).flatmap(fill)

    return st.recursive(
        st.sampled_from(["x", "y", "x", "y", "0.0", "1.0", "2.5"]), combine, max_leaves=leaves
    )


def traced(text):
    function = eval(f"lambda x, y: {text} + 0 * x", {"np": np})
    return function, trace(function, {"x": X, "y": Y}, {"x": 0.3, "y": 0.8})


@settings(max_examples=150)
@given(expressions(EXACT, 12))
@np.errstate(all="ignore")
def test_arithmetic_is_numpys_bit_for_bit(text):
    function, formula = traced(text)
    assert_array_equal(compute(formula, INPUTS)[0], function(**POINTS))


@settings(max_examples=100)
@given(expressions(SMOOTH, 8))
def test_values_and_derivatives(text):
    function, formula = traced(text)
    value, by_x, by_y = compute([*formula, *jacobian(formula, [X, Y])[0]], INPUTS)
    assert_allclose(value, function(**POINTS), rtol=1e-10, atol=1e-11)
    x, y = POINTS.values()  # a tiny imaginary step gives a derivative that is exact to rounding
    assert_allclose(by_x, function(x + 1e-30j, y).imag * 1e30, rtol=1e-9, atol=1e-10)
    assert_allclose(by_y, function(x + 0j, y + 1e-30j).imag * 1e30, rtol=1e-9, atol=1e-10)


@pytest.mark.parametrize("name", sorted(set(PRIMITIVES) - {"less", "less_equal", "equal"}))
def test_every_derivative_rule(name):
    symbols = [X, Y][: getattr(np, name).nin if hasattr(np, name) else 1]
    graph = [operate(name, *symbols)]
    for s, slope in zip(symbols, compute(jacobian(graph, symbols)[0], INPUTS), strict=True):
        up, down = (evaluate(graph, INPUTS | {s: INPUTS[s] + h})[0] for h in (1e-7, -1e-7))
        defined = np.isfinite(up - down)
        assert defined.sum() > 10
        assert_allclose(slope[defined], (up - down)[defined] / 2e-7, rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize("without", [["avx512"], ["avx", "fma"]], ids=["avx2", "sse"])
def test_narrower_instruction_sets_give_the_same_bits(without):
    host = Processor.host()
    if "x86" not in host.triple:
        pytest.skip("needs an x86 processor")
    features = [
        f"-{f[1:]}" if f[1:].startswith(tuple(without)) else f for f in host.features.split(",")
    ]
    older = replace(host, name="x86-64", features=",".join(features))
    _, formula = traced("np.tanh(x) * np.sin(1e13 * y) + abs(x) ** y % 0.3")
    assert_array_equal(compute(formula, INPUTS, older), compute(formula, INPUTS))


@pytest.mark.parametrize(
    ("processor", "vector"),
    [
        (Processor("x86_64-linux-gnu", "skylake-avx512", "+avx,+avx512f"), "zmm"),
        (Processor("x86_64-linux-gnu", "haswell", "+avx,+avx2,+fma"), "ymm"),
        (Processor("aarch64-linux-gnu", "neoverse-n1", "+neon"), ".2d"),
    ],
    ids=["avx512", "avx2", "neon"],
)
def test_whole_kernels_stay_on_the_lanes(processor, vector):
    @ch.Map
    def busy(x=0.1, *, a=2.0):
        return max(np.exp(-x), abs(np.log(a + x))) if x % 1 < 0.5 else np.tanh(x)

    text = processor.machine().emit_assembly(
        processor.module(processor.emit(Watch(Growth().wrap(busy.stepper), (Growth(),))))
    )
    fused = [line for line in text.splitlines() if "fmadd" in line or "fmla" in line]
    assert len(fused) > 50 and all(vector in line for line in fused)
