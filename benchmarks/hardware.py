"""How near the kernels come to the processor's peak: `PARTS=hardware`.

The peak is that of a program made of nothing but independent fused multiply-adds. A kernel's
instructions are counted in the assembly of its inner loop, and timed on one core.
"""

import re
import time
from collections import Counter

import numpy as np

from chaos_nb import systems
from chaos_nb.analysis.growth import Growth, growth_plan
from chaos_nb.analysis.verdicts import RTOL
from chaos_nb.compiler.graph import fma
from chaos_nb.compiler.programs import Program
from chaos_nb.compiler.registers import Number
from chaos_nb.runtime.lanes import Lanes
from chaos_nb.runtime.processor import Processor
from chaos_nb.stepping.clocks import Span
from chaos_nb.stepping.driver import Driver
from chaos_nb.stepping.pilot import launch

HOST, LANES = Processor.host(), 1920
KINDS = {  # of vector instruction, on x86 or Arm
    "multiply-adds": r"vfn?m(add|sub)|fml[as]",
    "multiplications": r"vmul|fmul",
    "additions": r"v(add|sub)pd|f(add|sub)",
    "divisions": r"vdiv|fdiv",
    "comparisons": r"v(min|max|cmp|blend)|fcm|fm(in|ax)",
}


def seconds_per_vector(lanes, steps):
    times = []
    for _ in range(7):
        start = time.perf_counter()
        lanes.advance(steps)
        times.append(time.perf_counter() - start)
    return min(times) / steps / (lanes.count / HOST.width)


def rate(operation):
    """How many vectors a core gets through this operation in a second."""

    class Repeat(Program):
        x = Number(1.3)

        def step(self, code):
            for _ in range(20):
                code[self.x] = operation(code[self.x])

    return 20 / seconds_per_vector(Lanes(Repeat(), LANES), 2000)


def instructions(program):
    """The inner loop's instructions by kind, for one vector of orbits."""
    emitted = HOST.emit(program)
    text = HOST.machine().emit_assembly(HOST.module(emitted))
    function = re.search(
        r"(?s)\n_?(wide|narrow):.*?\n\tretq?\n", text.replace("\nnarrow:", "\n:", "wide:" in text)
    )[0]
    loop = max((m[2] for m in re.finditer(r"(?s)(\.?LBB\w+):(.*)\s\1\n", function)), key=len)
    names = re.findall(r"^\t(\w+)", loop, re.M)
    counts = Counter(next((k for k, p in KINDS.items() if re.match(p, n)), "other") for n in names)
    return {kind: counts[kind] * HOST.width / emitted.block for kind in [*KINDS, "other"]}


def running(system):
    """Lanes that measure the whole spectrum, and have no end in sight."""
    driver = Driver(system, {"orbits": LANES}, RTOL)
    watch = driver.watch(growth_plan(Growth(count=system.rule.size), driver.lengths(None, None)))
    lanes, clock = Lanes(watch, LANES, seed=1), watch.stepper.clock
    launch(watch.stepper, lanes, driver.starts.between(0, LANES), driver.accuracy, seed=0)
    clock.advance(lanes, Span(100))
    if not clock.dt:
        lanes[clock.most_steps] = np.inf
    return lanes


def report(among_peers=None):
    peak, dividing = rate(lambda x: fma(x, 0.5, 0.9)), rate(lambda x: 1.7 / x)
    print(f"\nOne core: {2 * HOST.width * peak / 1e9:.1f} GFLOP/s at the peak;", end=" ")
    print(f"a division takes as long as {peak / dividing:.1f} multiply-adds.\n")
    print(
        "| Kernel |", " | ".join([*KINDS, "other"]), "| ns | share of the peak | multipliers busy |"
    )
    print("|---|" + "--:|" * (len(KINDS) + 4))
    for system in (systems.neuron, systems.henon, systems.lorenz):
        lanes = running(system)
        taken = seconds_per_vector(lanes, round(2e5 / lanes.program.cost))
        counts = instructions(lanes.program)
        fused, products, sums, quotients, comparisons, _ = counts.values()
        share = (2 * fused + products + sums + quotients) / (2 * peak * taken)
        busy = (fused + products + quotients + comparisons) / (peak * taken)
        listed = " | ".join(f"{count:.0f}" for count in counts.values())
        print(f"| {system.name} | {listed} | {1e9 * taken:.1f} | {share:.0%} | {busy:.0%} |")
