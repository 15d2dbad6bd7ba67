"""Everything that can be asked of a session. HTTP, the socket and OpenAPI share these types.

A command is a struct of one of the kinds in `kinds.py`. Importing it here is what offers it. Its
`type` is its name in small letters, and its docstring appears in the OpenAPI description.
"""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, TypeAlias

from app.commands.advance import Advance as Advance
from app.commands.clock import Goto as Goto
from app.commands.clock import Pause as Pause
from app.commands.clock import Play as Play
from app.commands.clock import Speed as Speed
from app.commands.clock import Step as Step
from app.commands.erase import Erase as Erase
from app.commands.fill import Fill as Fill
from app.commands.fill import Random as Random
from app.commands.kinds import Base
from app.commands.labels import Label as Label
from app.commands.labels import Remove as Remove
from app.commands.labels import Viewpoint as Viewpoint
from app.commands.look import Look as Look
from app.commands.notes import Notes as Notes
from app.commands.paint import Set as Set
from app.commands.placing import Move as Move
from app.commands.placing import Paste as Paste
from app.commands.rule import Rule as Rule
from app.commands.starting import Clear as Clear
from app.commands.starting import Load as Load
from app.commands.switch import Switch as Switch
from app.commands.title import Title as Title
from app.commands.undo import Redo as Redo
from app.commands.undo import Restore as Restore
from app.commands.undo import Undo as Undo

if TYPE_CHECKING:
    Command: TypeAlias = Base
else:  # msgspec tells the members of a union apart by their `type`
    _CLASSES = [one for one in globals().copy().values() if isinstance(one, type)]
    Command = reduce(or_, (one for one in _CLASSES if issubclass(one, Base) and one is not Base))
