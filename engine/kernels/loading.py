"""Compiling, or loading from the cache, the kernels that only some work needs."""

import sys
from importlib import import_module

from engine.kernels import sources
from engine.supervisor import report


def load(package: str = "engine") -> None:
    """Import a package's kernels a module at a time, reporting progress."""
    modules = sources.modules_with_kernels(package)
    for done, name in enumerate(modules):
        if name not in sys.modules:
            report(done / len(modules))
        import_module(name)
