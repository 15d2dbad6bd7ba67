"""Compiling kernels, or loading them from the cache, and how far that has got.

Progress goes to a logger, since nobody can call an engine that is still being imported. Each record
has `kernels`: how many are ready, and how many there will be.
"""

import logging
import sys
from importlib import import_module

from engine.kernels import sources
from engine.supervisor import report, tell

logger = logging.getLogger(__name__)

_ready = 0


def load(package: str = "engine") -> None:
    """Import, a module at a time, a package of kernels that only some work needs."""
    modules = sources.modules_with_kernels(package)
    for done, name in enumerate(modules):
        if name not in sys.modules:
            report(done / len(modules))
        import_module(name)


def count_ready() -> None:
    global _ready
    _ready += 1


def report_compiling(module: str) -> None:
    total = max(sources.count_kernels(module), _ready + 1)
    logger.info("Compiling kernel %d of %d", _ready + 1, total, extra={"kernels": (_ready, total)})
    tell(f"The server is preparing this kind of rule, which it does once: {total - _ready} to go.")
