"""Compiling kernels, or loading them from the cache, and how far that has got.

Progress goes to a logger, since nobody can call an engine that is still being imported. Each record
has `kernels`: how many are ready, and how many there will be.
"""

import logging
import sys
from importlib import import_module
from typing import Any

from engine.kernels import sources
from engine.supervisor import report, tell
from engine.words import t

logger = logging.getLogger(__name__)

_ready = 0
deferred: set[Any] = set()  # kernels that have been imported, and that a call would wait for


def load(package: str = "engine") -> None:
    """Import, a module at a time, a package of kernels that only some work needs.

    That work may be stopped between modules. It has not begun, so this is none of its progress.
    """
    for name in sources.modules_with_kernels(package):
        if name not in sys.modules:
            report()
        import_module(name)


def count_ready(kernel: object) -> None:
    global _ready
    _ready += 1
    deferred.discard(kernel)


def report_compiling(module: str) -> None:
    total = max(sources.count_kernels(module) - len(deferred), _ready + 1)
    logger.info("Compiling kernel %d of %d", _ready + 1, total, extra={"kernels": (_ready, total)})
    tell(
        t(
            "The server is preparing this kind of rule, which it does once: {steps} to go.",
            steps=total - _ready,
        )
    )
