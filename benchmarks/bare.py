"""A bare kernel: the engine's idea with nothing that makes it safe, as a yardstick for its speed.

It has no statuses, error bars or jitter. Its `exp` is inexact and swallows NaN, it divides by
multiplying with a reciprocal, and it renormalises at a fixed interval.
"""

import ctypes
import math
import os
from concurrent.futures import ThreadPoolExecutor

import llvmlite.binding as llvm
import numpy as np

# ---------------------------------------------------------------- trace


class Node:
    """One operation of a traced function. Equal operations are one node, so sharing is free."""

    known: dict = {}

    def __new__(cls, op, *args):
        key = (op, *(id(a) if isinstance(a, Node) else a for a in args))
        if key not in cls.known:
            node = cls.known[key] = super().__new__(cls)
            node.op, node.args = op, args
        return cls.known[key]

    def __add__(self, o):
        return self if is_const(o, 0) else Node("fadd", self, lift(o))

    def __sub__(self, o):
        return self if is_const(o, 0) else Node("fsub", self, lift(o))

    def __rsub__(self, o):
        return Node("fsub", lift(o), self)

    def __truediv__(self, o):
        return self * Node("fdiv", lift(1), lift(o))

    def __rtruediv__(self, o):
        return Node("fdiv", lift(1), self) * o

    def __neg__(self):
        return self * -1

    def __mul__(self, o):
        if is_const(o, 0):
            return 0
        return self if is_const(o, 1) else Node("fmul", self, lift(o))

    def exp(self):
        return Node("exp", self)  # np.exp(node) lands here

    def sqrt(self):
        return Node("sqrt", self)

    __radd__, __rmul__ = __add__, __mul__


def lift(x):
    return x if isinstance(x, Node) else Node("const", float(x))


def is_const(x, value):
    return not isinstance(x, Node) and x == value


def jvp(outputs, tangent_of):
    """Forward-mode derivative of `outputs`, given the tangents of some nodes."""
    done = dict(tangent_of)

    def d(n):
        if n not in done:
            a, b = (*n.args, None)[:2]
            done[n] = {
                "fadd": lambda: d(a) + d(b),
                "fsub": lambda: d(a) - d(b),
                "fmul": lambda: d(a) * b + a * d(b),
                "fdiv": lambda: -(n * n) * d(b),  # always 1 / b
                "exp": lambda: n * d(a),
            }.get(n.op, lambda: 0)()
        return done[n]

    return [d(lift(o)) for o in outputs]


def exp_polynomial(x):
    """exp from multiplies and adds, so that it stays on the lanes."""
    x = Node("minnum", Node("maxnum", x, lift(-708)), lift(708))
    k = Node("rint", x * (1 / math.log(2)))
    r = x - k * 0.6931471803691238 - k * 1.9082149292705877e-10
    p = 1 / math.factorial(12)
    for n in range(11, -1, -1):
        p = r * p + 1 / math.factorial(n)
    return p * Node("pow2", k)


# ---------------------------------------------------------------- compile


