"""Calling a kernel by its address, so that its caller can be compiled and used without it."""

from collections.abc import Callable
from typing import Any, cast

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from engine.kernels.compiler import Kernel


def address_of(kernel: Callable[..., None]) -> int:
    """It waits for a deferred kernel. The address holds for as long as the process does."""
    declared = cast(Kernel, kernel)
    if not declared.overloads:
        declared.make_ready()
    [compiled] = declared.overloads.values()
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.mangled_name))


def caller_of(signature: Any) -> Callable[[int, tuple[Any, ...]], None]:
    """For kernels of this signature that return nothing and never raise."""

    @intrinsic
    def call(_typing: Any, address: Any, arguments: Any) -> Any:
        def emit(context: Any, builder: Any, _signature: Any, values: Any) -> None:
            convention, given = context.call_conv, cgutils.unpack_tuple(builder, values[1])
            prototype = convention.get_function_type(types.void, signature.args)
            function = builder.inttoptr(values[0], prototype.as_pointer())
            convention.call_function(builder, function, types.void, signature.args, given)

        return types.void(types.int64, types.Tuple(signature.args)), emit

    return cast(Any, call)
