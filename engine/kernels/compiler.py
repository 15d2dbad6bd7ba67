"""Two decorators that fix how kernels are compiled and cached.

Kernels declare their types, so they compile (or load) on import and never on a user's input.
They release the GIL and allocate nothing, which lets reference counting be switched off.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core.compiler_lock import global_compiler_lock
from numba.core.typeinfer import register_dispatcher

from engine.kernels import loading
from engine.kernels.cache import KernelCache

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"nogil": True, "_nrt": False, "error_model": "numpy"}
_njit: Any = numba.njit


def kernel(signature: Any) -> Callable[[F], F]:
    """Compile a function that Python can call. Any thread may do so, at any time.

    It may call itself, but only with exactly its declared types: any other recursive call
    compiles, then aborts the process that next loads it from the cache.
    """

    def compile_now(function: F) -> F:
        # As `njit(signature, cache=True)` does, which takes no other cache than its own.
        dispatcher = _njit(**_OPTIONS)(function)
        dispatcher._cache = KernelCache(function)
        with global_compiler_lock, register_dispatcher(dispatcher):
            dispatcher.compile(signature)
            dispatcher.disable_compile()
            loading.count_ready()
        return cast(F, dispatcher)

    return compile_now


def inline(function: F) -> F:
    """Compile a helper into each kernel that calls it."""
    wrappers = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(F, _njit(forceinline=True, **wrappers, **_OPTIONS)(function))
