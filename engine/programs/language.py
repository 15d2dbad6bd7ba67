"""The language: a small part of Python, over the natural numbers. It is parsed and never run."""

import ast
import re
import warnings
from collections.abc import Iterator
from textwrap import dedent
from typing import NamedTuple

from engine.errors import LifeError

MAX_LINES, MAX_LINE = 300, 200  # lines, and the characters of each
MAX_VARIABLES, MAX_NAME = 32, 40
MAX_NUMBER = 10**18  # that a block may start at, for the plane ends at 2**62
MAX_DEPTH = 40

_OPERATORS = ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod, ast.And, ast.Or, ast.Not
_COMPARISONS = ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE
_STATEMENTS = ast.Module, ast.Assign, ast.AugAssign, ast.If, ast.While, ast.Break, ast.Expr
_EXPRESSIONS = ast.BinOp, ast.BoolOp, ast.UnaryOp, ast.Compare, ast.Name, ast.Constant
_ALLOWED = *_OPERATORS, *_COMPARISONS, *_STATEMENTS, *_EXPRESSIONS, ast.expr_context
_CAPITALS = {word.lower(): word for word in ("True", "False", "print")}
_REFUSALS: dict[type[ast.AST], str] = {
    ast.For: "there is no `for`: use `while`",
    ast.Continue: "there is no `continue`: use `if`",
    ast.FunctionDef: "there is no `def`: a program has no functions",
    ast.Tuple: "there are no tuples: assign one variable at a time",
    ast.List: "there are no lists",
    ast.Call: "the only function is `print`, on a line of its own",
    ast.Div: "there is no `/`: use `//`",
    ast.Pow: "there is no `**`: multiply in a loop",
    ast.USub: "there are no negative numbers",
    ast.LShift: "there is no `<<`: use `*`",
    ast.RShift: "there is no `>>`: use `//`",
    ast.BitAnd: "there is no `&`: use `and`",
    ast.BitOr: "there is no `|`: use `or`",
}


