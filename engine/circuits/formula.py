"""Reading formulas: statements such as `sum = a xor b` and `next q = not q`."""

from __future__ import annotations

import re
from typing import NamedTuple, NoReturn

from engine.errors import LifeError, LimitError
from engine.keyboards import with_plain_signs
from engine.words import t, tn

MAX_CHARACTERS, MAX_BRACKETS, MAX_NAME = 20_000, 50, 40
USUAL_OUTPUT = "out"

_OPERATORS = "or", "xor", "and"  # loosest first
_WORDS = {*_OPERATORS, "not", "next"}
_TOKEN = re.compile(r"#[^\r\n]*|\w+|[\r\n]|\S")
_ENDS = {";", ",", "\n", "\r", ""}
_WORDS_FOR_SIGNS = {"&*": "and", "|+": "or", "^": "xor", "!~": "not"}


class Token(NamedTuple):
    text: str
    position: int

    @property
    def word(self) -> str:
        return self.text.lower()

    @property
    def is_name(self) -> bool:
        return self.text.isidentifier() and self.word not in _WORDS


class Expression(NamedTuple):
    """A name, 0 or 1 if it has no operands, and otherwise an operator."""

    token: Token
    operands: tuple[Expression, ...] = ()


class Statement(NamedTuple):
    name: Token
    value: Expression
    is_register: bool


class FormulaError(LifeError):
    """`position` counts the characters before the mistake."""

    def __init__(self, problem: str, text: str, position: int) -> None:
        lines = f"{text[:position]}.".splitlines()
        place = {"character": str(len(lines[-1])), "problem": problem}
        if len(text.strip().splitlines()) > 1:
            super().__init__(
                t("line {line}, character {character}: {problem}", line=str(len(lines)), **place)
            )
        else:
            super().__init__(t("character {character}: {problem}", **place))
        self.position = position


def statements_in(text: str) -> list[Statement]:
    if len(text) > MAX_CHARACTERS:
        raise LimitError(
            tn(
                "a formula may have {count} character",
                "a formula may have {count} characters",
                MAX_CHARACTERS,
            )
        )
    return _Parser(with_plain_signs(text)).statements()


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._depth = text, 0
        found = (Token(match[0], match.start()) for match in _TOKEN.finditer(text))
        tokens = [token for token in found if token.text[0] != "#"]
        self._unread = [Token("", len(text)), *reversed(tokens)]

    def statements(self) -> list[Statement]:
        statements: list[Statement] = []
        while self._next.text or not statements:
            if self._next.text and self._next.text in _ENDS:
                self._unread.pop()
                continue
            statements.append(self._statement())
            if self._next.text not in _ENDS:
                # Translators: What a formula needs next. Its words and, or and xor stay in English.
                self._expected(t("and, or or xor"))
        return statements

    @property
    def _next(self) -> Token:
        while self._depth and self._unread[-1].text.isspace():  # brackets may span lines
            self._unread.pop()
        return self._unread[-1]

    def _takes(self, word: str) -> Token | None:
        return self._unread.pop() if self._next.word == word else None

    def _statement(self) -> Statement:
        is_register = bool(self._takes("next"))
        name = Token(USUAL_OUTPUT, self._next.position)
        if is_register or (self._next.text and self._unread[-2].text == "="):
            # Translators: What a formula needs next, as in "expected a name, but found 3".
            name = self._name(t("a name"))
            if not self._takes("="):
                self._expected("=")
        return Statement(name, self._expression(), is_register)

    def _expression(self, level: int = 0) -> Expression:
        if level == len(_OPERATORS):
            return self._negation()
        operands, operator = [self._expression(level + 1)], self._next
        while self._takes(_OPERATORS[level]):
            operands.append(self._expression(level + 1))
        return Expression(operator, tuple(operands)) if operands[1:] else operands[0]

    def _negation(self) -> Expression:
        nots = list(iter(lambda: self._takes("not"), None))
        operand = self._operand()
        return Expression(nots[0], (operand,)) if len(nots) % 2 and nots[0] else operand

    def _operand(self) -> Expression:
        if not (bracket := self._takes("(")):
            constant = self._takes("0") or self._takes("1")
            # Translators: What a formula needs next. Its word not stays in English.
            return Expression(constant or self._name(t("a name, not or (")))
        self._depth += 1
        if self._depth > MAX_BRACKETS:
            self._refuse(t("brackets may be {depth} deep", depth=MAX_BRACKETS), bracket)
        inside = self._expression()
        if self._next.text in _ENDS:
            self._refuse(t("this ( is never closed"), bracket)
        if not self._takes(")"):
            # Translators: What a formula needs next. Its words and, or and xor stay in English.
            self._expected(t("and, or, xor or )"))
        self._depth -= 1
        return inside

    def _name(self, expected: str) -> Token:
        if not self._next.is_name:
            self._expected(expected)
        if len(self._next.text) > MAX_NAME:
            self._refuse(
                tn(
                    "a name may have {count} character",
                    "a name may have {count} characters",
                    MAX_NAME,
                ),
                self._next,
            )
        return self._unread.pop()

    def _expected(self, what: str) -> NoReturn:
        text = self._next.text[:MAX_NAME]
        for signs, word in _WORDS_FOR_SIGNS.items():
            if len(text) == 1 and text in signs:
                self._refuse(t("write {word} instead of {sign}", word=word, sign=text), self._next)
        if not text.strip():
            self._refuse(t("expected {what}, but the formula ends", what=what), self._next)
        self._refuse(t("expected {what}, but found {text}", what=what, text=repr(text)), self._next)

    def _refuse(self, problem: str, token: Token) -> NoReturn:
        raise FormulaError(problem, self._text, token.position)
