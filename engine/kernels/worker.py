"""A process that compiles the kernels that it is given, into the cache. workers.py starts it."""

import gc
import os
import sys
import threading
from pkgutil import resolve_name

from engine.kernels import compiler


class _OnlyIfCalled(compiler.Schedule):
    """Our kernels' modules import many that are for others to compile."""

    def defers(self, kernel: compiler.Kernel) -> bool:
        return True


def _end_with_parent() -> None:
    """Its end of the pipe closes however it goes, on every system."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.set_threshold(100_000)  # the compiler keeps most of what it makes
    compiler.schedule = _OnlyIfCalled()
    for kernel in map(resolve_name, sys.argv[1:]):
        if not kernel.is_cached():
            kernel.make_ready()
    os._exit(0)  # rather than take all that apart
