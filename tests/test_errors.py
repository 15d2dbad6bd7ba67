"""Errors cross between processes, as from a pool or a Dask worker, by being pickled."""

import ast
import inspect
import pickle
from importlib import import_module

import pytest

import lifecast
from app.protocol.errors import Code
from tests.support.server import ROOT

# For each parameter's type, a value that is no default.
EXAMPLES = {
    "str": "a or or b",
    "bytes": b"bo$2b?o!",
    "int": 5,
    "int | None": 7,
    "Code": Code.BUSY,
    "SearchResult": lifecast.SearchResult(lifecast.Recipe(seed="k"), soups=3, census={"xp2_7": 2}),
}


def error_classes():
    """Found in the source, so that modules with kernels are imported only if they have one."""
    for path in sorted(
        p for top in ("engine", "app", "lifecast") for p in (ROOT / top).rglob("*.py")
    ):
        for node in ast.parse(path.read_bytes()).body:
            bases = map(ast.unparse, node.bases) if isinstance(node, ast.ClassDef) else ()
            if any(base.endswith(("Error", "Exception", "Warning")) for base in bases):
                module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
                yield f"{module.removesuffix('.__init__')}:{node.name}"


@pytest.mark.parametrize("name", list(error_classes()))
def test_an_error_survives_pickling_with_its_fields(name):
    module, _, title = name.partition(":")
    kind, arguments = getattr(import_module(module), title), ["a message"]
    if inspect.isfunction(kind.__init__):
        hints = [one.annotation for one in inspect.signature(kind).parameters.values()]
        names = [hint.__name__ if isinstance(hint, type) else str(hint) for hint in hints]
        arguments = [EXAMPLES[name] for name in names]
    error = kind(*arguments)
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), copy.args, vars(copy)) == (
        kind,
        str(error),
        error.args,
        vars(error),
    )
