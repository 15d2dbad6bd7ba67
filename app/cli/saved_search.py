"""The file in which `lifecast search --resume` keeps its progress."""

import os
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from app.protocol.errors import RefusalError
from engine.search import Recipe, SearchResult

_Count = Annotated[int, msgspec.Meta(ge=0)]
_Code = Annotated[str, msgspec.Meta(pattern=r"\A[a-z][a-z0-9_]*\Z")]


class _Saved(msgspec.Struct):
    lifecast_search: Literal[1]
    rule: str
    seed: str
    symmetry: str
    goal: _Count
    soups: _Count
    seconds: float
    census: dict[_Code, _Count]
    samples: dict[_Code, list[_Count]]
    unsettled: list[_Count]
    lasting: list[tuple[_Count, _Count]]

    def __post_init__(self) -> None:
        if self.census.keys() != self.samples.keys():
            raise ValueError("its samples do not match its census")


def save(result: SearchResult, goal: int, path: Path) -> None:
    """The old file stays whole until the new one is."""
    recipe, found = result.recipe, (result.census, result.samples, result.unsettled, result.lasting)
    about = str(recipe.rule), recipe.seed, recipe.symmetry, goal
    saved = _Saved(1, *about, result.soups, result.seconds, *found)
    draft = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            file.write(msgspec.json.encode(saved))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def load(path: Path) -> tuple[SearchResult, int]:
    """What was found, and how many soups were asked for."""
    try:
        saved = msgspec.json.decode(path.read_bytes(), type=_Saved)
    except msgspec.DecodeError as error:
        raise RefusalError(f"{path} is not a saved search: {error}") from None
    recipe = Recipe(saved.rule, saved.seed, saved.symmetry)
    found = saved.census, saved.samples, saved.unsettled, saved.lasting
    return SearchResult(recipe, 0, saved.soups, saved.seconds, *found), saved.goal
