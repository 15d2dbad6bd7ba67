"""A run's notes. They stand apart from the other replies, which must load before the engine."""

from engine.annotations import Annotations


class Notes(Annotations, frozen=True):
    """What came with the file that started a run, as people have changed it since."""

    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()