def compile_loop(body, n_carried, n_fixed, lanes):
    """Machine code for `carried = body(carried, fixed)`, repeated, on blocks of `lanes` orbits."""
    F, N = f"<{lanes} x double>", f"<{lanes} x i64>"
    rows = n_carried + n_fixed
    inputs = [Node("input", i) for i in range(rows)]
    outputs = body(inputs[:n_carried], inputs[n_carried:])
    lines, names, declared = [], {n: f"%v{i}" for i, n in enumerate(inputs)}, set()

    def put(text):
        lines.append(f"%t{len(lines)} = {text}")
        return f"%t{len(lines) - 1}"

    def emit(n):
        if n in names:
            return names[n]
        if n.op == "const":
            return f"splat (double 0x{np.float64(n.args[0]).view(np.uint64):016X})"
        if n.op == "exp":
            names[n] = emit(exp_polynomial(*n.args))
            return names[n]
        a = [emit(x) for x in n.args]
        if n.op in ("fadd", "fsub", "fmul", "fdiv"):
            out = put(f"{n.op} contract {F} {a[0]}, {a[1]}")
        elif n.op == "pow2":
            shifted = put(f"fadd {F} {a[0]}, splat (double {2.0**52 + 1023:.1f})")
            bits = put(f"shl {N} {put(f'bitcast {F} {shifted} to {N}')}, splat (i64 52)")
            out = put(f"bitcast {N} {bits} to {F}")
        elif n.op == "exponent":
            bits = put(f"lshr {N} {put(f'bitcast {F} {a[0]} to {N}')}, splat (i64 52)")
            bits = put(f"and {N} {bits}, splat (i64 2047)")
            bits = put(f"or {N} {bits}, splat (i64 {0x4330000000000000})")
            out = put(
                f"fsub {F} {put(f'bitcast {N} {bits} to {F}')}, splat (double {2.0**52 + 1023:.1f})"
            )
        else:
            name = f"@llvm.{n.op}.v{lanes}f64"
            declared.add(f"declare {F} {name}({', '.join([F] * len(a))})")
            out = put(f"call nnan {F} {name}({', '.join(f'{F} {x}' for x in a)})")
        names[n] = out
        return out

    results = [emit(lift(o)) for o in outputs]
    loads, phis, stores = [], [], []
    for i in range(rows):
        loads.append(f"%p{i} = getelementptr [{rows} x {F}], ptr %data, i64 %b, i64 {i}")
        loads.append(f"%{'s' if i < n_carried else 'v'}{i} = load {F}, ptr %p{i}, align 8")
    for i, result in enumerate(results):
        phis.append(f"%v{i} = phi {F} [%s{i}, %block], [{result}, %step]")
        stores.append(f"store {F} {result}, ptr %p{i}, align 8")
    join = "\n".join
    module = llvm.parse_assembly(f"""
{join(declared)}
define void @run(ptr %data, i64 %blocks, i64 %steps) "min-legal-vector-width"="512" {{
entry: br label %block
block:
  %b = phi i64 [0, %entry], [%b1, %store]
  {join(loads)}
  br label %step
step:
  %n = phi i64 [0, %block], [%n1, %step]
  {join(phis + lines)}
  %n1 = add i64 %n, 1
  %more = icmp slt i64 %n1, %steps
  br i1 %more, label %step, label %store
store:
  {join(stores)}
  %b1 = add i64 %b, 1
  %left = icmp slt i64 %b1, %blocks
  br i1 %left, label %block, label %done
done: ret void
}}""")
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_default_triple().create_target_machine(
        cpu=llvm.get_host_cpu_name(), features=llvm.get_host_cpu_features().flatten(), opt=2
    )
    engine = llvm.create_mcjit_compiler(module, machine)
    engine.finalize_object()
    signature = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int64, ctypes.c_int64)
    native = signature(engine.get_function_address("run"))

    def run(values, steps, threads=os.cpu_count()):
        table = np.array(np.broadcast_arrays(*values), dtype=float)
        size = table.shape[1]
        table = np.pad(table, ((0, 0), (0, -size % lanes)), mode="edge")
        blocks = np.ascontiguousarray(table.reshape(rows, -1, lanes).transpose(1, 0, 2))
        chunks = [c for c in np.array_split(blocks, 4 * threads) if len(c)]
        with ThreadPoolExecutor(threads) as pool:  # ctypes releases the GIL
            list(pool.map(lambda c: native(c.ctypes.data, len(c), steps), chunks))
        return blocks.transpose(1, 0, 2).reshape(rows, -1)[:, :size]

    run.engine = engine  # keeps the code alive
    return run


# ---------------------------------------------------------------- the algorithms, in plain Python


def dot(u, v):
    return sum(a * b for a, b in zip(u, v, strict=False))


def spectrum(step, x0, n_params, steps, every, lanes):
    """Lyapunov spectrum per step. Growth is kept as mantissa and exponent: no log in the loop."""
    d = len(x0)

    def body(carried, p):
        x, rest = carried[:d], carried[d:]
        frame = [rest[i * d : (i + 1) * d] for i in range(d)]
        mantissas = rest[-2 * d : -d]
        exponents = rest[-d:]
        for _ in range(every):
            y = step(x, p)
            frame = [jvp(y, zip(x, v, strict=False)) for v in frame]
            x = y
        basis, new_m, new_e = [], [], []
        for v, m, e in zip(frame, mantissas, exponents, strict=False):
            for q in basis:
                c = dot(v, q)
                v = [a - c * b for a, b in zip(v, q, strict=False)]
            norm = Node("fabs", v[0]) if d == 1 else dot(v, v).sqrt()
            basis.append([1] if d == 1 else [a / norm for a in v])
            shift = Node("exponent", m * norm)
            new_m.append(m * norm * Node("pow2", -shift))
            new_e.append(e + shift)
        return [*x, *(a for q in basis for a in q), *new_m, *new_e]

    run = compile_loop(body, d + d * d + 2 * d, n_params, lanes)
    frame = np.linalg.qr(np.random.default_rng(0).normal(size=(d, d)))[0]

    def exponents(params):
        out = run([*x0, *frame.ravel(), *[1] * d, *[0] * d, *params], steps // every)
        growth = out[d + d * d :]
        return ((np.log(growth[:d]) + growth[d : 2 * d] * math.log(2)) / steps).T

    return exponents


def neuron(x, p):
    return [p[1] * x[0] - 1.2 / (1 + np.exp(-x[0] / p[2])) + p[0]]


def henon(x, p):
    return [1 - p[0] * x[0] * x[0] + x[1], p[1] * x[0]]


def prepare(job):
    """A function from the job's parameter values to the exponents."""
    if job.system == "neuron":
        run = spectrum(neuron, [0.1], 3, job.time, every=1, lanes=64)
        return lambda a: run([a, 0.85, 0.036])
    run = spectrum(henon, [0.1, 0.1], 2, job.time, every=4, lanes=32)
    return lambda a: run([a, 0.3])
