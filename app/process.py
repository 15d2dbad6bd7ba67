"""What this process may use of its machine, and keeping its memory close to what it counts."""

import ctypes
import math
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_ROOT = Path("/")
_NO_LIMIT = 2**60  # version 1 of control groups writes a number above this
_COMPILER_BYTES = 250 * 2**20
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def usable_cores(root: Path = _ROOT) -> int:
    """The cores that we may run on, or fewer under a container's CPU limit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    quotas = [
        *_numbers(root, "", "cpu.max"),
        *_numbers(root, "cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us"),
    ]
    return min([cores or 1, *(math.ceil(time / period) for time, period in quotas if time > 0)])


def memory_limit(root: Path = _ROOT) -> int | None:
    """A container's limit in bytes, if we are under one."""
    found = [*_numbers(root, "", "memory.max"), *_numbers(root, "memory", "memory.limit_in_bytes")]
    return min((limit for [limit] in found if limit < _NO_LIMIT), default=None)


def compiler_processes(root: Path = _ROOT) -> int:
    """One for each core, as far as they fit in half of the memory."""
    sizes = [memory_limit(root)]
    if hasattr(os, "sysconf"):
        sizes.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    return min([usable_cores(root), *(size // 2 // _COMPILER_BYTES for size in sizes if size)])


def _numbers(root: Path, controller: str, *files: str) -> Iterator[list[int]]:
    """From our control group and each one above it. Version 2 has no name for its controller."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if controller in controllers.split(","):
                ours = Path(group.lstrip("/"))
                for level in (ours, *ours.parents):
                    folder = root / "sys/fs/cgroup" / controller / level
                    with suppress(OSError, ValueError):  # no such group here, or "max"
                        yield [
                            int(n) for name in files for n in (folder / name).read_text().split()
                        ]


def tune_for_serving() -> None:
    """For a process that is ours alone."""
    # A busy Python thread otherwise keeps the interpreter from frames for 5 ms at a time.
    sys.setswitchinterval(0.0002)
    if _GLIBC:  # which would keep freed blocks of up to 32 MB, in eight heaps for each core
        _GLIBC.mallopt(_M_ARENA_MAX, 2)
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, 2**22)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 2**23)


def return_freed_memory() -> None:
    """Gives the system the free pages in the middle of the heaps too."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
