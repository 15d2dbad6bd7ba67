"""What has become of the links that a browser holds, so that its pages can say."""

from enum import StrEnum, auto
from typing import Annotated

from flask import Blueprint
from msgspec import Meta, Struct

from app.classroom.boards import SHARED_PREFIX
from app.hosting.access import KEY_LENGTH, access_to, is_secret_of
from app.protocol.classes import Request
from app.protocol.errors import RefusalError
from app.protocol.limits import MAX_KEYS
from app.storage.schema import Row
from app.web.routes.inputs import AnyId, json_body
from app.web.routes.typed import typed
from app.web.services import services

routes = Blueprint("fates", __name__)


class Fate(StrEnum):
    OPEN = auto()
    REPLACED = auto()  # as a pupil's is, when their work moves to another device
    REMOVED = auto()  # from a class that goes on
    DELETED = auto()


class Links(Request):
    ids: Annotated[tuple[AnyId, ...], Meta(max_length=MAX_KEYS)]


class Fates(Struct):
    fates: list[Fate]


@routes.post("/api/fates")
@typed
def fates(links: Annotated[Links, json_body(Links, 128)]) -> Fates:
    """For pages. What has become of each board's or class's ID. Asking is no use of it."""
    database, keys = services().hub.database, [one[:KEY_LENGTH] for one in links.ids]
    boards = database.find_many(keys)
    classes = database.classes.digests_by_key({key[:SHARED_PREFIX] for key in keys}, SHARED_PREFIX)
    prefixes = {key[:SHARED_PREFIX] for key in classes}

    def fate_of(identifier: str, key: str) -> Fate:
        if key in boards:
            return Fate.OPEN if _opens(identifier, boards[key]) else Fate.REPLACED
        if key in classes:
            return Fate.OPEN if is_secret_of(identifier, classes[key]) else Fate.REPLACED
        return Fate.REMOVED if key[:SHARED_PREFIX] in prefixes else Fate.DELETED

    return Fates(list(map(fate_of, links.ids, keys)))


def _opens(identifier: str, board: Row) -> bool:
    try:
        access_to(board, identifier)
    except RefusalError:
        return False
    return True
