"""A real recording's exponent by both routes: `python -m benchmarks.recordings FILE`."""

import sys

import chaos_nb as ch


def cell(found):
    doubt = "" if found.status == ch.Status.OK else f", {ch.Status(found.status.item()).name}"
    return f"{found.exponent:.3f} ± {found.error:.3f}{doubt}"


if __name__ == "__main__":
    series = ch.read_series(sys.argv[1])
    half = series.sizes["time"] // 2
    parts = {"whole": slice(None), "first half": slice(half), "second half": slice(half, None)}
    for name, part in parts.items():
        model = ch.learn(some := series.isel(time=part), progress=False)
        measured, learned = (ch.lyapunov(source, progress=False) for source in (some, model))
        print(f"| {name} | {cell(measured)} | {cell(learned)} | {model.memory} |", flush=True)
