"""A vector of integers that kernels treat as one value, with the usual bitwise operators.

LLVM splits a vector over whatever registers the CPU has, so the same code serves AVX-512, AVX2
and NEON. Loads and stores address a contiguous array as if it were flat, and check no bounds.
"""

import math
import operator
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from engine.kernels.compiler import F, inline
from engine.kernels.emitting import call, item_address

_CACHE_LINE = 64
_FEATURES = numba.config.CPU_FEATURES
HAS_AVX512 = "+avx512f" in (get_host_cpu_features() if _FEATURES is None else _FEATURES)
# How many words a hot loop should take at once. Any more, and it runs out of registers.
LANES = 8 if HAS_AVX512 else 4


class Vector(types.Type):
    def __init__(self, lanes: int, bits: int) -> None:
        self.lanes, self.bits = lanes, bits
        self.llvm = ir.VectorType(ir.IntType(bits), lanes)
        super().__init__(f"Vector({lanes} x u{bits})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


def _aligned(make: Callable[..., Any], shape: tuple[int, ...], dtype: type) -> NDArray[Any]:
    """An array that starts on a cache line, so that whole vectors never straddle two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw: NDArray[Any] = make(size + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + size].view(dtype).reshape(shape)


aligned_zeros, aligned_empty = partial(_aligned, np.zeros), partial(_aligned, np.empty)


def _operation(define: Callable[..., Any]) -> Callable[..., Any]:
    return intrinsic(prefer_literal=True)(define)


def _shuffle(builder: Any, first: Any, second: Any, lanes: Iterable[int]) -> Any:
    order = list(lanes)
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(order)), order)
    return builder.shuffle_vector(first, second, mask)


def _as_vector(context: Any, builder: Any, value: Any, kind: Any, vector: Vector) -> Any:
    """Repeat a plain integer in every lane."""
    if isinstance(kind, Vector):
        return value
    scalar = context.cast(builder, value, kind, types.Integer(f"uint{vector.bits}"))
    first = builder.insert_element(ir.Constant(vector.llvm, None), scalar, ir.IntType(32)(0))
    return _shuffle(builder, first, first, [0] * vector.lanes)


def _define_operator(function: Any, instruction: str) -> None:
    @type_callable(function)
    def result_type(_context: Any) -> Any:
        return lambda left, right: left if isinstance(left, Vector) else None

    @lower_builtin(function, Vector, Vector)
    @lower_builtin(function, Vector, types.Integer)
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        right = _as_vector(context, builder, values[1], signature.args[1], signature.args[0])
        return getattr(builder, instruction)(values[0], right)


for _function, _instruction in {
    operator.and_: "and_",
    operator.or_: "or_",
    operator.xor: "xor",
    operator.add: "add",
    operator.sub: "sub",
    operator.mul: "mul",
    operator.lshift: "shl",
    operator.rshift: "lshr",
}.items():
    _define_operator(_function, _instruction)


def _address(context: Any, builder: Any, signature: Any, values: Any, pointee: Any) -> Any:
    return builder.bitcast(item_address(context, builder, signature, values), pointee.as_pointer())


@_operation
def load(_typing: Any, array: Any, index: Any, lanes: Any) -> Any:
    """`lanes` is a constant, or a vector that has as many as are wanted."""
    count = lanes.lanes if isinstance(lanes, Vector) else lanes.literal_value
    vector = Vector(count, array.dtype.bitwidth)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values, vector.llvm), align=1)

    return vector(array, types.int64, lanes), emit


@_operation
def save(_typing: Any, array: Any, index: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values, vector.llvm), 1)

    return types.void(array, types.int64, vector), emit


@_operation
def load_word(_typing: Any, array: Any, index: Any) -> Any:
    """The 64 bits that start at array[index], whatever the size of its items."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values, ir.IntType(64)), align=1)

    return types.uint64(array, types.int64), emit


@_operation
def prefetch(_typing: Any, array: Any, index: Any) -> Any:
    """Start bringing array[index] into the cache, without waiting for it."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values, ir.IntType(8))
        for_reading, keep_close, as_data = map(ir.IntType(32), (0, 3, 1))
        call(builder, "llvm.prefetch.p0", ir.VoidType(), address, for_reading, keep_close, as_data)

    return types.void(array, types.int64), emit


@_operation
def fence(_typing: Any) -> Any:
    """Other threads see what was written before this no later than what is written after it."""

    def emit(_context: Any, builder: Any, _signature: Any, _values: Any) -> None:
        builder.fence("acq_rel")

    return types.void(), emit


@_operation
def pick(_typing: Any, first: Any, second: Any, start: Any, lanes: Any) -> Any:
    """Lay two vectors end to end and take `lanes` of their lanes, from `start`."""
    chosen = range(start.literal_value, start.literal_value + lanes.literal_value)

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return _shuffle(builder, values[0], values[1], chosen)

    return Vector(len(chosen), first.bits)(first, second, start, lanes), emit


def _reordering(order: Iterable[int]) -> Callable[..., Any]:
    lanes = list(order)

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return _shuffle(builder, values[0], values[0], lanes)

    return emit


@_operation
def transpose(_typing: Any, vector: Any, rows: Any) -> Any:
    """Take a vector as a matrix of so many rows, and read it out by columns."""
    order = np.arange(vector.lanes).reshape(rows.literal_value, -1).T.ravel().tolist()
    return vector(vector, rows), _reordering(order)


@_operation
def repeat_last(_typing: Any, vector: Any) -> Any:
    """The last lane, in every lane."""
    return vector(vector), _reordering([vector.lanes - 1] * vector.lanes)


@_operation
def copy_transposed(_typing: Any, array: Any, at: Any, pitch: Any, to: Any, to_pitch: Any) -> Any:
    """Copy a square of LANES×LANES items within an array, turning its rows into columns."""
    row = Vector(LANES, array.dtype.bitwidth).llvm
    zipped = [lane // 2 + lane % 2 * LANES for lane in range(2 * LANES)]

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        def addresses(index: Any, step: Any) -> Iterable[Any]:
            for _ in range(LANES):
                yield _address(context, builder, signature, (values[0], index), row)
                index = builder.add(index, step)

        rows = [builder.load(address, align=1) for address in addresses(*values[1:3])]
        for _ in range(LANES.bit_length() - 1):
            pairs = zip(rows[: LANES // 2], rows[LANES // 2 :], strict=True)
            halves = zipped[:LANES], zipped[LANES:]
            rows = [_shuffle(builder, *pair, half) for pair in pairs for half in halves]
        for column, address in zip(rows, addresses(*values[3:]), strict=True):
            builder.store(column, address, 1)

    return types.void(array, *[types.int64] * 4), emit


def _conversion(instruction: str) -> Callable[..., Any]:
    def emit(_context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return getattr(builder, instruction)(values[0], signature.return_type.llvm)

    return emit


@_operation
def resize(_typing: Any, vector: Any, bits: Any) -> Any:
    """Widen each lane with zeros, or narrow it to its low bits."""
    resized = Vector(vector.lanes, bits.literal_value)
    return resized(vector, bits), _conversion("zext" if resized.bits > vector.bits else "trunc")


@_operation
def regroup(_typing: Any, vector: Any, bits: Any) -> Any:
    """The same bits, in lanes of another width."""
    regrouped = Vector(vector.lanes * vector.bits // bits.literal_value, bits.literal_value)
    return regrouped(vector, bits), _conversion("bitcast")


@_operation
def widen_for(_typing: Any, vector: Any, array: Any) -> Any:
    """Widen each lane with zeros, if need be, to the size of an array's items."""
    return Vector(vector.lanes, array.dtype.bitwidth)(vector, array), _conversion("zext")


@_operation
def running_sums(_typing: Any, vector: Any) -> Any:
    """Each lane plus all those before it."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        sums, zeros, lanes = values[0], ir.Constant(vector.llvm, None), vector.lanes
        for shift in (1 << power for power in range(lanes.bit_length() - 1)):
            earlier = _shuffle(builder, zeros, sums, range(lanes - shift, 2 * lanes - shift))
            sums = builder.add(sums, earlier)
        return sums

    return vector(vector), emit


def _comparison(relation: str) -> Callable[..., Any]:
    """It sets all bits of each lane that, unsigned, compares so with a vector's or an integer."""

    def compare(_typing: Any, vector: Any, other: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            right = _as_vector(context, builder, values[1], signature.args[1], vector)
            return builder.sext(builder.icmp_unsigned(relation, values[0], right), vector.llvm)

        return vector(vector, other), emit

    return _operation(compare)


equal = _comparison("==")
at_most = _comparison("<=")


@_operation
def top_bits(_typing: Any, vector: Any) -> Any:
    """The highest bit of each lane, as one number."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        bits = builder.icmp_signed("<", values[0], ir.Constant(vector.llvm, None))
        return builder.zext(builder.bitcast(bits, ir.IntType(vector.lanes)), ir.IntType(64))

    return types.uint64(vector), emit


@_operation
def look_up(_typing: Any, table: Any, indices: Any) -> Any:
    """`table[index]` in each lane. LLVM turns this into the CPU's shuffles."""

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        last = _as_vector(context, builder, ir.IntType(64)(table.lanes - 1), types.int64, indices)
        within, result = builder.and_(values[1], last), ir.Constant(table.llvm, None)
        for lane in map(ir.IntType(32), range(table.lanes)):
            entry = builder.extract_element(values[0], builder.extract_element(within, lane))
            result = builder.insert_element(result, entry, lane)
        return result

    return table(table, indices), emit


def gate(function: F) -> F:
    """Compile a bitwise function of three vectors; the last two may be plain integers.

    AVX-512 does any such function in one instruction, given its truth table, but LLVM seldom
    finds that instruction by itself.
    """
    if not HAS_AVX512:
        return inline(function)
    truth_table = ir.IntType(32)(function(0xF0, 0xCC, 0xAA) & 0xFF)

    def define(_typing: Any, vector: Any, second: Any, third: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            inputs = zip(values, signature.args, strict=True)
            wholes = [_as_vector(context, builder, value, kind, vector) for value, kind in inputs]
            pieces, at_once = [], 512 // vector.bits
            for first in range(0, vector.lanes, at_once):
                lanes = range(first, first + at_once)
                parts = [_shuffle(builder, whole, whole, lanes) for whole in wholes]
                name = f"llvm.x86.avx512.pternlog.{'q' if vector.bits == 64 else 'd'}.512"
                pieces.append(call(builder, name, parts[0].type, *parts, truth_table))
            while len(pieces) > 1:
                pairs = zip(pieces[::2], pieces[1::2], strict=True)
                pieces = [_shuffle(builder, a, b, range(2 * a.type.count)) for a, b in pairs]
            return pieces[0]

        return vector(vector, second, third), emit

    return cast(F, _operation(define))


def _reduction(instruction: str) -> Callable[..., Any]:
    def reduce(_typing: Any, vector: Any) -> Any:
        def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
            name = f"llvm.vector.reduce.{instruction}.v{vector.lanes}i{vector.bits}"
            return call(builder, name, ir.IntType(vector.bits), values[0])

        return types.Integer(f"uint{vector.bits}")(vector), emit

    return _operation(reduce)


add_lanes = _reduction("add")
or_lanes = _reduction("or")


@_operation
def count_ones(_typing: Any, word: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.ctpop(values[0])

    return types.int64(types.uint64), emit


@_operation
def ones_by_lane(_typing: Any, vector: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return call(builder, f"llvm.ctpop.v{vector.lanes}i{vector.bits}", vector.llvm, values[0])

    return vector(vector), emit


@_operation
def lowest_one(_typing: Any, word: Any) -> Any:
    """The position of the lowest set bit, or 64 if there is none."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.IntType(1)(0))

    return types.int64(types.uint64), emit


@_operation
def bit_length(_typing: Any, word: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.sub(ir.IntType(64)(64), builder.ctlz(values[0], ir.IntType(1)(0)))

    return types.int64(types.uint64), emit
