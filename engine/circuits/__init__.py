"""Formulas made into Life patterns. docs/using/machines.md explains how."""

from engine.circuits.circuit import Circuit, compile_circuit
from engine.circuits.controls import is_lit, is_on, throw
from engine.circuits.formula import FormulaError

__all__ = ["Circuit", "FormulaError", "compile_circuit", "is_lit", "is_on", "throw"]
