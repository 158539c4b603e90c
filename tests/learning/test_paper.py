"""The stored runs behind the page on Bai and Ran are what today's code computes."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from chaos_nb.learning.bai_ran.runs import Run, experiment

STORED = Path(__file__).parents[2] / "nbs/papers/bai_ran/runs.csv"


@pytest.mark.parametrize(
    "run",
    [
        Run("logistic", "lstm", True, 4, 0),
        Run("logistic", "adqc", True, 2, 0),
    ],
    ids=lambda run: run.model,
)
def test_a_stored_run_is_made_again(run):
    stored, found = (
        pd.read_csv(STORED, index_col=Run._fields).sort_index().loc[run],
        experiment(run),
    )
    *ours, true = found["curves"]
    errors = [np.sqrt(np.mean((curve - true) ** 2)) for curve in ours]
    expected = stored[["one_step", "newest_input", "closed_loop"]]
    assert_allclose([found["one_step"], *errors], expected, rtol=0.1)
