"""What crosses the wire about links that hold their pattern. The docstrings appear in OpenAPI."""

from typing import Annotated

from msgspec import Meta, Struct

from app.protocol.limits import MAX_RATE
from engine.limits import MAX_GENERATION

SCRATCH_RATE = 15


class PatternLink(Struct):
    """A frozen copy of a board. `query` is what follows the `?` in both URLs."""

    url: str
    embed_url: str
    query: str
    generation: int


class Clock(Struct):
    """How a link's socket is to start. A page that reconnects says where it had got to."""

    generation: Annotated[int, Meta(ge=0, le=MAX_GENERATION)] | None = None
    playing: bool = False
    rate: Annotated[int, Meta(ge=1, le=MAX_RATE)] | None = SCRATCH_RATE
