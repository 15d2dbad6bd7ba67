"""Keeping a browser's owner's and teacher's keys, since Safari wipes its storage after a week.

A cookie that a server has set lasts. The keys are stored sealed with it, and it is not stored.
"""

from typing import Annotated

from flask import Blueprint, Response, after_this_request, request, url_for
from msgspec import Meta, Struct

from app.hosting import access as ids
from app.hosting.access import KEY_LENGTH
from app.lessons.text import one_line
from app.protocol.classes import Request, Title
from app.protocol.limits import MAX_KEYS
from app.storage.keys import keys_of, replace_keys
from app.storage.schema import KeyRow
from app.web.routes.inputs import AnyId, json_body
from app.web.routes.typed import typed
from app.web.services import services

routes = Blueprint("keys", __name__)

_COOKIE, _COOKIE_DAYS = "lifecast_keys", 400  # the longest that browsers allow


class KeyChanges(Request):
    """`keep` has the titles of owner's and teacher's IDs."""

    keep: Annotated[dict[AnyId, Title], Meta(max_length=MAX_KEYS)] = {}  # noqa: RUF012
    forget: tuple[str, ...] = ()


class Key(Struct, omit_defaults=True):
    """A board's has its other two IDs as well. A class's or a lesson's has neither."""

    secret_id: str
    title: str
    id: str | None = None
    watch_id: str | None = None
    is_lesson: bool = False


@routes.post("/api/keys")
@typed
def exchange(changes: Annotated[KeyChanges, json_body(KeyChanges, 1024)]) -> list[Key]:
    """For pages. Change the keys that are kept under this browser's cookie, and list them."""
    database, cookie = services().hub.database, request.cookies.get(_COOKIE) or ids.random_text()
    holder, seal = ids.digest_of(cookie), cookie.encode()
    stored = keys_of(database, holder)
    kept = {
        ids.masked(bytes.fromhex(row.sealed), seal, row.key).decode(): row.title for row in stored
    }
    wanted = {
        one: title for one, title in (kept | changes.keep).items() if one not in changes.forget
    }
    found = dict([*_working(wanted).items()][-MAX_KEYS:])
    rows = [
        KeyRow(holder, board, ids.masked(key.secret_id.encode(), seal, board).hex(), key.title)
        for board, key in found.items()
    ]
    if set(rows) != set(stored):
        replace_keys(database, holder, rows)

    @after_this_request
    def renew(response: Response) -> Response:
        if rows:
            response.set_cookie(
                _COOKIE,
                cookie,
                max_age=_COOKIE_DAYS * 86_400,
                path=url_for(".exchange"),
                secure=request.is_secure,
                httponly=True,
                samesite="Strict",
            )
        return response

    return list(found.values())


def _working(titles: dict[str, str]) -> dict[str, Key]:
    """By the key of their board or lesson. Looking at one here is no use of it."""
    database, found = services().hub.database, {}
    keys = [one[:KEY_LENGTH] for one in titles]
    boards, lessons = database.find_many(keys), database.lessons.digests(keys)
    for one, title in titles.items():
        if (board := boards.get(one[:KEY_LENGTH])) and not board.class_key:
            if ids.is_secret_of(one, board.owner_digest):
                access = ids.access_to(board, one)
                found[board.key] = Key(one, one_line(title), access.id, access.watch_id)
        elif (digest := lessons.get(one[:KEY_LENGTH])) and ids.is_secret_of(one, digest):
            found[one[:KEY_LENGTH]] = Key(one, one_line(title), is_lesson=True)
        elif (taught := database.classes.find(one[:KEY_LENGTH])) and ids.is_secret_of(
            one, taught.digest
        ):
            found[ids.key_of(taught.board)] = Key(one, taught.title)
    return found
