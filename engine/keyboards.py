"""Chinese and Arabic keyboards have their own signs and digits, where code needs those of ASCII."""

_FULL_WIDTH = {0xFEE0 + code: code for code in range(ord("!"), ord("~") + 1)}
_DIGITS = {zero + digit: ord("0") + digit for zero in (0x660, 0x6F0) for digit in range(10)}
_SIGNS = str.maketrans("\N{IDEOGRAPHIC SPACE}\N{ARABIC COMMA}\N{ARABIC SEMICOLON}٪", " ,;%")
_PLAIN = _FULL_WIDTH | _DIGITS | _SIGNS


def with_plain_signs(code: str) -> str:
    """Every character keeps its place, so that a mistake can still be pointed at."""
    return code.translate(_PLAIN)
