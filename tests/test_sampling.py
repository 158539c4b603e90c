"""Replica exchange on known distributions."""

import re

import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal

import chaos_nb as ch
from chaos_nb.engine.processor import Processor
from chaos_nb.systems import logistic, neuron


def test_a_slope():
    def slope(x):
        assert np.all((x >= 0) & (x <= 1))
        return x

    result = ch.replica_exchange(slope, {"x": (0, 1)}, betas=[4, 0, 1], steps=1000)
    assert_array_equal(result.beta, [0, 1, 4])
    assert result.position.dims == ("replica", "step", "walker", "parameter")
    assert_array_equal(result.position[..., 0], result.value)
    assert_allclose(result.value.mean(["step", "walker"]), [0.5, 0.581977, 0.768657], atol=0.01)


def test_nan_is_rejected_even_at_beta_zero():
    x = ch.replica_exchange(lambda x: np.log(x), {"x": (-1, 1)}, betas=[0, 1]).position
    assert x.min() > 0
    assert_allclose(x.mean(["step", "walker", "parameter"]), [1 / 2, 2 / 3], atol=0.01)


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_the_ladder_finds_the_scale_and_every_rung_is_right(scale):
    def bowl(a, b, c):
        return -scale * (a**2 + (b - a) ** 2 * 100 + c**2) / 2

    result = ch.replica_exchange(bowl, dict.fromkeys("abc", (-10, 10)), steps=600)
    assert result.beta[0] == 0 and result.swap_rate[:-1].min() > 0.3
    cold = result.isel(replica=slice(-2, None))
    assert_allclose(-cold.beta * cold.value.mean(["step", "walker"]), 3 / 2, rtol=0.08)


def test_the_seed_alone_decides(monkeypatch):
    def run(seed):
        return ch.landscape(
            neuron, {"a": (0, 1.2), "k": (0, 1)}, steps=10, warmup=20, time=500, seed=seed
        )

    first = run(3)
    monkeypatch.setattr(Processor, "threads", 1)
    xr.testing.assert_identical(first, run(3))
    assert not first.equals(run(4)) and not first.position[0].equals(first.position[1])


def test_a_landscape_keeps_out_of_divergence_and_climbs():
    result = ch.landscape(logistic, {"mu": (3, 5)}, time=500, steps=100)
    assert result.position.max() <= 4.001
    assert result.position[-1].mean() > 3.95


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ch.landscape(neuron.at(k=[0.5]), {"a": (0, 1)}), "still has grid axes (k)"),
        (lambda: ch.landscape(neuron, {"aa": (0, 1)}), "Did you mean `a`"),
        (lambda: ch.landscape(neuron, {"a": (1, 0)}), "low < high"),
        (lambda: ch.landscape(neuron, {}), "`bounds`"),
        (lambda: ch.landscape(logistic, {"mu": (5, 6)}), "finite at only 0"),
        (lambda: ch.replica_exchange(lambda x: 1.0, {"x": (0, 1)}), "a real number for each"),
        (lambda: ch.replica_exchange(lambda x: x, {"x": (0, 1)}, betas=[1, 1]), "different"),
        (lambda: ch.replica_exchange(lambda x: x, {"x": (0, 1)}, walkers=2), "`walkers`"),
        (lambda: ch.replica_exchange(lambda x: x, {"x": (0, 1)}, swap_every=0), "`swap_every`"),
    ],
)
def test_bad_calls(call, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        call()
