"""How near the default models' exponents come to the truth, between the settings that they saw."""

from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

import chaos_nb as ch
from chaos_nb.series.series import as_series
from chaos_nb.systems import coupled_logistic, ikeda, logistic, neuron, ricker


class Task(NamedTuple):
    """Runs of `system` at the values `seen`, judged at those `asked` or else half-way between."""

    system: ch.System
    seen: dict
    runs: dict
    seeds: int
    models: tuple = ("lstm", "adqc")
    noise: float = 0
    asked: dict | None = None


SHORT, LONG = {"time": 8, "orbits": 200}, {"time": 999, "transient": 100}
FIVE = {"seen": {"mu": [3.6, 3.7, 3.8, 3.9, 3.99]}, "runs": LONG, "seeds": 5, "models": ("lstm",)}
FIVE["asked"] = {"mu": np.linspace(3.605, 3.985, 39)}
TASKS = {
    "logistic": Task(logistic.at(x=(0, 1)), {"mu": np.linspace(2.04, 4, 50)}, SHORT, 5),
    "coupled logistic": Task(
        coupled_logistic.at(x=(0, 1), y=(0, 1)), {"mu": np.linspace(0.51, 0.9, 40)}, SHORT, 5
    ),
    "neuron": Task(neuron.at(x=(-0.5, 1)), {"a": np.linspace(0.6, 1.15, 30)}, SHORT, 1),
    "neuron, two parameters": Task(
        neuron.at(x=(-0.5, 1)),
        {"a": np.linspace(0.7, 1.1, 8), "k": np.linspace(0.5, 0.9, 6)},
        SHORT,
        1,
    ),
    "Ikeda": Task(
        ikeda.at(x=(0, 1), y=(-1, 0.5)),
        {"u": np.linspace(0.6, 0.88, 15)},
        {"time": 30, "orbits": 50},
        1,
    ),
    **{
        f"logistic, five settings, {100 * n:g}% noise": Task(
            logistic.at(x=(0.1, 0.9)), noise=n, **FIVE
        )
        for n in (0.01, 0.05)
    },
    "Ricker, five settings, 5% noise": Task(
        ricker.at(x=(0.5, 1.5)),
        {"r": np.linspace(2.7, 3.1, 5)},
        LONG,
        1,
        ("lstm",),
        0.05,
        {"r": np.linspace(2.705, 3.095, 39)},
    ),
}


def data(task, seed):
    runs = ch.trajectory(task.system.at(**task.seen), seed=seed, **task.runs)
    for name in task.system.variables:
        runs[name] += (
            task.noise
            * float(runs[name].std())
            * np.random.default_rng(seed).normal(size=runs[name].shape)
        )
    return runs


def truth(task):
    return task.system.at(**task.asked or {n: (v[1:] + v[:-1]) / 2 for n, v in task.seen.items()})


def diagram(system, seed):
    system = system.at(mu=np.linspace(2.02, 4, 100), x=(0, 1))
    return ch.bifurcation(
        system,
        bins=256,
        limits=(0, 1),
        orbits=500,
        transient=264,
        time=1,
        seed=seed,
        progress=False,
    )


def ours(title, task, model, seed):
    learned = ch.learn(data(task, seed), model, seed=seed, progress=False)
    scores = ch.compare(learned, truth(task), progress=False)
    apart = abs(scores.exponent - scores.true_exponent).values.ravel()
    likeness = ch.psnr(diagram(learned, 1), diagram(logistic, 0)) if title == "logistic" else np.nan
    return (
        np.sqrt(np.mean(apart**2)),
        apart.mean(),
        np.mean(apart < 2 * np.hypot(scores.error.values.ravel(), 0.003)),
        likeness,
    )


def theirs(task, peers):
    known = as_series(data(task, 0))
    asked = as_series(ch.trajectory(truth(task), 20, transient=1000))
    length, size = task.runs["time"] + 1, known.states.shape[1]
    exponents = ch.lyapunov(truth(task)).exponent.values.ravel()
    with TemporaryDirectory() as folder:
        arrays = (
            known.states.reshape(-1, length, size),
            known.settings[::length],
            asked.settings[::21],
            asked.states.reshape(-1, 21, size),
        )
        np.savez(f"{folder}/task.npz", *arrays, exponents)
        return {
            name: np.array(apart)
            for name, apart in peers("surrogates", f"{folder}/task.npz").items()
        }


@ch.Map
def driven_ikeda(x=0.1, y=0.1, *, mu=0.94):
    angle = 0.4 - 6 / (1 + x * x + y * y)
    turned = x * np.cos(angle) - y * np.sin(angle), x * np.sin(angle) + y * np.cos(angle)
    return mu + 0.9 * turned[0], 0.9 * turned[1]


def crisis(system):
    """Where half of the orbits no longer stay on the chaotic attractor for 4,000 steps."""
    mu = np.arange(970, 1060) / 1000
    runs = ch.trajectory(system.at(mu=mu), 4000, orbits=8, jitter=1e-3, progress=False)
    stays = ((abs(runs.x - 0.7) < 1.5) & (abs(runs.y + 0.6) < 2.2)).all("time")
    alive = stays & (runs.x[..., -300:].std("time") > 0.1)
    return mu[0] + float(alive.mean("orbit").sum()) / 1000


def report_crisis():
    print(f"\nIkeda's crisis is at {crisis(driven_ikeda):.4f}. Learned, it is at:")
    for seed in range(10):
        seen = driven_ikeda.at(mu=[0.91, 0.94, 0.97], x=(0, 0.2))
        runs = ch.trajectory(seen, 799, transient=200, seed=seed)
        print(f"{crisis(ch.learn(runs, seed=seed, progress=False)):.4f}", flush=True)


def report(peers, titles=TASKS):
    print("\n| Task | model | seeds | RMSE | mean error | within two errors | PSNR |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for title in titles:
        task = TASKS[title]
        for model in task.models:
            rmse, mean, covered, likeness = np.mean(
                [ours(title, task, model, seed) for seed in range(task.seeds)], axis=0
            )
            scores = f"{rmse:.4f} | {mean:.4f} | {covered:.0%} | " + f"{likeness:.1f}" * int(
                likeness > 0
            )
            print(f"| {title} | **{model}** | {task.seeds} | {scores} |", flush=True)
        for name, apart in theirs(task, peers).items() if task.seeds == 1 or task.noise else ():
            print(
                f"| | {name} | 1 | {np.sqrt(np.mean(apart**2)):.4f} | {apart.mean():.4f} | | |",
                flush=True,
            )
    report_crisis()
