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

from engine.kernels import sources

logger = logging.getLogger(__name__)

_FOLDER = Path(os.environ.get("LIFECAST_CACHE") or platformdirs.user_cache_dir("lifecast", False))
_VERSIONS = numba.__version__, llvmlite.__version__, sys.implementation.cache_tag
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def is_writable() -> bool:
    with suppress(OSError):
        (_FOLDER / "kernels").mkdir(parents=True, exist_ok=True)
        return os.access(_FOLDER / "kernels", os.W_OK)
    return False


class KernelCache(NullCache):
    """For one function with one signature. numba loads and saves only under its compiler's lock."""

    _has_warned = False

    def __init__(self, function: Callable[..., Any], signature: Any, context: Any) -> None:
        self._signature, self._path = signature, _path(function, signature, context)

    def read(self) -> bytes | None:
        with suppress(OSError):
            stored = self._path.read_bytes()
            checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if checksum == hashlib.sha256(code).digest():
                return code
        return None

    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba's would first set up its compiler and its allocator, which take 30 MB.

        Loading needs neither, since kernels allocate nothing. Compiling sets them up by itself.
        """
        code = self.read() if signature == self._signature else None
        return code and CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # Dynamic globals are addresses that only this process has.
        if signature != self._signature or compiled.library.has_dynamic_globals:
            return
        path, code = self._path, dumps(compiled._reduce())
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


def _path(function: Callable[..., Any], signature: Any, context: Any) -> Path:
    cpu = context.codegen().magic_tuple()
    enclosed = dumps([cell.cell_contents for cell in function.__closure__ or ()])
    source = sources.fingerprint(function.__module__), function.__code__.co_firstlineno
    key = repr((source, enclosed, str(signature), cpu, _VERSIONS)).encode()
    name = f"{function.__module__}.{function.__name__}-{hashlib.sha256(key).hexdigest()[:16]}"
    return _FOLDER / "kernels" / name
