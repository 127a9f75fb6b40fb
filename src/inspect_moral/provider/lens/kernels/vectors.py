"""Vector instructions for Numba, which by itself emits neither bfloat16 nor a tile of registers.

A vector is one 512-bit register: 16 float32 values, or 16 pairs of bfloat16. Addresses are plain integers.
"""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import wraps
from typing import Any

from llvmlite import ir
from numba import float32, int64, types, void
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
BYTES = 64

FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INT32 = ir.IntType(32)
_WORDS, _HALVES = ir.VectorType(_INT32, LANES), ir.VectorType(ir.IntType(16), 2 * LANES)

Operands = tuple[Iterable[ir.Value], Sequence[ir.Value]]
"""A tile's rows and columns. Rows are loaded as they are needed, or the totals would lose their registers."""


class _Bfloat16(ir.Type):
    def _to_string(self) -> str:
        return "bfloat"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Bfloat16)

    def __hash__(self) -> int:
        return hash(_Bfloat16)


class _VectorType(types.Type):
    pass


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: types.Type) -> None:
        super().__init__(manager, numba_type, FLOATS)


vector = _VectorType("vector")


class Emitter:
    """Writes vector instructions into the function being compiled."""

    def __init__(self, builder: ir.IRBuilder) -> None:
        self.builder = builder

    def call(self, name: str, result: ir.Type, *values: ir.Value) -> ir.Value:
        """One of LLVM's own functions."""
        kind = ir.FunctionType(result, [value.type for value in values])
        return self.builder.call(
            cgutils.get_or_insert_function(self.builder.module, kind, f"llvm.{name}"), values
        )

    def cases(self, count: ir.Value, most: int) -> Iterator[int]:
        """Have the code written once for each count from 1, since a tile's registers must be fixed."""
        done = self.builder.append_basic_block()
        switch = self.builder.switch(count, done)
        for value in range(1, most + 1):
            self.builder.position_at_end(self.builder.append_basic_block())
            switch.add_case(value, self.builder.block)
            yield value
            self.builder.branch(done)
        self.builder.position_at_end(done)

    def dot_products(
        self,
        start: Sequence[ir.Value],
        steps: ir.Value,
        operands: Callable[[ir.Value], Operands],
    ) -> list[ir.Value]:
        """A tile of running totals, one for each row and column that `operands` gives for a step.

        At each step, each float32 lane gains the dot product of that lane's two pairs of bfloat16.
        """
        build, pairs = self.builder, ir.VectorType(_Bfloat16(), 2 * LANES)
        totals = [cgutils.alloca_once_value(build, value) for value in start]
        with cgutils.for_range(build, steps) as step:
            rows, columns = operands(step.index)
            grid = ((row, column) for row in rows for column in columns)
            for held, factors in zip(totals, grid, strict=True):
                a, b = (build.bitcast(factor, pairs) for factor in factors)
                build.store(self.call("x86.avx512bf16.dpbf16ps.512", FLOATS, build.load(held), a, b), held)
        return [build.load(held) for held in totals]

    def offset(self, address: ir.Value, step: ir.Value | int, times: int = 1) -> ir.Value:
        """address + step x times."""
        step = address.type(step) if isinstance(step, int) else step
        return self.builder.add(address, self.builder.mul(step, step.type(times)))

    def load(self, address: ir.Value, kind: ir.Type = FLOATS) -> ir.Value:
        """From any address, aligned or not."""
        return self.builder.load(self.builder.inttoptr(address, kind.as_pointer()), align=1)

    def store(self, address: ir.Value, value: ir.Value) -> None:
        """To any address, aligned or not."""
        self.builder.store(value, self.builder.inttoptr(address, value.type.as_pointer()), align=1)

    def prefetch(self, address: ir.Value) -> None:
        """Start bringing a line into the second-level cache. A bad address is harmless."""
        pointer = self.builder.inttoptr(address, ir.IntType(8).as_pointer())
        self.call("prefetch.p0", ir.VoidType(), pointer, _INT32(0), _INT32(2), _INT32(1))

    def pick(self, a: ir.Value, b: ir.Value, lanes: Sequence[int]) -> ir.Value:
        """These lanes of `a` followed by `b`."""
        return self.builder.shuffle_vector(a, b, ir.VectorType(_INT32, len(lanes))(list(lanes)))

    def spread(self, value: ir.Value) -> ir.Value:
        """One float32, or one pair, in every lane."""
        first = self.builder.insert_element(FLOATS(ir.Undefined), value, _INT32(0))
        return self.pick(first, first, [0] * LANES)

    def spread_pair(self, address: ir.Value) -> ir.Value:
        """Two bfloat16 from memory in every lane."""
        return self.spread(self.load(address, FLOATS.element))

    def greater(self, a: ir.Value, b: ir.Value) -> ir.Value:
        """Lane by lane. Where either is NaN, `a`."""
        return self.builder.select(self.builder.fcmp_ordered(">", b, a), b, a)

    def interleave(self, a: ir.Value, b: ir.Value) -> list[ir.Value]:
        """Two vectors of 32 bfloat16, as two vectors of pairs that take one value from each."""
        a, b = (self.builder.bitcast(value, _HALVES) for value in (a, b))
        halves = ([n + side for n in range(at, at + LANES) for side in (0, 2 * LANES)] for at in (0, LANES))
        return [self.builder.bitcast(self.pick(a, b, lanes), FLOATS) for lanes in halves]

    def sums(self, vectors: Sequence[ir.Value]) -> ir.Value:
        """Lane n is the sum of the nth of up to 16 vectors, added in the same order for every n."""
        level = list(vectors)
        # The first two rounds stay within 128 bits, where shuffles are cheapest.
        within = [at + n for at in (0, 4, 8, 12) for n in (0, 2, LANES, LANES + 2)]
        across = [at + n for at in (0, 8, LANES, LANES + 8) for n in range(4)]
        for lanes, gap in ((within, 1), (within, 1), (across, 4), (across, 4)):
            pairs = zip(level[::2], [*level[1::2], level[-1]], strict=False)
            others = [lane + gap for lane in lanes]
            level = [self.builder.fadd(self.pick(a, b, lanes), self.pick(a, b, others)) for a, b in pairs]
        return level[0]


