"""The language: a small part of Python, over the natural numbers. It is parsed and never run."""

import ast
import re
import warnings
from collections.abc import Iterator
from textwrap import dedent
from typing import NamedTuple

from engine.errors import LifeError
from engine.keyboards import with_plain_signs
from engine.words import t, tn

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
    # Translators: Words in `backticks` are those of the programming language, and stay as they are.
    ast.For: t("there is no `for`: use `while`"),
    ast.Continue: t("there is no `continue`: use `if`"),
    ast.FunctionDef: t("there is no `def`: a program has no functions"),
    ast.Tuple: t("there are no tuples: assign one variable at a time"),
    ast.List: t("there are no lists"),
    ast.Call: t("the only function is `print`, on a line of its own"),
    ast.Div: t("there is no `/`: use `//`"),
    ast.Pow: t("there is no `**`: multiply in a loop"),
    ast.USub: t("there are no negative numbers"),
    ast.LShift: t("there is no `<<`: use `*`"),
    ast.RShift: t("there is no `>>`: use `//`"),
    ast.BitAnd: t("there is no `&`: use `and`"),
    ast.BitOr: t("there is no `|`: use `or`"),
}
# By what Python says, which is always in English. The first that fits counts.
_SYNTAX_ERRORS = {
    "':='": t("compare with `==`, not `=`"),
    "expected ':'": t("expected ':'"),
    "expected an indented block": t("expected an indented block"),
    "unexpected indent": t("unexpected indent"),
    "unindent": t("the indentation matches that of no line above"),
    "tabs and spaces": t("the indentation mixes tabs and spaces"),
    "never closed": t("a bracket was never closed"),
    "unmatched|does not match": t("a closing bracket has no partner"),
    "call to 'print'": t("`print` needs brackets round what it prints"),
    "cannot assign|illegal expression": t("only a variable can be given a value"),
    "leading zeros": t("a number cannot begin with 0"),
    "too many": t("a statement is too deeply nested"),
}


class ProgramError(LifeError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(t("line {line}: {problem}", line=str(line), problem=cause))
        self.line, self.cause = line, cause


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
        raise ProgramError(error.lineno or 1, _in_our_words(error.msg)) from None
    except (RecursionError, MemoryError):
        raise ProgramError(1, t("a statement is too deeply nested")) from None
    if not module.body:
        raise ProgramError(1, t("the program is empty"))
    names = sorted(_names_in(module, 1, 0, False), key=lambda name: (name.lineno, name.col_offset))
    assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    variables: list[str] = []
    for name in names:
        if name.id not in assigned | given:
            raise ProgramError(
                name.lineno, _misspelt(name.id) or t("{name} is never given a value", name=name.id)
            )
        variables += [name.id] * (name.id not in variables)
        if len(variables) > MAX_VARIABLES:
            raise ProgramError(
                name.lineno,
                tn(
                    "a program may have {count} variable",
                    "a program may have {count} variables",
                    MAX_VARIABLES,
                ),
            )
    starts, body = _split_top(module.body)
    return Source(lines, variables, assigned, starts, body)


def _in_our_words(complaint: str) -> str:
    if sign := re.search("invalid character ('.')", complaint):
        return t("invalid character {sign}", sign=sign[1])
    causes = (cause for clue, cause in _SYNTAX_ERRORS.items() if re.search(clue, complaint))
    return next(causes, t("invalid syntax"))


def _as_meant(line: str) -> str:
    """A comment keeps its own punctuation."""
    code, mark, _ = with_plain_signs(line).partition("#")
    return re.sub("[\xa0\u3000]", " ", code + mark + line[len(code) + 1 :])


def _lines_of(text: str) -> list[str]:
    """A program copied from a web page may be indented throughout, and by no-break spaces."""
    lines = re.split(r"\r\n?|\n", text.removeprefix("\ufeff").rstrip(), maxsplit=MAX_LINES)
    lines = [_as_meant(line).rstrip() for line in lines]
    for number, line in enumerate(lines, 1):
        if number > MAX_LINES:
            raise ProgramError(
                number,
                tn(
                    "a program may have {count} line", "a program may have {count} lines", MAX_LINES
                ),
            )
        if len(line) > MAX_LINE:
            raise ProgramError(
                number,
                tn(
                    "a line may have {count} character",
                    "a line may have {count} characters",
                    MAX_LINE,
                ),
            )
        if not line.replace("\t", " ").isprintable():
            raise ProgramError(number, t("it has a character that cannot be seen"))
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
            return t("it is nested more than {depth} deep", depth=MAX_DEPTH)
        case ast.Expr(ast.Call(ast.Name("print"), arguments, keywords)):
            return (
                None if arguments and not keywords else t("`print` takes numbers, and only those")
            )
        case ast.Expr(ast.Call(ast.Name(name))) if _misspelt(name):
            return _misspelt(name)
        case ast.Expr():
            return t("`{code}` is not a statement: assign it, or `print` it", code=_quoted(node))
        case ast.Constant(int(value)):
            return None if value <= MAX_NUMBER else t("a number in a program may be at most 10^18")
        case ast.Constant():
            return t("{code} is not a natural number", code=_quoted(node))
        case ast.Name("print"):
            return t("`print` cannot be a variable")
        case ast.Name(name) if len(name) > MAX_NAME:
            return tn(
                "a name may have {count} character", "a name may have {count} characters", MAX_NAME
            )
        case ast.While(orelse=[_, *_]):
            return t("`while` cannot have an `else`")
        case ast.Break() if not in_loop:
            return t("`break` is outside any loop")
        case ast.BinOp(_, op, ast.Constant(0)) | ast.AugAssign(_, op, ast.Constant(0)) if (
            isinstance(op, ast.FloorDiv | ast.Mod)
        ):
            return t("it divides by zero")
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.UnaryOp(op=op) if not isinstance(
            op, _ALLOWED
        ):
            return _refusal(op, node)
        case ast.Compare(ops=ops) if not all(isinstance(op, _ALLOWED) for op in ops):
            return _refusal(node, node)
    return None if isinstance(node, _ALLOWED) else _refusal(node, node)


def _misspelt(name: str) -> str | None:
    meant = _CAPITALS.get(name.lower())
    return (
        t("capitals matter: write `{meant}`, not `{name}`", meant=meant, name=name)
        if meant
        else None
    )


def _refusal(culprit: ast.AST, within: ast.AST) -> str:
    return _REFUSALS.get(type(culprit)) or t(
        "`{code}` is not in the language", code=_quoted(within)
    )


def _quoted(node: ast.AST) -> str:
    try:
        return ast.unparse(node).split("\n")[0][:40]
    except RecursionError:
        return "…"
