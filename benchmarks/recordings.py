"""How a real recording's exponent varies: `python -m benchmarks.recordings FILE`."""

import sys

import chaos_nb as ch

if __name__ == "__main__":
    series = ch.read_series(sys.argv[1])
    half = series.sizes["time"] // 2
    parts = {"whole": slice(None), "first half": slice(half), "second half": slice(half, None)}
    for part, seed in [("whole", 0), ("whole", 1), ("first half", 0), ("second half", 0)]:
        model = ch.learn(series.isel(time=parts[part]), seed=seed, progress=False)
        found = ch.lyapunov(model, time=20_000 * model.dt, progress=False)
        exponent = f"{found.exponent:.3f} ± {found.error:.3f}"
        print(
            f"| {part}, seed {seed} | {model.memory} | {exponent} | {found.chaotic.item()} |",
            flush=True,
        )
