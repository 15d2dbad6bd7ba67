"""Three more operations on vectors of words, which let each lane follow a search of its own."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from engine.kernels.emitting import call, item_address

_FLAG = ir.IntType(1)


@intrinsic
def gather(_typing: Any, array: Any, start: Any, indices: Any) -> Any:
    """`array[start + index]` in each lane."""
    lanes = indices.lanes

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = item_address(context, builder, signature, values)
        addresses = builder.gep(first, [values[2]], source_etype=ir.IntType(64))
        addresses.type = ir.VectorType(first.type, lanes)  # which llvmlite does not work out
        every = ir.Constant(ir.VectorType(_FLAG, lanes), [1] * lanes)
        name, nothing = f"llvm.masked.gather.v{lanes}i64.v{lanes}p0", indices.llvm(None)
        return call(builder, name, indices.llvm, addresses, ir.IntType(32)(8), every, nothing)

    return indices(array, types.int64, indices), emit


@intrinsic
def save_chosen(_typing: Any, array: Any, index: Any, vector: Any, chosen: Any) -> Any:
    """Store side by side the lanes that have their bits set in `chosen`."""
    lanes = vector.lanes

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        flags = builder.trunc(values[3], ir.IntType(lanes))
        flags = builder.bitcast(flags, ir.VectorType(_FLAG, lanes))
        address = item_address(context, builder, signature, values)
        name = f"llvm.masked.compressstore.v{lanes}i64"
        call(builder, name, ir.VoidType(), values[2], address, flags)

    return types.void(array, types.int64, vector, types.int64), emit


@intrinsic
def reverse_bits(_typing: Any, vector: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return call(builder, f"llvm.bitreverse.v{vector.lanes}i64", vector.llvm, values[0])

    return vector(vector), emit
