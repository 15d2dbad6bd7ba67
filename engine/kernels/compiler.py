"""Two decorators that fix how kernels are compiled and cached.

Kernels declare their types, so they are never compiled for a user's input. They are made ready on
import, unless the present `Schedule` defers that, and then a call waits for it.
They release the GIL and allocate nothing, which lets reference counting be switched off.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.typeinfer import register_dispatcher

from engine.kernels import loading
from engine.kernels.cache import KernelCache
from engine.supervisor import held_up, tell
from engine.words import t

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {
    "nopython": True,
    "nogil": True,
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
_jit: Any = numba.jit


class Kernel(CPUDispatcher):
    """numba's own callable, which would compile for whatever types it is given, held to one."""

    def __init__(self, function: Callable[..., Any], signature: Any) -> None:
        # It must not inherit `forceinline` from a helper whose compiling brings on its own.
        super().__init__(function, targetoptions={**_OPTIONS, "forceinline": False})
        self.name, self._signature = f"{function.__module__}.{function.__name__}", signature
        self._cache = KernelCache(function, signature, self.targetctx)

    def is_cached(self) -> bool:
        return self._cache.read() is not None

    def make_ready(self) -> None:
        """Load it or compile it. Any thread may do so, at any time."""
        with held_up():
            if not self.is_cached():
                schedule.wait_for(self)
            self._compile_once()

    def _compile_once(self) -> None:
        with global_compiler_lock, register_dispatcher(self):
            if self._can_compile and not self.is_compiling:
                self.compile(self._signature)
                self.disable_compile()
                loading.count_ready(self)

    def _compile_for_args(self, *_: object) -> "Kernel":
        """numba calls this when Python calls a deferred kernel, and then calls what it returns."""
        if not self.is_cached():
            tell(t("The server is still preparing this part of its engine, which it does once."))
        self.make_ready()
        return self

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """And this when it compiles a caller. It holds the compiler's lock, so we do not wait."""
        self._compile_once()
        return super().get_call_template(args, kws)


class Schedule:
    """When and where kernels are compiled. By default, on import and in this process."""

    def defers(self, kernel: Kernel) -> bool:
        return False

    def wait_for(self, kernel: Kernel) -> None:
        """Give others the chance to put it in the cache."""


schedule = Schedule()


def kernel(signature: Any) -> Callable[[F], F]:
    """Compile a function that Python can call.

    It may call itself, but only with exactly its declared types: any other recursive call
    compiles, then aborts the process that next loads it from the cache.
    """

    def declare(function: F) -> F:
        declared = Kernel(function, signature)
        if schedule.defers(declared):
            loading.deferred.add(declared)
        else:
            if not declared.is_cached():
                loading.report_compiling(function.__module__)
            declared.make_ready()
        return cast(F, declared)

    return declare


def inline(function: F) -> F:
    """Compile a helper into each kernel that calls it."""
    return cast(F, _jit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))
