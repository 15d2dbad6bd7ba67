"""The kinds of task. Each is a subclass of `Kind` in a file of its own, which is named here."""

from functools import reduce
from importlib import import_module
from operator import or_
from typing import TYPE_CHECKING, TypeAlias

from app.lessons.tasks.form import described
from app.lessons.tasks.kind import Kind

_FILES = [
    "still_life",
    "oscillator",
    "spaceship",
    "seed",
    "stop_glider",
    "predict",
    "parent",
    "change",
    "lamp",
    "words",
    "number",
    "choice",
]
_KINDS = [import_module(f"{__name__}.{name}").KIND for name in _FILES]

TYPES = [kind.__struct_config__.tag for kind in _KINDS]
# By type: its name, and the controls of the teacher's form.
FORMS = {
    type_: (kind.form.name, [described(kind, control) for control in kind.form.controls])
    for type_, kind in zip(TYPES, _KINDS, strict=True)
}

if TYPE_CHECKING:
    Task: TypeAlias = Kind
else:  # msgspec tells the members of a union apart by their `type`
    Task = reduce(or_, _KINDS)
