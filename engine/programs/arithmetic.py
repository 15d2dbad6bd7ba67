"""A program as instructions that add one and take one.

The only way to read a register is to count it down. So a variable is counted into a spare register
as it is read, and afterwards counted back. Spare registers are at zero between uses. A constant
too large to spell out in instructions is a register that starts at its value.

In steps, copying or adding n takes 2n, comparing takes 4 for each unit of the smaller side,
a * b takes 2ab, and a // b or a % b takes about 4a.
"""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count, pairwise
from typing import NamedTuple

from engine.annotations.program import Stage
from engine.programs.language import Source
from engine.programs.states import STOP, UNIT, Label, Listing, State

_SMALL = 3  # the largest constant that is spelt out
# Whether each comparison holds if its left side is less, the same, or more.
_HOLDS: dict[type[ast.cmpop], tuple[bool, bool, bool]] = {
    ast.Lt: (True, False, False),
    ast.LtE: (True, True, False),
    ast.Eq: (False, True, False),
    ast.NotEq: (True, False, True),
    ast.GtE: (False, True, True),
    ast.Gt: (False, False, True),
}


class Machine(NamedTuple):
    """`constants` has the starting value of each register that holds one."""

    states: list[State]
    constants: dict[str, int]


class Operand(NamedTuple):
    """A register to count down. Without `kept`, to count it back from, it is used up."""

    register: str
    kept: str | None = None


def machine_for(source: Source) -> Machine:
    writer = _Writer()
    writer.block(source.body, Label())
    writer.code.line = len(source.lines)
    writer.code.mark(Stage.ENDED)
    return Machine(writer.code.states(), writer.constants)


