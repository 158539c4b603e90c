"""Further calls whose results and checkpoints 0.1.0 wrote into this folder.

`noisy.safetensors` is a model of the Ricker map at three values of r, seen through 3% of noise.
"""

from pathlib import Path

import numpy as np

import chaos_nb as ch
from chaos_nb.systems import duffing, henon, rossler

forced, spiral = duffing.at(force=[0.1, 0.3]), rossler.at(c=[3.0, 5.7])
BOX = {"a": (1, 1.4), "b": (0.2, 0.3)}
FEW = {"replicas": 2, "walkers": 4, "steps": 3, "warmup": 0, "time": 200}


def noisy():
    return ch.load(Path(__file__).with_name("noisy.safetensors"))


def windows():
    return noisy().at(r=np.linspace(2.9, 2.95, 12))


CALLS = {
    "map_trajectory": lambda **more: ch.trajectory(henon.at(a=[1.0, 1.4, 3.0]), 20, **more),
    "flow_trajectory": lambda **more: ch.trajectory(forced, 5, **more),
    "strobe": lambda **more: ch.section(forced, period=2 * np.pi, points=10, **more),
    "crossings": lambda **more: ch.section(spiral, plane={"x": 0}, time=60, **more),
    "maxima": lambda **more: ch.bifurcation(spiral, "y", bins=16, orbits=2, **more),
    "details": lambda **more: ch.spectrum(henon.at(a=[1.0, 1.4]), details=True, **more),
    "landscape": lambda **more: ch.landscape(henon, BOX, **FEW, **more),
    "noisy_lyapunov": lambda **more: ch.lyapunov(windows(), time=2000, **more),
    "noisy_diagram": lambda **more: ch.bifurcation(windows(), bins=16, orbits=2, **more),
    "noisy_landscape": lambda **more: ch.landscape(noisy(), {"r": (2.9, 2.95)}, **FEW, **more),
}
