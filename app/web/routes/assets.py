"""Static files, at an address that changes with their content. They and the pages go gzipped."""

import gzip
import hashlib
import posixpath
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from flask import Blueprint, Response, abort, request, url_for

from app.languages import Language, spoken
from app.web.language import visitors_language
from app.web.scripts import translated, without_comments

_FOLDER = Path(__file__).parents[2] / "static"
_FEATURES = _FOLDER / "js" / "features"

routes = Blueprint("assets", __name__, template_folder=_FEATURES)

# Not `mimetypes`: on Windows that asks the registry, which often calls JavaScript plain text.
_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".gif": "image/gif",
}


def _as_served(path: Path) -> bytes:
    if path.suffix != ".js":
        return path.read_bytes()
    return without_comments(path.read_text("utf-8")).encode()


_FILES = {
    path.relative_to(_FOLDER).as_posix(): _as_served(path)
    for path in sorted(_FOLDER.rglob("*"))
    if path.suffix in _TYPES
}
# A page has one stylesheet, since each request delays the first cells. Every page but the board's
# names its features here. They are in the order of the cascade.
_OTHER_PAGES = {
    "wall": ["classroom", "step", "wall"],
    "join": ["join"],
    "atlas": ["library", "atlas"],
    "lessons": ["lessons"],
    "puzzles": ["lessons", "puzzles"],
    "editor": ["step", "lessons", "editor"],
}
_EVERY_PAGE = ["page", "language"]
_BOARD_FIRST = ["board", "commands"]
_IMPORT = re.compile(r'^(?:import|export) [^;]* from "(.+)";', re.MULTILINE)


def _stylesheet(features: list[str]) -> bytes:
    paths = [
        path for name in _EVERY_PAGE + features for path in sorted(_FEATURES.glob(f"{name}/*.css"))
    ]
    return _FILES["css/base.css"] + b"".join(path.read_bytes() for path in paths)


_NAMED = {*_EVERY_PAGE, "step", *_BOARD_FIRST, *_OTHER_PAGES}
_REST = {path.name for path in _FEATURES.iterdir()} - _NAMED
for _page, _features in {"board": _BOARD_FIRST + sorted(_REST), **_OTHER_PAGES}.items():
    _FILES[f"css/{_page}.css"] = _stylesheet(_features)
_DIGEST = hashlib.sha256(b"".join(_FILES.values())).digest()


@cache
def _version(tag: str) -> str:
    """Each language has its own, so that scripts import one another in the same language."""
    return f"{hashlib.sha256(_DIGEST + spoken(tag).digest).hexdigest()[:10]}.{tag}"


@routes.app_template_global()
def asset_url(name: str) -> str:
    return url_for("assets.asset", version=_version(visitors_language().tag), name=name)


@routes.app_template_global()
@cache
def views_for(place: str) -> list[str]:
    return sorted(f"{path.parent.name}/{path.name}" for path in _FEATURES.glob(f"*/{place}.html"))


@routes.app_template_global()
@cache
def imports_of(entry: str) -> list[str]:
    """Listed up front, so that the browser need not discover them one import at a time."""
    modules = [entry]
    for module in modules:
        for relative in _IMPORT.findall(_FILES[module].decode()):
            name = posixpath.normpath(f"{module}/../{relative}")
            if name not in modules:
                modules.append(name)
    return modules[1:]


@cache
def _content(name: str, language: Language) -> bytes:
    if not name.endswith(".js"):
        return _FILES[name]
    return translated(_FILES[name].decode(), language).encode()


@routes.get("/static/<version>/<path:name>")
def asset(version: str, name: str) -> Response:
    if name not in _FILES:
        abort(404)
    language = spoken(version.partition(".")[2])
    response = Response(_content(name, language), mimetype=_TYPES[Path(name).suffix])
    if version == _version(language.tag):
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
    return _zip_if_accepted(response, _zip_once)


@routes.after_app_request
def zip_page(response: Response) -> Response:
    """Its size gives no secret away, since only those who have a page's secret can ask for it."""
    if response.mimetype != "text/html" and request.endpoint != "library.index":
        return response
    response.vary.add("Accept-Language")
    return _zip_if_accepted(response, _zip)


def _zip(content: bytes) -> bytes:
    return gzip.compress(content, 6, mtime=0)


_zip_once = cache(_zip)


def _zip_if_accepted(response: Response, zip_up: Callable[[bytes], bytes]) -> Response:
    response.vary.add("Accept-Encoding")
    if request.accept_encodings.quality("gzip") > 0 and response.data:
        response.data = zip_up(response.data)
        response.content_encoding = "gzip"
    return response
