"""Throwing a machine's switches."""

from typing import Annotated

from msgspec import Meta

from app.commands.bounds import require_on_board
from app.commands.kinds import Editing, Resolved, Target
from app.history import edits
from app.protocol.errors import Code, RefusalError
from engine.annotations import Console
from engine.rules import Rule
from engine.words import t


class Switch(Editing):
    """Turn a machine's switches on or off, by name. If it has a clock, that waits for a tick."""

    switches: Annotated[dict[str, bool], Meta(min_length=1)]

    def resolved(self, target: Target) -> Resolved:
        return Resolved(self.throwing(target.console, target.rule))

    def throwing(self, console: Console | None, rule: Rule) -> edits.Throw:
        known = {switch.name: switch for switch in console.switches} if console else {}
        for name in self.switches:
            if name not in known:
                raise RefusalError(
                    t("this board has no switch {name}", name=repr(name[:40])), Code.NOT_FOUND
                )
            require_on_board(known[name].area, rule, t("the switch is outside the board"))
        return edits.Throw(tuple((known[name], on) for name, on in self.switches.items()))
