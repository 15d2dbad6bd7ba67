"""A run's notes. They stand apart from the other replies, which must load before the engine."""

from msgspec import Struct

from engine.annotations import Console, Label, Opening, Viewpoint


class Notes(Struct, frozen=True):
    """What came with the file that started a run, as people have changed it since."""

    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()
    labels: tuple[Label, ...] = ()
    viewpoints: tuple[Viewpoint, ...] = ()
    opening: Opening = Opening()
    console: Console | None = None
