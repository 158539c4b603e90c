"""The light cone against the whole state vector."""

from functools import reduce

import numpy as np
import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import unitary_group

import chaos_nb as ch
from chaos_nb.learning.flat import Flat


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.integers(2, 7),
    st.integers(1, 4),
    st.integers(2, 4),
    st.integers(1, 3),
    st.booleans(),
    st.integers(0, 2),
)
@example(8, 4, 3, 1, False, 1)
@example(8, 4, 3, 2, True, 1)
def test_any_circuit_is_the_dense_one(qudits, layers, levels, measured, is_complex, parameters):
    levels, measured = min(levels, 3 if qudits > 5 else 4), min(measured, qudits)
    sizes = {"memory": 3, "components": measured, "parameters": parameters}
    circuit = ch.Adqc(qudits=qudits, layers=layers, levels=levels, complex=is_complex, **sizes)
    weights, rng = circuit.initial(torch.Generator().manual_seed(0)), np.random.default_rng(0)
    past, setting = (torch.tensor(rng.random(shape)) for shape in ((3, measured), parameters))

    ours = dict(
        zip(
            (gate.number for gate in circuit.cone.gates),
            circuit.gates(weights["latent"]).numpy(),
            strict=True,
        )
    )
    state = reduce(np.kron, circuit.states(torch, weights, past, setting).numpy())
    places = [
        left for _ in range(layers) for first in (0, 1) for left in range(first, qudits - 1, 2)
    ]
    for number, left in enumerate(places):
        gate = ours.get(number, unitary_group.rvs(levels**2, random_state=rng))
        state = gate @ state.reshape(levels**left, levels**2, -1)
    chances = abs(state.reshape([levels] * qudits)) ** 2
    assert_allclose(chances.sum(), 1)
    expected = [chances.take(0, axis=q).sum() for q in range(qudits - measured, qudits)]
    assert_allclose(circuit.batch(circuit.prepare(weights), past[None], setting[None])[0], expected)


@pytest.mark.parametrize("is_complex", [False, True])
def test_identity_gates_have_the_right_gradient(is_complex):
    circuit = ch.Adqc(qudits=3, levels=2, complex=is_complex, embedded=False)
    latent = torch.zeros_like(circuit.initial(torch.Generator())["latent"])
    latent[..., 0] = torch.eye(4)
    flat, inputs = Flat(circuit, 0), (torch.rand(2, 1, 1).double(), torch.empty(2, 0))
    assert torch.autograd.gradcheck(lambda w: flat(w, *inputs), latent.flatten().requires_grad_())


def test_a_complex_circuit_learns_and_is_analysed():
    with pytest.warns(UserWarning, match="called from Python"):
        circuit = ch.Adqc(qudits=4, layers=2, levels=2, complex=True)
        model = ch.learn(
            ch.trajectory(ch.systems.logistic.at(mu=3.9), 200).x.values, circuit, memory=1
        )
        assert abs(ch.lyapunov(model, time=600, transient=10).exponent - 0.496) < 0.05


def test_a_hopeless_circuit_is_refused():
    with pytest.raises(ValueError, match="the limit is 1e9"):
        ch.Adqc(qudits=40, layers=20)
