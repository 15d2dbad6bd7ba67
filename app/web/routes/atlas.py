"""The atlas's pages, which are whole without a script, so that a search engine can read them."""

from collections import Counter

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.languages import language_for
from app.web import atlas_words
from engine.analysis import id_of, links_to, name_of
from engine.formats import encode
from engine.library import CLASSICS, FAMILIES, Classic, called, ids_near, related_to
from engine.rules import LIFE

routes = Blueprint("atlas", __name__, url_prefix="/patterns")

_RELATED = 12


@routes.get("", strict_slashes=False)
def index() -> str:
    by_name = sorted(CLASSICS.values(), key=lambda one: one.id)
    families = {family: [one for one in by_name if family in one.families] for family in FAMILIES}
    return _page("index", families=families, count=len(CLASSICS))


@routes.get("/<path:name>")
def pattern(name: str) -> ResponseReturnValue:
    if not (classic := called(name)):
        return _missing(name)
    if classic.id != name:
        return redirect(url_for(".pattern", name=classic.id), 301)
    language, apgcode = language_for(request.accept_languages), classic.facts.get("apgcode")
    return _page(
        "pattern",
        pattern=classic,
        description=atlas_words.description(classic, language),
        made=_made_by(classic),
        links=links_to(classic.name, str(apgcode or ""), LIFE) or {},
        rle=encode(classic.pattern()).decode(),
        related=related_to(classic, _RELATED),
    )


@routes.get("/<name>.rle")
def file(name: str) -> ResponseReturnValue:
    if not (classic := called(name)):
        return _missing(name)
    return Response(encode(classic.pattern()), mimetype="text/plain")


def _made_by(classic: Classic) -> list[tuple[int, str, Classic | None]]:
    """How many of each object it makes in a period, with the apgcode and any page for it."""
    counts = Counter[str]()
    for count, code, _, _ in classic.emits:
        counts[code] += count
    return [(n, code, CLASSICS.get(id_of(name_of(code, LIFE) or ""))) for code, n in counts.items()]


def _missing(name: str) -> ResponseReturnValue:
    return _page("missing", near=[CLASSICS[key] for key in ids_near(name)]), 404


def _page(view: str, **values: object) -> str:
    language = language_for(request.accept_languages)
    return render_template(
        f"atlas/{view}.html",
        titles=atlas_words.family_titles(language),
        credit=atlas_words.credit(language),
        summary=lambda classic: classic.about or atlas_words.summary(classic, language),
        **values,
    )
