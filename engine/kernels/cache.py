"""Compiled kernels on disk: one file each, which starts with its own checksum.

numba's own cache runs whatever machine code it finds, fails on a damaged index, and can be moved
only by a setting that all threads share. Here a file that is not whole is simply compiled again.
"""

import hashlib
import logging
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
import platformdirs
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from engine.kernels import loading, sources

logger = logging.getLogger(__name__)

_FOLDER = Path(os.environ.get("LIFECAST_CACHE") or platformdirs.user_cache_dir("lifecast", False))
_VERSIONS = numba.__version__, llvmlite.__version__, sys.implementation.cache_tag
_CHECKSUM_BYTES = hashlib.sha256().digest_size


class KernelCache(NullCache):
    """For one function. numba calls it only under its compiler's lock."""

    _has_warned = False

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        with suppress(OSError):
            stored = self._path(signature, context).read_bytes()
            checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if checksum == hashlib.sha256(code).digest():
                return CompileResult._rebuild(context, *pickle.loads(code))
        loading.report_compiling(self._function.__module__)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses that only this process has
            return
        path, code = self._path(signature, compiled.target_context), dumps(compiled._reduce())
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(hashlib.sha256(code).digest() + code)
        except OSError as error:
            if not KernelCache._has_warned:
                KernelCache._has_warned = True
                logger.warning(
                    "Cannot keep the compiled kernels in %s (%s), so every start compiles them. "
                    "Set LIFECAST_CACHE to a folder that you can write to.",
                    _FOLDER,
                    error.strerror,
                )

    def _path(self, signature: Any, context: Any) -> Path:
        function, cpu = self._function, context.codegen().magic_tuple()
        enclosed = dumps([cell.cell_contents for cell in function.__closure__ or ()])
        source = sources.fingerprint(function.__module__), function.__code__.co_firstlineno
        key = repr((source, enclosed, str(signature), cpu, _VERSIONS)).encode()
        name = f"{function.__module__}.{function.__name__}-{hashlib.sha256(key).hexdigest()[:16]}"
        return _FOLDER / "kernels" / name