class ProgramError(LifeError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")
        self.line, self.cause = line, cause

    def __reduce__(self) -> tuple[type, tuple[int, str]]:
        return ProgramError, (self.line, self.cause)


class Source(NamedTuple):
    """`starts` has the constants that are assigned at the top, and `body` all that follows."""

    lines: list[str]
    variables: list[str]
    assigned: set[str]
    starts: dict[str, int]
    body: list[ast.stmt]


def read(text: str, given: frozenset[str] = frozenset()) -> Source:
    """The names that are `given` a value need not be assigned one."""
    if not isinstance(text, str):
        raise TypeError(f"a program must be a str, not {type(text).__name__}")
    lines = _lines_of(text)
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse("\n".join(lines))
    except SyntaxError as error:
        cause = "compare with `==`, not `=`" if "':='" in error.msg else error.msg
        raise ProgramError(error.lineno or 1, cause) from None
    except (RecursionError, MemoryError):
        raise ProgramError(1, "a statement is too deeply nested") from None
    if not module.body:
        raise ProgramError(1, "the program is empty")
    names = sorted(_names_in(module, 1, 0, False), key=lambda name: (name.lineno, name.col_offset))
    assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    variables: list[str] = []
    for name in names:
        if name.id not in assigned | given:
            raise ProgramError(
                name.lineno, _misspelt(name.id) or f"{name.id} is never given a value"
            )
        variables += [name.id] * (name.id not in variables)
        if len(variables) > MAX_VARIABLES:
            raise ProgramError(name.lineno, f"a program may have {MAX_VARIABLES} variables")
    starts, body = _split_top(module.body)
    return Source(lines, variables, assigned, starts, body)


def _lines_of(text: str) -> list[str]:
    """A program copied from a web page may be indented throughout, and by no-break spaces."""
    lines = re.split(r"\r\n?|\n", text.removeprefix("\ufeff").rstrip(), maxsplit=MAX_LINES)
    lines = [line.replace("\xa0", " ").rstrip() for line in lines]
    for number, line in enumerate(lines, 1):
        if number > MAX_LINES:
            raise ProgramError(number, f"a program may have {MAX_LINES} lines")
        if len(line) > MAX_LINE:
            raise ProgramError(number, f"a line may have {MAX_LINE} characters")
        if not line.replace("\t", " ").isprintable():
            raise ProgramError(number, "it has a character that cannot be seen")
    return dedent("\n".join(lines)).split("\n")


def _split_top(statements: list[ast.stmt]) -> tuple[dict[str, int], list[ast.stmt]]:
    starts: dict[str, int] = {}
    for index, statement in enumerate(statements):
        match statement:
            case ast.Assign(targets, ast.Constant(int(value))):
                names = [target.id for target in targets if isinstance(target, ast.Name)]
                if starts.keys().isdisjoint(names):
                    starts |= dict.fromkeys(names, int(value))
                    continue
        return starts, statements[index:]
    return starts, []


def _names_in(node: ast.AST, line: int, depth: int, in_loop: bool) -> Iterator[ast.Name]:
    """The variables in a part of a program, which is refused unless it is in the language."""
    line = getattr(node, "lineno", line)
    if cause := _fault_of(node, depth, in_loop):
        raise ProgramError(line, cause)
    children = list(ast.iter_child_nodes(node))
    match node:
        case ast.Name():
            yield node
        case ast.Expr(ast.Call(ast.Name("print"), arguments)):
            children = [*arguments]
    for child in children:
        is_elif = isinstance(node, ast.If) and isinstance(child, ast.If) and node.orelse == [child]
        yield from _names_in(
            child, line, depth + (not is_elif), in_loop or isinstance(node, ast.While)
        )


def _fault_of(node: ast.AST, depth: int, in_loop: bool) -> str | None:
    match node:
        case _ if depth > MAX_DEPTH:
            return f"it is nested more than {MAX_DEPTH} deep"
        case ast.Expr(ast.Call(ast.Name("print"), arguments, keywords)):
            return None if arguments and not keywords else "`print` takes numbers, and only those"
        case ast.Expr(ast.Call(ast.Name(name))) if _misspelt(name):
            return _misspelt(name)
        case ast.Expr():
            return f"`{_quoted(node)}` is not a statement: assign it, or `print` it"
        case ast.Constant(int(value)):
            return None if value <= MAX_NUMBER else "a number in a program may be at most 10^18"
        case ast.Constant():
            return f"{_quoted(node)} is not a natural number"
        case ast.Name("print"):
            return "`print` cannot be a variable"
        case ast.Name(name) if len(name) > MAX_NAME:
            return f"a name may have {MAX_NAME} characters"
        case ast.While(orelse=[_, *_]):
            return "`while` cannot have an `else`"
        case ast.Break() if not in_loop:
            return "`break` is outside any loop"
        case ast.BinOp(_, op, ast.Constant(0)) | ast.AugAssign(_, op, ast.Constant(0)) if (
            isinstance(op, ast.FloorDiv | ast.Mod)
        ):
            return "it divides by zero"
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.UnaryOp(op=op) if not isinstance(
            op, _ALLOWED
        ):
            return _refusal(op, node)
        case ast.Compare(ops=ops) if not all(isinstance(op, _ALLOWED) for op in ops):
            return _refusal(node, node)
    return None if isinstance(node, _ALLOWED) else _refusal(node, node)


def _misspelt(name: str) -> str | None:
    meant = _CAPITALS.get(name.lower())
    return f"capitals matter: write `{meant}`, not `{name}`" if meant else None


def _refusal(culprit: ast.AST, within: ast.AST) -> str:
    return _REFUSALS.get(type(culprit)) or f"`{_quoted(within)}` is not in the language"


def _quoted(node: ast.AST) -> str:
    try:
        return ast.unparse(node).split("\n")[0][:40]
    except RecursionError:
        return "this"
