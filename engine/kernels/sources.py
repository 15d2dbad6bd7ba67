"""What the text of our modules says, read without importing them."""

import hashlib
import re
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[2]
_PACKAGES = "engine", "app"
_KERNEL = "\n@kernel("
_NAME = re.compile(rf"{re.escape(_KERNEL)}.*?\ndef (\w+)", re.S)
_IMPORT = re.compile(rf"^from ((?:{'|'.join(_PACKAGES)})\b[\w.]*) import (\([^)]*|.*)", re.M)


@cache
def fingerprint(module: str) -> str:
    """Hash a module with all that it imports, since a kernel holds the code of its callees."""
    modules = sorted(_with_imports([module]))
    return hashlib.sha256("".join(map(_text, modules)).encode()).hexdigest()


def count_kernels(module: str) -> int:
    """Those that there will be once this module, and any other now loading, has been imported."""
    loaded = [name for name in sys.modules.copy() if name.partition(".")[0] in _PACKAGES]
    return sum(_text(name).count(_KERNEL) for name in _with_imports([module, *loaded]))


@cache
def modules_with_kernels(package: str) -> list[str]:
    """Each comes after those that it imports."""
    paths = sorted(_ROOT.joinpath(*package.split(".")).rglob("*.py"))
    names = [".".join(path.relative_to(_ROOT).with_suffix("").parts) for path in paths]
    found = [name for name in names if _KERNEL in _text(name)]
    return sorted(found, key=lambda name: len(_with_imports([name])))


def kernel_names(package: str) -> list[str]:
    modules = modules_with_kernels(package)
    return [f"{module}.{name}" for module in modules for name in _NAME.findall(_text(module))]


def _with_imports(modules: Iterable[str]) -> set[str]:
    found: set[str] = set()
    while modules := set(modules) - found:
        found |= modules
        modules = [imported for module in modules for imported in _imports(module)]
    return found


@cache
def _imports(module: str) -> list[str]:
    """Each name that is imported is either a module itself, or comes from one."""
    return [
        f"{origin}.{name}" if _text(f"{origin}.{name}") else origin
        for origin, names in _IMPORT.findall(_text(module))
        for name in re.findall(r"\w+", names)
    ]


@cache
def _text(module: str) -> str:
    """Empty if there is no such module."""
    stem = _ROOT.joinpath(*module.split("."))
    loaded = getattr(sys.modules.get(module), "__file__", None)
    for path in [Path(loaded)] if loaded else [stem.with_suffix(".py"), stem / "__init__.py"]:
        if path.is_file():
            return path.read_text(encoding="utf-8")
    return ""
