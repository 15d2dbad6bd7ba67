"""A machine put together: a compiled formula, its display, and the story that explains them."""

from collections.abc import Container, Mapping

from engine.annotations.annotations import Annotations
from engine.annotations.console import Console
from engine.annotations.labels import Label, Opening, Viewpoint
from engine.circuits.circuit import cells_of, labels_of, switches_of
from engine.circuits.floor import around
from engine.circuits.layout import Layout
from engine.circuits.machines.display import Display
from engine.circuits.machines.story import Story, body_of, sights_of
from engine.circuits.netlist import Netlist
from engine.circuits.wiring import Bar
from engine.pattern import Pattern


class Assembly:
    """A machine may add to `lamps`, `labels` and `last_views` before it asks for the pattern."""

    def __init__(
        self, statements: list[str], bars: Mapping[str, Bar], rest: int = 0, free: str = ""
    ) -> None:
        """The display stands still for `rest` generations between ticks."""
        self._statements, self.layout = statements, Layout(Netlist("\n".join(statements)))
        self.display = Display(self.layout, bars, free)
        self.timing = self.layout.finish(self.display.delay, rest)
        self.lamps = [bar.lamp(name) for name, bar in self.display.bars.items()]
        self.labels = labels_of(self.layout)
        self.last_views: list[Viewpoint] = []

    def name_bar(self, name: str, text: str) -> None:
        self.labels.append(self.display.label(name, text))

    def pattern(
        self,
        kind: str,
        story: Story,
        seconds: float,
        on: Container[str] = (),
        opens_on_display: bool = False,
    ) -> Pattern:
        """It takes about so many `seconds` for a tick, or to settle."""
        layout, (settles_at, period, _, rest) = self.layout, self.timing
        whole = Viewpoint.of(around([body_of(layout), self.display.area]), story.whole)
        display = Viewpoint.of(self.display.area, story.display)
        sights = [*sights_of(layout, story)]
        names = (
            Label(one.name, *one.name_at, 16, one.colour, whole.zoom or 1, scales=True)
            for one in sights
        )
        close_ups = (Viewpoint.of(sight.close_up, sight.words) for sight in sights)
        rate = round((period or settles_at) / seconds)
        annotations = Annotations(
            (*self.labels, *names),
            (whole, *close_ups, display, *self.last_views),
            Opening(display if opens_on_display else whole, rate, autostart=True),
            Console(kind, settles_at, period, switches_of(layout), tuple(self.lamps), rest),
        )
        comments = "It is compiled from this formula:", *self._statements
        cells = cells_of(layout, on, self.display.wiring.cells())
        return Pattern(cells, comments=comments, annotations=annotations)
