"""A long sweep on one and on two single-threaded Dask workers, and with a checkpoint."""

from tempfile import TemporaryDirectory

import numpy as np
from distributed import Client, LocalCluster

import chaos_nb as ch
from benchmarks.sampling import timed


def report(peers):
    sweep = ch.systems.neuron.at(a=np.linspace(0, 1.2, 500), k=np.linspace(0, 1, 400))

    def seconds(**where):
        ch.lyapunov(sweep, time=10, progress=False, executor=where.get("executor"))
        return timed(ch.lyapunov, sweep, time=20_000, progress=False, **where)[0]

    print("\n| 200,000 neurons for 20,000 steps | seconds |\n|---|--:|")
    for count in (1, 2):
        options = {"n_workers": count, "threads_per_worker": 1, "dashboard_address": None}
        with LocalCluster(**options) as cluster, Client(cluster) as client:
            print(f"| Dask, workers: {count} | {seconds(executor=client.get_executor()):.3g} |")
    print(f"| threads | {seconds():.3g} |")
    with TemporaryDirectory() as folder:
        print(f"| threads, with a checkpoint | {seconds(checkpoint=f'{folder}/run'):.3g} |")
