"""Reads the source for English that would reach a visitor without passing a catalogue."""

import ast
import re
from functools import cache

import pytest

from engine.words import PLACEHOLDER
from tests.support.server import ROOT

# Files and functions whose errors only a programmer or an operator meets.
PLAIN = (
    "app/catalogues.py",
    "app/cli/",
    "app/config.py",
    "app/lessons/tasks/fate.py:_as_ash",  # its caller catches it
    "app/lessons/tasks/fate.py:cells_at",
    "app/server.py",
    "app/storage/connect.py",
    "app/storage/schema.py",
    "app/storage/unprefixed.py",
    "engine/cells/algebra.py:require_same_rule",
    "engine/pattern.py:",
    "engine/search/results.py:__add__",
    "engine/search/running.py",
    "engine/solve/ships/walks.py:make_room",  # its caller catches it
    "engine/stencils/",
    "engine/universes/running.py:advance:",
    "engine/universes/running.py:populations",
)
MESSAGES_AT = {"t": [0], "tc": [1], "tn": [0, 1]}
NEVER_SHOWN = re.compile(
    r"(Type|Value|Key|Index|Runtime|Attribute|NotImplemented)Error|zlib\.error"
)
SHOWS = re.compile(
    r"Error$|\.error$|error_at|on_line|link\.close|notices\.append|\btell(_notice)?$"
)
PROSE = re.compile(r"[A-Za-z]{2}[,:]? +\S|\S +[a-z]{2}")


@cache
def sources():
    paths = sorted(path for name in ("app", "engine") for path in (ROOT / name).rglob("*.py"))
    return {path.relative_to(ROOT).as_posix(): ast.parse(path.read_bytes()) for path in paths}


def called(node):
    return dotted(node.func) if isinstance(node, ast.Call) else ""


def dotted(node):
    if isinstance(node, ast.Attribute):
        return f"{dotted(node.value)}.{node.attr}"
    return f"{called(node)}()" if isinstance(node, ast.Call) else getattr(node, "id", "")


def is_phrase(node):
    return called(node).rpartition(".")[2] in MESSAGES_AT


def plain_english(node, assigned):
    """What an expression has of it. Variables are followed to what they were given."""
    if isinstance(node, ast.JoinedStr):
        if PROSE.search(
            "".join(one.value if isinstance(one, ast.Constant) else "0" for one in node.values)
        ):
            yield node
    elif isinstance(node, ast.Constant):
        if isinstance(node.value, str) and PROSE.search(node.value):
            yield node
    elif isinstance(node, ast.Name):
        for value in assigned.get(node.id, ()):
            yield from plain_english(value, {})
    elif called(node) == "str" and re.fullmatch("error|refusal", ast.unparse(node.args[0])):
        yield node  # `message_of` would have kept the phrase
    elif isinstance(node, ast.Subscript) and called(node.value) == "str":
        return  # a library's own words, cut short
    elif is_phrase(node) or called(node).startswith("re."):
        for keyword in node.keywords:
            yield from plain_english(keyword.value, assigned)
    else:
        for child in ast.iter_child_nodes(node):
            yield from plain_english(child, assigned)


def is_shown(node):
    if not isinstance(node, ast.Call | ast.Raise):
        return False
    call = node.exc if isinstance(node, ast.Raise) else node
    if NEVER_SHOWN.fullmatch(called(call)) or called(call).startswith("logger."):
        return False
    is_errors_own = called(node) == "super().__init__"
    return (
        isinstance(node, ast.Raise)
        or is_errors_own
        or is_phrase(node)
        or SHOWS.search(called(node))
    )


def untranslatable(path, tree):
    for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
        if f"{path}:{function.name}:".startswith(PLAIN):
            continue
        nodes, assigned = list(ast.walk(function)), {}
        for node in [*tree.body, *nodes]:
            if isinstance(node, ast.Assign | ast.AugAssign | ast.NamedExpr):
                target = node.targets[0] if isinstance(node, ast.Assign) else node.target
                assigned.setdefault(getattr(target, "id", ""), []).append(node.value)
        for node in filter(is_shown, nodes):
            for found in plain_english(node, assigned):
                yield f"{path}:{found.lineno} in {function.name}: {ast.unparse(found)}"


def test_no_refusal_or_notice_is_plain_english():
    assert sorted({one for source in sources().items() for one in untranslatable(*source)}) == []


@pytest.mark.parametrize(
    "code",
    [
        'raise LifeError("no cells")',
        'problem = f"{count} cells"; return RefusalError(problem, Code.BUSY)',
        'raise RefusalError(t("{what} is too slow", what="the film"))',
        "raise RefusalError(str(error))",
        'header.notices.append("It was centred.")',
        'viewer.link.close(4404, "it has gone")',
    ],
)
def test_plain_english_is_found(code):
    assert list(untranslatable("app/new.py", ast.parse(f"def refuse(): {code}")))


def test_every_message_is_written_out_and_given_its_values():
    for path, tree in sources().items():
        for call in filter(is_phrase, ast.walk(tree)):
            if any(one.arg is None for one in call.keywords):
                continue
            where, name = f"{path}:{call.lineno}", called(call).rpartition(".")[2]
            messages = [call.args[at] for at in MESSAGES_AT[name]]
            assert all(isinstance(one, ast.Constant) for one in messages), where
            wanted = {found for one in messages for found in PLACEHOLDER.findall(one.value)}
            counted = {"count"} if name == "tn" else set()
            assert wanted - counted == {one.arg for one in call.keywords}, where
