"""Random programs, and what they come to when Python itself runs them."""

import ast
import random

NAMES = "abcd"


class TooMuchError(Exception):
    pass


class _Naturals(ast.NodeTransformer):
    """Sends each sum through `_sum`, which stops at 0."""

    def visit_AugAssign(self, node):
        value = ast.BinOp(ast.Name(node.target.id, ast.Load()), node.op, node.value)
        return ast.Assign([node.target], self.visit(value))

    def visit_BinOp(self, node):
        return ast.Call(ast.Name("_sum", ast.Load()), [self.generic_visit(node)], [])


def interpret(source, largest=10**18):
    """Its variables at the end, and what it printed."""
    printed = []

    def checked(number):
        if number > largest:
            raise TooMuchError
        return max(number, 0)

    tree = ast.fix_missing_locations(_Naturals().visit(ast.parse(source)))
    variables = {}
    exec(
        compile(tree, "program", "exec"),
        {"_sum": checked, "print": lambda *all_: printed.extend(all_)},
        variables,
    )
    return {name: int(value) for name, value in variables.items()}, list(map(int, printed))


def random_program(seed, statements=5, largest=60):
    """One that ends, with small numbers."""
    chance = random.Random(seed)
    while True:
        lines = [f"{name} = {chance.randrange(9)}" for name in NAMES]
        source = "\n".join([*lines, *_block(chance, statements, 0, False)])
        try:
            interpret(source, largest)
        except (TooMuchError, ZeroDivisionError):
            continue
        return source


def _block(chance, statements, depth, in_loop):
    for _ in range(statements):
        kind = chance.choice(["=", "=", "op=", "op=", "print", *["if", "while"] * (depth < 2)])
        name, value = chance.choice(NAMES), _expression(chance, 2)
        if kind == "print":
            yield f"print({value})"
        elif kind == "if":
            for head in [f"if {value}:", f"elif {_expression(chance, 1)}:", "else:"]:
                if head.startswith("if") or chance.random() < 0.5:
                    yield head
                    leaves = ["break"] * (in_loop and chance.random() < 0.4)
                    yield from _indented([*_block(chance, 1, depth + 1, in_loop), *leaves])
        elif kind == "while":
            yield from [f"i{depth} = {chance.randint(1, 3)}", f"while i{depth} > 0 and ({value}):"]
            yield from _indented([f"i{depth} -= 1", *_block(chance, 2, depth + 1, True)])
        else:
            operators = ["+", "-", "*", *["//", "%"] * (value != "0")] if kind == "op=" else [""]
            yield f"{name} {chance.choice(operators)}= {value}"


def _indented(lines):
    return [f"    {line}" for line in lines]


def _expression(chance, depth):
    if not depth or chance.random() < 0.25:
        return chance.choice([*NAMES, *NAMES, "0", "1", "2", "3", "5", "11"])
    one, other, third = (_expression(chance, depth - 1) for _ in range(3))
    comparison = chance.choice(["<", "<=", "==", "!=", ">=", ">"])
    operator = chance.choice(["+", "-", "*", "//", "%", "+", "-", "and", "or", comparison])
    if operator in ("//", "%") and other == "0":
        other = "4"
    rare = [f"(not {one})", f"({one} {comparison} {other} < {third})"]
    return chance.choice([*[f"({one} {operator} {other})"] * 10, *rare])
