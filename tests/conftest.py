import os

import matplotlib
import pytest
from hypothesis import settings

from chaos_nb.runtime.runner import find_device

os.environ["OMP_NUM_THREADS"] = "1"  # tests run side by side, and torch would have them fight
matplotlib.use("Agg")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def require(name):
    try:
        return find_device(name)
    except ValueError:
        pytest.skip("needs an NVIDIA GPU and CuPy")


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    return require(request.param)


@pytest.fixture
def cuda():
    require("cuda")
    return "cuda"
