"""Items of an array that threads read and write at once. Indices are flat, as in simd.py.

Whoever `acquire`s a value also sees all that its writer did before the `release` or the `swap`.
"""

import platform
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from engine.kernels.emitting import call, item_address

_IS_X86 = platform.machine().lower() in ("x86_64", "amd64")


@intrinsic
def acquire(_typing: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        item = item_address(context, builder, signature, values)
        return builder.load_atomic(item, "acquire", array.dtype.bitwidth // 8)

    return array.dtype(array, types.int64), emit


@intrinsic
def release(_typing: Any, array: Any, index: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        item = item_address(context, builder, signature, values)
        builder.store_atomic(values[2], item, "release", array.dtype.bitwidth // 8)

    return types.void(array, types.int64, array.dtype), emit


@intrinsic
def swap(_typing: Any, array: Any, index: Any, old: Any, new: Any) -> Any:
    """Replace an item if it is still `old`, and say whether it was."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        item = item_address(context, builder, signature, values)
        return builder.extract_value(builder.cmpxchg(item, *values[2:], "acq_rel", "acquire"), 1)

    return types.boolean(array, types.int64, array.dtype, array.dtype), emit


@intrinsic
def pause(_typing: Any) -> Any:
    """For a loop that only waits: it leaves the core to any other thread that shares it."""

    def emit(_context: Any, builder: Any, _signature: Any, _values: Any) -> None:
        if _IS_X86:
            call(builder, "llvm.x86.sse2.pause", ir.VoidType())

    return types.void(), emit
