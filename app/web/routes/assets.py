"""Static files, at an address that changes with their content. They and the pages go gzipped."""

import gzip
import hashlib
import posixpath
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from flask import Blueprint, Response, abort, request, url_for

routes = Blueprint("assets", __name__)

_FOLDER = Path(__file__).parents[2] / "static"
# Not `mimetypes`: on Windows that asks the registry, which often calls JavaScript plain text.
_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".gif": "image/gif",
}
_FILES = {
    path.relative_to(_FOLDER).as_posix(): path.read_bytes()
    for path in sorted(_FOLDER.rglob("*"))
    if path.suffix in _TYPES
}
# In the order of the cascade, and as one file, since each request delays the first cells.
_PAGE_STYLES = "board bars controls panels tiles sheets menu identify timeline workbench machines"
_FILES["css/page.css"] = b"".join(_FILES[f"css/{name}.css"] for name in _PAGE_STYLES.split())
_VERSION = hashlib.sha256(b"".join(_FILES.values())).hexdigest()[:10]
_IMPORT = re.compile(r'^(?:import|export) [^;]* from "(.+)";', re.MULTILINE)


@routes.app_template_global()
def asset_url(name: str) -> str:
    return url_for("assets.asset", version=_VERSION, name=name)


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


@routes.get("/static/<version>/<path:name>")
def asset(version: str, name: str) -> Response:
    if name not in _FILES:
        abort(404)
    response = Response(_FILES[name], mimetype=_TYPES[Path(name).suffix])
    if version == _VERSION:
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
    return _zip_if_accepted(response, _zip_once)


@routes.after_app_request
def zip_page(response: Response) -> Response:
    """Its size gives no secret away, since only those who have a page's secret can ask for it."""
    return _zip_if_accepted(response, _zip) if response.mimetype == "text/html" else response


def _zip(content: bytes) -> bytes:
    return gzip.compress(content, 6, mtime=0)


_zip_once = cache(_zip)


def _zip_if_accepted(response: Response, zip_up: Callable[[bytes], bytes]) -> Response:
    response.vary.add("Accept-Encoding")
    if request.accept_encodings.quality("gzip") > 0 and response.data:
        response.data = zip_up(response.data)
        response.content_encoding = "gzip"
    return response