class _Writer:
    def __init__(self) -> None:
        self.code = Listing()
        self.constants: dict[str, int] = {}
        self._in_use: set[str] = set()
        self._dying: str | None = None  # a variable that is read once more, and then assigned

    def block(self, statements: Sequence[ast.stmt], way_out: Label) -> None:
        for statement in statements:
            self._statement(statement, way_out)

    def _statement(self, statement: ast.stmt, way_out: Label) -> None:
        code, start, end = self.code, self.code.place(), Label()
        code.line = statement.lineno
        code.mark(Stage.BEGINS)
        match statement:
            case ast.Assign([ast.Name(name) as first, *others], value):
                self._assign(name, value)
                for other in others:
                    self._assign(ast.unparse(other), first)
            case ast.AugAssign(ast.Name(name) as target, operator, value):
                self._assign(name, ast.BinOp(target, operator, value))
            case ast.If(test, body, otherwise):
                self._unless(test, skip := Label())
                self.block(body, way_out)
                code.jump(end)
                code.place(skip)
                self.block(otherwise, way_out)
            case ast.While(test, body):
                self._unless(test, end)
                self.block(body, end)
                code.jump(start)
            case ast.Break():
                code.jump(way_out)
            case ast.Expr(ast.Call(args=values)):
                for value in values:
                    self._add(value, UNIT)
                    code.add(STOP)
        code.place(end)

    def _assign(self, name: str, value: ast.expr) -> None:
        names = [node.id for node in ast.walk(value) if isinstance(node, ast.Name)]
        match value, names.count(name):
            case _, 0:
                self._empty(name)
                self._add(value, name)
            case (
                (
                    ast.BinOp(ast.Name(one), ast.Add(), other)
                    | ast.BinOp(other, ast.Add(), ast.Name(one))
                ),
                1,
            ) if one == name:
                self._add(other, name)
            case ast.BinOp(ast.Name(one), ast.Sub(), other), 1 if one == name:
                self._subtract(other, name)
            case _, times:
                # `and`, `or` and a chain of comparisons may read a thing twice.
                is_plain = not any(isinstance(n, ast.BoolOp | ast.Compare) for n in ast.walk(value))
                self._dying = name if times == 1 and is_plain else None
                with self._spare() as result:
                    self._add(value, result)
                    self._dying = None
                    self._empty(name)
                    self._empty(result, name)

    def _add(self, value: ast.expr, total: str) -> None:
        """Add a value to a register that it does not mention."""
        code = self.code
        match value:
            case ast.Constant(int(number)) if number <= _SMALL:
                code.add(*[total] * number)
            case ast.Constant() | ast.Name():
                with self._reading(value) as operand, self._each_unit(operand):
                    code.add(total)
            case ast.BinOp(left, ast.Add(), right):
                self._add(left, total)
                self._add(right, total)
            case ast.BinOp(left, ast.Sub(), right):
                with self._worked_out(left) as difference:
                    self._subtract(right, difference)
                    self._empty(difference, total)
            case ast.BinOp(left, ast.Mult(), right):
                self._multiply(*((right, left) if _is_small(left) else (left, right)), total)
            case ast.BinOp(left, operator, right):
                quotient, rest = (
                    ([total], []) if isinstance(operator, ast.FloorDiv) else ([], [total])
                )
                self._divide(left, right, quotient, rest)
            case ast.BoolOp(operator, values):
                self._choose(values, isinstance(operator, ast.Or), total)
            case _:
                self._unless(value, untrue := Label())
                code.add(total)
                code.place(untrue)

    def _subtract(self, value: ast.expr, total: str) -> None:
        at_zero = Label()
        match value:
            case ast.Constant(int(number)) if number <= _SMALL:
                for _ in range(number):
                    self.code.take(total, at_zero)
                self.code.place(at_zero)
            case _:
                with self._reading(value) as operand:
                    with self._each_unit(operand):
                        self.code.take(total, at_zero)
                    self.code.place(at_zero)

    def _multiply(self, left: ast.expr, right: ast.expr, total: str) -> None:
        if _is_small(right):
            with self._reading(left) as times, self._each_unit(times):
                self._add(right, total)
            return
        both = self._reading_both(left, right)
        with both as (times, each), self._spare() as counted, self._each_unit(times):
            self._empty(each.register, counted, total)
            self._empty(counted, each.register)

    def _divide(
        self, left: ast.expr, right: ast.expr, quotient: list[str], rest: list[str]
    ) -> None:
        """`quotient` and `rest` have the register to add each to, if it is wanted."""
        code, run_out = self.code, Label()
        match right:
            case ast.Constant(int(divisor)) if divisor <= _SMALL:
                with self._reading(left) as dividend:
                    again, endings = code.place(), [Label() for _ in range(divisor)]
                    for ending in endings:
                        self._take(dividend, ending)
                    code.add(*quotient)
                    code.jump(again)
                    for ending in reversed(endings[1:]):
                        code.place(ending)
                        code.add(*rest)
                    code.place(endings[0])
                return
        with self._reading_both(left, right) as (dividend, by), self._spare() as counted:
            if not isinstance(right, ast.Constant):
                self._fail_at_zero(by.register)
            again = code.place()
            with self._each_unit(Operand(by.register)):
                self._take(dividend, run_out)
                code.add(counted)
            code.add(*quotient)
            self._empty(counted, by.register)
            code.jump(again)
            code.place(run_out)
            code.add(by.register)
            self._empty(counted, by.register, *rest)

    def _fail_at_zero(self, register: str) -> None:
        self.code.take(register, fault := Label())
        self.code.add(register)
        self.code.jump(sound := Label())
        self.code.place(fault)
        self.code.mark(Stage.DIVIDED_BY_ZERO)
        self.code.place(sound)

    def _choose(self, values: list[ast.expr], is_or: bool, total: str) -> None:
        """As in Python, `or` gives the first value that is not 0, and `and` gives 0 or the last."""
        code, end = self.code, Label()
        for value in values[:-1]:
            if not is_or:
                self._unless(value, end)
                continue
            with self._worked_out(value) as result:
                code.take(result, try_next := Label())
                code.add(total)
                self._empty(result, total)
            code.jump(end)
            code.place(try_next)
        self._add(values[-1], total)
        code.place(end)

    def _unless(self, test: ast.expr, untrue: Label) -> None:
        """Go on if it holds, and otherwise jump."""
        code = self.code
        match test:
            case ast.Constant(value):
                if not value:
                    code.jump(untrue)
            case ast.Name(name):
                code.take(name, untrue)
                code.add(name)
            case ast.Compare(value, [ast.NotEq() | ast.Gt()], [ast.Constant(0)]):
                self._unless(value, untrue)
            case ast.UnaryOp(_, value) | ast.Compare(value, [ast.Eq()], [ast.Constant(0)]):
                self._unless(value, holds := Label())
                code.jump(untrue)
                code.place(holds)
            case ast.BoolOp(ast.And(), values):
                for value in values:
                    self._unless(value, untrue)
            case ast.BoolOp(_, values):
                holds = Label()
                for value in values:
                    self._unless(ast.UnaryOp(ast.Not(), value), holds)
                code.jump(untrue)
                code.place(holds)
            case ast.Compare(first, operators, others):
                for operator, sides in zip(operators, pairwise([first, *others]), strict=True):
                    with self._spare() as answer:
                        self._compare(*sides, _HOLDS[type(operator)], answer)
                        code.take(answer, untrue)
            case _:
                with self._worked_out(test) as result:
                    code.take(result, untrue)
                    self._empty(result)

    def _compare(self, left: ast.expr, right: ast.expr, holds: Sequence[bool], answer: str) -> None:
        """Count both down together, and see which runs out first."""
        code, (less, same, more), end = self.code, ([answer] * one for one in holds), Label()
        with self._reading_both(left, right) as (one, other):
            with self._each_unit(one):
                self._take(other, is_more := Label())
            is_same = Label()
            if less != same:
                self._take(other, is_same)
                code.add(*less)
                code.jump(end)
            code.place(is_same)
            code.add(*same)
            code.jump(end)
            code.place(is_more)
            code.add(*more)
            code.place(end)

    def _take(self, operand: Operand, if_zero: Label) -> None:
        self.code.take(operand.register, if_zero)
        if operand.kept:
            self.code.add(operand.kept)

    def _empty(self, register: str, *into: str) -> None:
        with self._each_unit(Operand(register)):
            self.code.add(*into)

    @contextmanager
    def _each_unit(self, operand: Operand) -> Iterator[None]:
        again, done = self.code.place(), Label()
        self._take(operand, done)
        yield
        self.code.jump(again)
        self.code.place(done)

    @contextmanager
    def _spare(self) -> Iterator[str]:
        name = next(name for number in count(1) if (name := f"({number})") not in self._in_use)
        self._in_use.add(name)
        yield name
        self._in_use.remove(name)

    @contextmanager
    def _worked_out(self, value: ast.expr) -> Iterator[str]:
        """In a spare register, which must be left at zero."""
        with self._spare() as register:
            self._add(value, register)
            yield register

    @contextmanager
    def _reading(self, value: ast.expr, copy: bool = False) -> Iterator[Operand]:
        """However far it is counted down, all is put right afterwards."""
        register = None if copy else self._register_of(value)
        if register is None:
            with self._worked_out(value) as register:
                yield Operand(register)
                self._empty(register)
        elif register == self._dying:
            yield Operand(register)
        else:
            with self._spare() as kept:
                yield Operand(register, kept)
                self._empty(kept, register)

    @contextmanager
    def _reading_both(self, left: ast.expr, right: ast.expr) -> Iterator[tuple[Operand, Operand]]:
        is_same = self._register_of(left) == self._register_of(right)
        with self._reading(left) as one, self._reading(right, copy=is_same) as other:
            yield one, other

    def _register_of(self, value: ast.expr) -> str | None:
        match value:
            case ast.Name(name):
                return name
            case ast.Constant(int(number)) if number > _SMALL:
                self.constants[str(number)] = number
                return str(number)
        return None


def _is_small(value: ast.expr) -> bool:
    return (
        isinstance(value, ast.Constant) and isinstance(value.value, int) and value.value <= _SMALL
    )
