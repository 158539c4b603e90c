"""The samplers' jobs and their yardstick. Run among the peers, it does them with Eryn."""

import json
import sys
import time

import numpy as np

REPLICAS, WALKERS, WARMUP, STEPS = 10, 32, 1000, 2000
BOX = {"a": (0, 1.2), "k": (0, 1), "alpha": (0.5, 2), "eps": (0.005, 0.1)}
TIME, TRANSIENT = 1000, 200
BETAS = [0, 0.7, 1.4, 2.7, 4.2, 6.6, 10, 14, 19, 25]  # about what `landscape` chooses


def summary(job, run):
    """Of `run(seed)`: its seconds, and the coldest replica's positions and values.

    Effective samples come from how far the means of independent runs scatter. An estimate from
    within one run would miss its slowest motion, which here is between the neuron's two lobes.
    """
    seconds, positions, values = map(
        np.array, zip(*map(run, range(8 if job == "neuron" else 2)), strict=True)
    )
    scatter = positions.mean(axis=(1, 2)).var(axis=0, ddof=1) / positions.var(axis=(0, 1, 2))
    return {
        "per proposal": 1e6 * seconds.min() / (REPLICAS * WALKERS * (WARMUP + STEPS)),
        "per second": 1 / scatter.mean() / seconds.mean(),
        "mean": values.mean(),
    }


def with_eryn(job):
    import numba
    from eryn.ensemble import EnsembleSampler
    from eryn.prior import ProbDistContainer, uniform_dist

    @numba.njit(parallel=True, fastmath=True)
    def exponent(points):
        found = np.empty(len(points))
        for i in numba.prange(len(points)):
            (a, k, alpha, eps), x, total = points[i], 0.1, 0.0
            for step in range(TRANSIENT + TIME):
                fired = 1 / (1 + np.exp(min(-x / eps, 700.0)))
                if step >= TRANSIENT:
                    total += np.log(abs(k - alpha / eps * fired * (1 - fired)))
                x = k * x - alpha * fired + a
            found[i] = total / TIME
        return found

    functional = exponent if job == "neuron" else lambda points: points[:, 0].copy()
    priors = ProbDistContainer({i: uniform_dist(*ends) for i, ends in enumerate(BOX.values())})
    ladder = {"betas": np.array(BETAS[::-1], float), "adaptive": False}

    def run(seed):
        np.random.seed(seed)
        sampler = EnsembleSampler(
            WALKERS, len(BOX), functional, priors, vectorize=True, tempering_kwargs=ladder
        )
        start = priors.rvs(size=(REPLICAS, WALKERS))
        functional(start[0])
        began = time.perf_counter()
        sampler.run_mcmc(start, STEPS, burn=WARMUP)
        seconds = time.perf_counter() - began
        return seconds, sampler.get_chain()["model_0"][:, 0, :, 0], sampler.get_log_like()[:, 0]

    return summary(job, run)


if __name__ == "__main__":
    print(json.dumps(with_eryn(sys.argv[1])))
