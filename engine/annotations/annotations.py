"""All that lies on a board besides its cells, and how it goes along with them."""

from __future__ import annotations

from typing import NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from engine.annotations.console import Console, Control
from engine.annotations.labels import Label, Opening, Viewpoint
from engine.annotations.looks import USUAL_LOOK, Look
from engine.geometry import Rect, Transform


class Selection(NamedTuple):
    """What lies in an area at some generation, or with `outside` what does not."""

    area: Rect
    generation: int
    outside: bool = False

    def takes(self, thing: Label | Viewpoint | Control) -> bool:
        if isinstance(thing, Label | Viewpoint):
            place = thing.at(self.generation) if isinstance(thing, Label) else thing
            return self.area.holds(place.x, place.y) != self.outside
        return bool(self.area.overlap(thing.area)) != self.outside


class Annotations(Struct, frozen=True):
    """A machine is one piece: an area that holds all its controls takes every annotation."""

    labels: tuple[Label, ...] = ()
    viewpoints: tuple[Viewpoint, ...] = ()
    opening: Opening = Opening()
    console: Console | None = None

    @property
    def look(self) -> Look:
        return self.opening.look or USUAL_LOOK

    def with_look(self, look: Look | None) -> Self:
        return replace(self, opening=replace(self.opening, look=look))

    def transformed(
        self, transform: Transform, delay: int = 0, only: Selection | None = None
    ) -> Self:
        """With a `delay`, whatever they do with time happens so many generations later."""
        if only and self._holds_machine(only.area):
            return self if only.outside else self.transformed(transform, delay)
        takes = only.takes if only else bool
        view, console = self.opening.view, self.console
        labels = (
            one.transformed(transform).delayed(delay) if takes(one) else one for one in self.labels
        )
        views = (one.transformed(transform) if takes(one) else one for one in self.viewpoints)
        view = view.transformed(transform) if view and takes(view) else view
        clock_delay = delay if not only or only.outside else 0
        return replace(
            self,
            labels=tuple(labels),
            viewpoints=tuple(views),
            opening=replace(self.opening, view=view),
            console=console and console.transformed(transform, takes).delayed(clock_delay),
        )

    def cropped(self, kept: Selection) -> Self:
        """A part of a machine is no machine, unless it is what is left when a part is erased."""
        if self._holds_machine(kept.area):
            opening = Opening(look=self.opening.look)
            nothing = {"labels": (), "viewpoints": (), "opening": opening, "console": None}
            return replace(self, **nothing) if kept.outside else self
        view = self.opening.view
        return replace(
            self,
            labels=tuple(filter(kept.takes, self.labels)),
            viewpoints=tuple(filter(kept.takes, self.viewpoints)),
            opening=replace(self.opening, view=view if view and kept.takes(view) else None),
            console=self.console if kept.outside else None,
        )

    def _holds_machine(self, area: Rect) -> bool:
        return self.console is not None and self.console.is_in(area)
