"""The teacher's form for a kind of task. features/step/fields.html draws each class of control.

A control edits the task's field of that `name`, whose type must state the limits of a number or of
lines. A name such as `parts.glider` is a key in a field.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from msgspec import NODEFAULT, inspect


class Number(NamedTuple):
    name: str
    label: str
    first: int | None = None  # in a new task, if that is not the field's default


class Lines(NamedTuple):
    """Several texts, one a line."""

    name: str
    label: str


class Box(NamedTuple):
    """An area, or several, which may be selected on the board."""

    name: str
    label: str


class Options(NamedTuple):
    name: str
    label: str
    labels: Mapping[str, str]  # of each value


class Drawing(NamedTuple):
    """A pattern that is drawn on the board. It is offered `only` while a field has a value."""

    name: str
    label: str
    only: tuple[str, str]


class Note(NamedTuple):
    text: str


Control: TypeAlias = Number | Lines | Box | Options | Drawing | Note


class Form(NamedTuple):
    name: str  # in the list of kinds
    controls: Sequence[Control] = ()


def described(kind: type, control: Control) -> dict[str, Any]:
    """All that a view needs to draw it."""
    told = {"class": type(control).__name__, **control._asdict()}
    if isinstance(control, Note):
        return told
    type_, default = _field(kind, control.name)
    match control:
        case Number(first=first):
            told["first"] = default if first is None else first
            told |= {"least": int(type_.ge), "most": int(type_.le)}
            told["is_whole"] = isinstance(type_, inspect.IntType)
        case Lines():
            told |= {"count": type_.max_length, "length": _plain(type_.item_type).max_length}
        case Box():
            told["is_several"] = isinstance(type_, inspect.VarTupleType)
    return told


def _field(kind: type, name: str) -> tuple[Any, Any]:
    """Its type, and its default or None."""
    name, _, key = name.partition(".")
    field = {one.name: one for one in _plain(inspect.type_info(kind)).fields}[name]
    type_ = _plain(field.type)
    default = None if field.default is NODEFAULT else field.default
    return _plain(type_.value_type) if key else type_, default


def _plain(type_: inspect.Type) -> Any:
    """Without any description. Of several types it is the last, leaving out None."""
    if isinstance(type_, inspect.UnionType):
        return _plain([one for one in type_.types if not isinstance(one, inspect.NoneType)][-1])
    return _plain(type_.type) if isinstance(type_, inspect.Metadata) else type_
