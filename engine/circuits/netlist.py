"""A circuit as logic. The only gate is an AND, any of whose inputs may be negated."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import count
from typing import NamedTuple

from engine.circuits.formula import Expression, FormulaError, Statement, Token, statements_in
from engine.errors import LimitError
from engine.words import t, tn

MAX_GATES, MAX_INPUTS, MAX_OUTPUTS, MAX_REGISTERS = 1000, 200, 200, 32
_WIDEST_MERGE = 6  # merging ANDs saves a gate, but may repeat its taps
_LONGEST_NAME = 40


@dataclass(eq=False)
class Signal:
    """What one row of gliders carries. A gate has `literals`, and anything else None."""

    number: int  # higher than those of the signals that it depends on
    name: str = ""
    literals: tuple[Literal, ...] | None = None


class Literal(NamedTuple):
    """That a signal is on, or that it is off."""

    signal: Signal
    is_on: bool = True

    def __invert__(self) -> Literal:
        return Literal(self.signal, not self.is_on)

    @property
    def conjuncts(self) -> tuple[Literal, ...]:
        """Literals that all hold exactly when this does."""
        literals = self.signal.literals
        return literals if self.is_on and literals is not None else (self,)

    @property
    def disjuncts(self) -> tuple[Literal, ...]:
        """Literals of which any holds exactly when this does."""
        return tuple(~literal for literal in (~self).conjuncts)


class Register(NamedTuple):
    """`cleared` is on while it holds 0. The others are gates that fire only on a tick."""

    cleared: Signal
    sets: list[Signal]
    resets: list[Signal]


class Netlist:
    def __init__(self, formula: str) -> None:
        self._formula, self._numbers = formula, count()
        self._gates: dict[frozenset[Literal], Signal] = {}
        self._named: dict[str, Literal] = {}
        self.true = Literal(self._gate([]))
        self.tick = Literal(self.signal("clock"))
        self.inputs: dict[str, Signal] = {}
        self.outputs: dict[str, Signal] = {}
        self.registers: list[Register] = []
        self._read(statements_in(formula))
        self._require_small()

    def _require_small(self) -> None:
        if (found := len(self.inputs)) > MAX_INPUTS:
            raise LimitError(
                tn(
                    "a circuit may have {count} input, and this has {found}",
                    "a circuit may have {count} inputs, and this has {found}",
                    MAX_INPUTS,
                    found=found,
                )
            )
        if (found := len(self.outputs)) > MAX_OUTPUTS:
            raise LimitError(
                tn(
                    "a circuit may have {count} output, and this has {found}",
                    "a circuit may have {count} outputs, and this has {found}",
                    MAX_OUTPUTS,
                    found=found,
                )
            )
        if (found := len(self.registers)) > MAX_REGISTERS:
            raise LimitError(
                tn(
                    "a circuit may have {count} register, and this has {found}",
                    "a circuit may have {count} registers, and this has {found}",
                    MAX_REGISTERS,
                    found=found,
                )
            )
        if (found := len(self.gates())) > MAX_GATES:
            raise LimitError(
                tn(
                    "a circuit may have {count} gate, counting an xor as three, and this has "
                    "{found}",
                    "a circuit may have {count} gates, counting an xor as three, and this has "
                    "{found}",
                    MAX_GATES,
                    found=found,
                )
            )

    def signal(self, name: str = "", literals: Iterable[Literal] | None = None) -> Signal:
        return Signal(next(self._numbers), name, None if literals is None else tuple(literals))

    def all_of(self, *literals: Literal) -> Literal:
        merged = {conjunct for literal in literals for conjunct in literal.conjuncts}
        kept = merged if len(merged) <= _WIDEST_MERGE else set(literals) - {self.true}
        if any(merged.issuperset((~literal).conjuncts) for literal in kept):
            return ~self.true
        return kept.pop() if len(kept) == 1 else Literal(self._gate(kept))

    def any_of(self, *literals: Literal) -> Literal:
        return ~self.all_of(*(~literal for literal in literals))

    def add_output(self, name: str, literal: Literal) -> None:
        """With a gate of its own, unless it is a gate that is no other's output."""
        signal = literal.signal
        if not literal.is_on or signal.literals is None or signal in self.outputs.values():
            signal = self.signal(name, [literal])
        self.outputs[name] = signal

    def gates(self) -> list[Signal]:
        """Those that matter, each after all that it reads."""
        unvisited = [*self.outputs.values()]
        unvisited += [gate for one in self.registers for gate in one.sets + one.resets]
        found: set[Signal] = set()
        while unvisited:
            if (signal := unvisited.pop()).literals is not None and signal not in found:
                found.add(signal)
                unvisited += (literal.signal for literal in signal.literals)
        return sorted(found, key=lambda gate: gate.number)

    def _gate(self, literals: Iterable[Literal]) -> Signal:
        if (key := frozenset(literals)) not in self._gates:
            ordered = sorted(key, key=lambda literal: literal.signal.number)
            self._gates[key] = self.signal(_in_words(ordered), ordered)
        return self._gates[key]

    def _read(self, statements: list[Statement]) -> None:
        self._defined: set[str] = set()
        for name, _, is_register in statements:
            if name.text in self._defined:
                raise self._mistake(
                    t("{name} is defined twice: name each result", name=name.text), name
                )
            self._defined.add(name.text)
            if is_register:
                self._named[name.text] = ~Literal(self.signal(f"not {name.text}"))
        for name, value, is_register in statements:
            if not is_register:
                self._named[name.text] = literal = self._value_of(value, {})
                if literal.signal.literals:
                    literal.signal.name = "not " * (not literal.is_on) + name.text.lstrip("_")
        for name, value, is_register in statements:
            if is_register:
                self._add_register(name.text, value)
            if not name.text.startswith("_"):
                self.add_output(name.text, self._named[name.text])
        if not self.outputs:
            raise self._mistake(t("every name begins with _, so there is no output"), name)

    def _add_register(self, name: str, value: Expression) -> None:
        """It is set if it holds 0 and should hold 1, and reset in the opposite case."""
        held = self._named[name]
        rises = self._value_of(value, {name: ~self.true})
        falls = ~self._value_of(value, {name: self.true})
        never_both = self.all_of(rises, falls) == ~self.true

        def gates_for(change: Literal, before: Literal) -> list[Signal]:
            guard = self.true if never_both else before
            terms = (self.all_of(term, guard) for term in change.disjuncts)
            return [self._gate([*t.conjuncts, self.tick]) for t in terms if t != ~self.true]

        sets, resets = gates_for(rises, ~held), gates_for(falls, held)
        self.registers.append(Register(held.signal, sets, resets))

    def _value_of(self, expression: Expression, supposing: Mapping[str, Literal]) -> Literal:
        token, operands = expression
        values = [self._value_of(operand, supposing) for operand in operands]
        match token.word:
            case "0":
                return ~self.true
            case "1":
                return self.true
            case _ if not operands:
                return supposing.get(token.text) or self._lookup(token)
            case "not":
                return ~values[0]
            case "and":
                return self.all_of(*values)
            case "or":
                return self.any_of(*values)
        return reduce(lambda a, b: self.any_of(self.all_of(a, ~b), self.all_of(~a, b)), values)

    def _lookup(self, name: Token) -> Literal:
        if name.text not in self._named:
            if name.text in self._defined:
                # Translators: next is a word of formulas, which stays in English.
                problem = t(
                    "{name} is not defined yet: define it earlier, or with next", name=name.text
                )
                raise self._mistake(problem, name)
            self.inputs[name.text] = self.signal(name.text)
            self._named[name.text] = Literal(self.inputs[name.text])
        return self._named[name.text]

    def _mistake(self, problem: str, token: Token) -> FormulaError:
        return FormulaError(problem, self._formula, token.position)


def _in_words(literals: list[Literal]) -> str:
    """What an AND is called, or nothing if that would be long."""
    words = []
    for signal, is_on in literals:
        name = f"({signal.name})" if " and " in signal.name else signal.name
        words.append(name if is_on else f"not {name}".removeprefix("not not "))
    name = " and ".join(words)
    return name if len(name) <= _LONGEST_NAME and all(one.signal.name for one in literals) else ""
