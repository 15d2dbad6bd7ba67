"""The page, in each of its roles."""

import ipaddress
from datetime import timedelta
from urllib.parse import urlsplit

from flask import Blueprint, Response, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.classroom.codes import LENGTH as CODE_LENGTH
from app.classroom.codes import RETURN_LENGTH
from app.hosting.access import KEY_LENGTH, Access
from app.languages import COOKIE, languages
from app.lessons import puzzles
from app.lessons.documents import READY, built_in
from app.protocol.limits import (
    MAX_CELLS_PER_COMMAND,
    MAX_NAME,
    MAX_PUPIL_NAME,
    MAX_TITLE,
    RECONNECTING_MINUTES,
)
from app.web.guards import visitor
from app.web.language import say
from app.web.links.reading import pattern_in, query_in
from app.web.services import services
from app.web.work import as_job, ready_to_run
from engine.annotations import MAX_LABEL, recalled
from engine.links import LEFT_BY_CHAT_APPS
from engine.pictures import MAX_GIF_FRAMES

routes = Blueprint("pages", __name__)


@routes.get("/")
def welcome() -> str:
    query = query_in(request.query_string)
    return _linked_page("pattern", query) if query else _page("welcome")


@routes.get("/embed")
def embed_link() -> str:
    return _linked_page("embed", query_in(request.query_string))


@routes.get("/learn")
def learn() -> str:
    return _page("tour")


@routes.get("/s/<path:identifier>")
def session(identifier: str) -> ResponseReturnValue:
    if (tidy := identifier.rstrip(LEFT_BY_CHAT_APPS)) != identifier:
        return redirect(url_for(".session", identifier=tidy))
    access = services().hub.find(identifier)
    if access.row.class_key and access.can_edit:
        g.is_on_wall = not access.is_pupil
        return _page("pupil" if access.is_pupil else "teacher", access)
    return _page("session", access)


@routes.post("/language")
def choose_language() -> Response:
    """The server sets the cookie, since Safari keeps one that a script sets for only a week."""
    response, tag = Response(status=204), request.form.get("language")
    if tag in languages():
        age = timedelta(days=400)  # the most that browsers allow
        response.set_cookie(COOKIE, tag, age, path=url_for(".welcome"), samesite="Lax")
    else:
        response.delete_cookie(COOKIE, url_for(".welcome"))
    return response


@routes.get("/join")
def join() -> str:
    about = {"days": services().settings.class_days, "code_length": CODE_LENGTH}
    return render_template(
        "join/page.html", max_name=MAX_PUPIL_NAME, return_length=RETURN_LENGTH, **about
    )


@routes.get("/join/")
@routes.get("/Join", strict_slashes=False)
@routes.get("/JOIN", strict_slashes=False)
def join_as_typed() -> ResponseReturnValue:
    """Children copy the address from a projector by hand."""
    return redirect(url_for(".join", code=request.args.get("code")))


@routes.get("/class/<identifier>")
def wall(identifier: str) -> str:
    """It goes on a projector, so its address loses the secret, which the browser then keeps."""
    if len(identifier) != KEY_LENGTH:
        services().school.find(identifier)
    settings = services().settings
    return render_template(
        "wall/page.html",
        identifier=identifier,
        days=settings.class_days,
        code_hours=settings.class_code_hours,
        is_local=_is_reached_locally(),
        max_name=MAX_PUPIL_NAME,
        max_title=MAX_TITLE,
        reconnecting_minutes=RECONNECTING_MINUTES,
    )


@routes.get("/back/<identifier>")
def come_back(identifier: str) -> ResponseReturnValue:
    entry = services().school.come_back(identifier, visitor())
    return redirect(url_for(".session", identifier=entry.board))


@routes.get("/lessons")
def lessons() -> str:
    return render_template(
        "lessons/page.html", ready={one: built_in("ready", one) for one in READY}
    )


@routes.get("/lessons/board")
def lesson_board() -> str:
    """What a step's board is drawn on, inside the page that edits the step."""
    g.is_on_wall = True
    return _page("draft")


@routes.get("/lessons/<identifier>")
def lesson(identifier: str) -> str:
    services().school.shelf.find(identifier)
    return render_template(
        "editor/page.html", identifier=identifier, days=services().settings.lesson_days
    )


@routes.get("/puzzles")
def all_puzzles() -> str:
    return render_template("puzzles/page.html", places=puzzles.collection().values())


@routes.get("/puzzles/<identifier>")
def puzzle(identifier: str) -> str:
    place = puzzles.find(identifier, services().school.shelf)
    return _page("puzzle", title=place.lesson.steps[place.number - 1].title)


@routes.get("/s/<identifier>/embed")
def embed(identifier: str) -> str:
    """Whichever link it is given, a page that can be framed only ever watches."""
    hub = services().hub
    return _page("embed", hub.find(hub.find(identifier).watch_id))


def _linked_page(role: str, query: str) -> str:
    """Any compiling is done here, since a socket that stays silent for long is given up."""
    name = as_job(lambda: ready_to_run(pattern_in(query)).name)
    return _page(role, query=query, title=recalled(name[:MAX_TITLE]))


def _page(
    role: str, access: Access | None = None, query: str | None = None, title: str = ""
) -> str:
    settings = services().settings
    setup = {
        "role": role,
        "root": url_for("pages.welcome"),
        "id": access and access.id,
        "watchId": access and access.watch_id,
        "ownerId": access and access.owner_id,
        "query": query,
        "hasOwner": access is None or bool(access.row.owner_digest),
        "canEdit": role != "embed" and (access is None or access.can_edit),
        "retentionDays": settings.retention_days,
        "inClass": bool(access and access.row.class_key),
        "maxTitle": MAX_TITLE,
        "maxCells": MAX_CELLS_PER_COMMAND,
    }
    title = say(_title(access) if access else title)
    limits = {"max_title": MAX_TITLE, "max_name": MAX_NAME, "max_frames": MAX_GIF_FRAMES}
    limits["max_label"] = MAX_LABEL
    reach = {
        "is_local": _is_reached_locally(),
        "listens_locally": _is_loopback(settings.host),
    }
    return render_template("board/page.html", setup=setup, title=title, **limits, **reach)


def _title(access: Access) -> str:
    with services().hub.opened(access) as opened:
        return opened.title()


def _is_reached_locally() -> bool:
    return _is_loopback(urlsplit(request.host_url).hostname or "")


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or (address.is_unspecified and host in request.host)