def instruction(result: types.Type, *parameters: types.Type) -> Callable[[Callable[..., Any]], Any]:
    """Make a function that takes an `Emitter` callable from kernels, which leave that argument out."""

    def define(write: Callable[..., Any]) -> Any:
        def lower(context: Any, builder: ir.IRBuilder, signature: Any, values: Sequence[ir.Value]) -> Any:
            value = write(Emitter(builder), *values)
            return context.get_dummy_value() if value is None else value

        return intrinsic(wraps(write)(lambda *_: (result(*parameters), lower)))

    return define


@instruction(vector, int64)
def load(emit: Emitter, address: ir.Value) -> ir.Value:
    """16 bfloat16, widened."""
    words = emit.builder.zext(emit.load(address, ir.VectorType(ir.IntType(16), LANES)), _WORDS)
    return emit.builder.bitcast(emit.builder.shl(words, _WORDS(16)), FLOATS)


@instruction(void, int64, vector)
def store(emit: Emitter, address: ir.Value, values: ir.Value) -> None:
    """As the nearest 16 bfloat16."""
    emit.store(address, emit.builder.fptrunc(values, ir.VectorType(_Bfloat16(), LANES)))


@instruction(vector, int64)
def load_raw(emit: Emitter, address: ir.Value) -> ir.Value:
    """64 bytes as they are."""
    return emit.load(address)


@instruction(void, int64, vector)
def store_raw(emit: Emitter, address: ir.Value, values: ir.Value) -> None:
    """As the 64 bytes that they are."""
    emit.store(address, values)


@instruction(types.voidptr, int64)
def pointer(emit: Emitter, address: ir.Value) -> ir.Value:
    """An address as `numba.carray` takes it."""
    return emit.builder.inttoptr(address, cgutils.voidptr_t)


@instruction(vector, float32)
def spread(emit: Emitter, value: ir.Value) -> ir.Value:
    """One value in every lane."""
    return emit.spread(value)


@instruction(vector, vector, vector, vector)
def multiply_add(emit: Emitter, a: ir.Value, b: ir.Value, c: ir.Value) -> ir.Value:
    """a x b + c."""
    return emit.call("fma.v16f32", FLOATS, a, b, c)


@instruction(vector, vector, vector)
def at_least(emit: Emitter, values: ir.Value, floor: ir.Value) -> ir.Value:
    """The greater of each pair of lanes."""
    return emit.greater(values, floor)


@instruction(vector, vector, types.int32, types.int32, vector)
def between(emit: Emitter, values: ir.Value, start: ir.Value, stop: ir.Value, others: ir.Value) -> ir.Value:
    """Lanes start to stop of `values`, and the rest of `others`. The bounds may lie outside the vector."""
    build, lanes = emit.builder, _WORDS(list(range(LANES)))
    low, high = (build.bitcast(emit.spread(build.bitcast(n, FLOATS.element)), _WORDS) for n in (start, stop))
    inside = build.and_(build.icmp_signed(">=", lanes, low), build.icmp_signed("<", lanes, high))
    return build.select(inside, values, others)


@instruction(float32, vector)
def total(emit: Emitter, values: ir.Value) -> ir.Value:
    """The sum of the lanes."""
    return emit.builder.extract_element(emit.sums([values]), _INT32(0))


@instruction(float32, vector)
def greatest(emit: Emitter, values: ir.Value) -> ir.Value:
    """The greatest lane."""
    for gap in (8, 4, 2, 1):
        values = emit.greater(values, emit.pick(values, values, [lane ^ gap for lane in range(LANES)]))
    return emit.builder.extract_element(values, _INT32(0))


@instruction(vector, vector)
def exp(emit: Emitter, x: ir.Value) -> ir.Value:
    """e to each power, within 2 parts in a million. It is 0 below -87, and stops rising at 88."""
    build = emit.builder
    # Below the least normal float32, arithmetic is many times slower.
    tiny, huge = build.fcmp_ordered("<", x, FLOATS(-87.0)), build.fcmp_ordered(">", x, FLOATS(88.0))
    x = build.select(tiny, FLOATS(0.0), build.select(huge, FLOATS(88.0), x))
    twos = emit.call("rint.v16f32", FLOATS, build.fmul(x, FLOATS(1 / math.log(2))))
    rest = emit.call("fma.v16f32", FLOATS, twos, FLOATS(-math.log(2)), x)
    series = FLOATS(1 / math.factorial(6))
    for power in reversed(range(6)):
        series = emit.call("fma.v16f32", FLOATS, series, rest, FLOATS(1 / math.factorial(power)))
    wanted = build.bitcast(build.not_(tiny), ir.IntType(LANES))
    return emit.call("x86.avx512.mask.scalef.ps.512", FLOATS, series, twos, FLOATS(0.0), wanted, _INT32(4))


def _define(operation: Callable[[Any, Any], Any], name: str) -> None:
    lanewise = instruction(vector, vector, vector)(lambda emit, a, b: getattr(emit.builder, name)(a, b))
    overload(operation)(lambda a, b: (lambda a, b: lanewise(a, b)) if a == b == vector else None)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
