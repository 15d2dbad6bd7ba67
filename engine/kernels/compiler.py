"""Two decorators that fix how kernels are compiled and cached.

Kernels declare their types, so they compile (or load) on import and never on a user's input.
They release the GIL and allocate nothing, which lets reference counting be switched off.
"""

import hashlib
import logging
import os
import re
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"nogil": True, "_nrt": False, "error_model": "numpy"}
_CACHE = Path(os.environ.get("LIFECAST_CACHE") or platformdirs.user_cache_dir("lifecast", False))
_njit: Any = numba.njit


def kernel(signature: Any) -> Callable[[F], F]:
    """Compile a function that Python can call.

    It may call itself, but only with exactly its declared types: any other recursive call
    compiles, then aborts the process that next loads it from the cache.
    """

    def compile_now(function: F) -> F:
        folder = _CACHE / "kernels" / _fingerprint(function.__module__)
        if not folder.exists():
            _announce_compiling()
        config: Any = numba.config
        usual, config.CACHE_DIR = config.CACHE_DIR, str(folder)
        try:
            return cast(F, _njit(signature, cache=True, **_OPTIONS)(function))
        finally:
            config.CACHE_DIR = usual

    return compile_now


def inline(function: F) -> F:
    """Compile a helper into each kernel that calls it."""
    wrappers = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(F, _njit(forceinline=True, **wrappers, **_OPTIONS)(function))


@cache
def _fingerprint(module: str) -> str:
    """Hash a module with all that it imports: numba misses edits to a callee in another file."""
    spec = find_spec(module)
    assert spec and spec.origin
    source = Path(spec.origin).read_text(encoding="utf-8")
    imports = re.findall(r"^from ((?:engine|app)\.[\w.]+) import", source, re.MULTILINE)
    return hashlib.sha256("".join([source, *map(_fingerprint, imports)]).encode()).hexdigest()[:16]


@cache
def _announce_compiling() -> None:
    logging.getLogger("engine").info("Compiling kernels for this computer. This happens once.")
