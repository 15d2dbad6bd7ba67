"""What our *intrinsics* share. One is a function that gives numba LLVM's instructions directly.

It is called with its arguments' types, and returns its signature with a function `emit`. That is
called with their `values`, and writes the instructions with a `builder`.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils


def call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    """One of LLVM's own functions, given the type of its result."""
    prototype = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, prototype, name), values)


def item_address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """That of array[index], which are the first two arguments. The array is taken as flat."""
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.gep(data, [values[1]])
