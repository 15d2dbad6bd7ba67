"""Finding the source's messages for the catalogues in `locales`."""

import ast
from collections.abc import Collection, Iterator
from typing import IO, Any


def messages_in_python(
    file: IO[bytes], keywords: Collection[str], *_: object, **__: object
) -> Iterator[tuple[int, str, tuple[Any, ...], list[str]]]:
    """A Babel extractor. Babel's own misses a message among the values of another."""
    calls = [node for node in ast.walk(ast.parse(file.read())) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
        if name in keywords and call.args and isinstance(call.args[0], ast.Constant):
            texts = [one.value if isinstance(one, ast.Constant) else None for one in call.args]
            yield call.lineno, name, tuple(texts), []
