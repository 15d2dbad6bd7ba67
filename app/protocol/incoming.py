"""What commands and a socket's other messages are made of, and decoding them."""

import re
from typing import Annotated, Any, TypeAlias

import msgspec
from msgspec import Meta

from app.protocol.errors import RefusalError
from app.protocol.limits import MAX_DIGITS
from app.protocol.validation import problem_in
from engine.geometry import Rect
from engine.limits import MAX_GENERATION
from engine.words import t, tn

_DECIMAL = re.compile(f"-?[0-9]{{1,{MAX_DIGITS}}}")
TOO_LONG = 10**MAX_DIGITS


class Integer(int):
    """A JSON integer or a decimal string, since JavaScript's numbers stop being exact at 2^53."""


class Ahead(Integer):
    """A number of generations, from 0 to 2^60."""


INTEGER_SCHEMA = {"type": ["integer", "string"], "pattern": f"^{_DECIMAL.pattern}$"}


def _decode_integer(kind: type[Integer], value: Any) -> Integer:
    is_number = type(value) is int and abs(value) < TOO_LONG
    if not (is_number or (isinstance(value, str) and _DECIMAL.fullmatch(value))):
        raise ValueError(
            tn(
                "Expected an integer or a decimal string, of at most {count} digit",
                "Expected an integer or a decimal string, of at most {count} digits",
                MAX_DIGITS,
            )
        )
    if kind is Ahead and not 0 <= int(value) <= MAX_GENERATION:
        raise ValueError(t("Expected a number from 0 to 2^60"))
    return kind(value)


Area: TypeAlias = Annotated[
    tuple[Integer, Integer, Integer, Integer], Meta(description="[x, y, width, height]")
]
CommandId: TypeAlias = str | int


class Message(msgspec.Struct, tag=str.lower, forbid_unknown_fields=True, kw_only=True):
    pass


def name_of(message: Message) -> str:
    return str(message.__struct_config__.tag)


def decoder_for(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind, dec_hook=_decode_integer)


def decode(decoder: msgspec.json.Decoder[Any], text: bytes | str) -> Any:
    try:
        return decoder.decode(text)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise RefusalError(t("bad command: {problem}", problem=problem_in(error))) from None


def decoded_size(text: bytes) -> int:
    """One emoji makes Python keep every character of a string in four bytes."""
    return len(text) * (1 if text.isascii() and b"\\u" not in text else 4)


def rect_of(area: tuple[int, ...]) -> Rect:
    rect = Rect(*map(int, area))
    if min(rect.width, rect.height) < 1:
        raise RefusalError(t("an area needs a width and a height of at least 1"))
    return rect
