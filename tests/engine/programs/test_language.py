"""What is refused, and how large a program may be."""

import pytest

from engine.errors import LifeError
from engine.programs import MAX_LINES, ProgramError, compile_program
from engine.programs.language import MAX_VARIABLES, read


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("for i in range(3): a = i", "no `for`"),
        ("import os", "`import os` is not in the language"),
        ("a = __import__('os').getpid()", "only function"),
        ("a = a / 2", "use `//`"),
        ("a **= 2", "no `\\*\\*`"),
        ("a = -1", "negative"),
        ("a = 1.5", "1.5 is not a natural number"),
        ("print('a')", "not a natural number"),
        ("print(a, end=1)", "takes numbers"),
        ("a, b = 1, 2", "one variable at a time"),
        ("a = a is a", "not in the language"),
        ("a.b = 1", "not in the language"),
        ("a + 1", "not a statement"),
        ("break", "outside any loop"),
        ("a = b", "b is never given a value"),
        ("while true: a = 2", "write `True`"),
        ("Print(a)", "write `print`"),
        ("if a = 3: a = 2", "compare with `==`, not `=`$"),
        ("a %= 0", "divides by zero"),
        ("a = (", "never closed"),
        ("a = \0", "cannot be seen"),
        (f"a = {10**18 + 1}", "at most 10\\^18"),
        ("a = " + "+".join("a" * 60), "nested"),
        ("#" * 201, "200 characters"),
    ],
)
def test_anything_else_is_refused_with_its_line_and_the_cause(text, cause):
    with pytest.raises(ProgramError, match=f"^line 2: .*{cause}"):
        compile_program(f"a = 1\n{text}")


@pytest.mark.parametrize(
    ("line", "most", "cause"), [("a = 1", MAX_LINES, "lines"), ("v{} = 1", MAX_VARIABLES, "variab")]
)
def test_the_stated_sizes(line, most, cause):
    lines = list(map(line.format, range(most + 1)))
    assert compile_program("\n".join(lines[:-1])).states
    with pytest.raises(ProgramError, match=f"^line {most + 1}: .*{most} {cause}"):
        compile_program("\n".join(lines))


def test_a_program_that_needs_too_many_states_is_refused_where_they_run_out():
    with pytest.raises(ProgramError, match=r"^line \d\d: .*4,000 states"):
        compile_program("a = 1\n" + ("a = " + " % ".join("a" * 12) + "\n") * 90)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffa = 2\r\nif a:\r\n  print(a)\r\n\r\n",
        "a = 2\rif a:\r  print(a)\r",
        "a = 2 \nif a:\t\n\xa0 print(a)",
        "a = \u0662\nif a\uff1a\n\u3000 print\uff08a\uff09",
        "    a = 2\n    if a:\n      print(a)",
    ],
)
def test_a_program_is_the_same_however_it_was_saved_or_copied(text):
    assert read(text).lines == ["a = 2", "if a:", "  print(a)"]


def test_a_comment_keeps_its_own_punctuation():
    assert read("a \uff1d 2  \uff03 一\uff0c二").lines == ["a = 2  # 一\uff0c二"]


def test_bytes_are_not_a_program():
    with pytest.raises(TypeError, match="must be a str, not bytes"):
        compile_program(b"a = 1")


def test_only_the_leading_constants_are_starting_places():
    assert read("a = b = 1\nc = 2\na = 3\nd = 4").starts == {"a": 1, "b": 1, "c": 2}


@pytest.mark.parametrize(
    ("values", "cause"), [({"b": 1}, "top: a"), ({"a": -1}, "whole"), ({"a": 1.5}, "whole")]
)
def test_a_value_that_would_be_lost_is_refused(values, cause):
    with pytest.raises(LifeError, match=cause):
        compile_program("a = 1\nb = a", values)
