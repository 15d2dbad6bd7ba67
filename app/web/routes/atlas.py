"""The atlas's pages, which are whole without a script, so that a search engine can read them."""

from collections import Counter

from flask import Blueprint, Response, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from app.web import atlas_words
from app.web.language import say, visitors_language
from engine.analysis import LOCAL_NAMES, id_of, links_to, name_of, shown_name
from engine.formats import encode
from engine.library import CLASSICS, FAMILIES, Classic, called, folded, ids_near, related_to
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
        return _by_local_name(name) or _missing(name)
    if classic.id != name:
        return redirect(url_for(".pattern", name=classic.id), 301)
    apgcode = classic.facts.get("apgcode")
    return _page(
        "pattern",
        pattern=classic,
        description=atlas_words.description(classic),
        story=atlas_words.story(classic),
        discoverer=atlas_words.discoverer(classic),
        speed=atlas_words.speed(classic),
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


def _by_local_name(name: str) -> ResponseReturnValue | None:
    """Not for good, since the name may mean another pattern in another language."""
    for english, local in LOCAL_NAMES.items():
        if folded(name) in (folded(say(local)), folded(say(shown_name(english)))):
            return redirect(url_for(".pattern", name=id_of(english)))
    return None


def _missing(name: str) -> ResponseReturnValue:
    return _page("missing", near=[CLASSICS[key] for key in ids_near(name)]), 404


def _page(view: str, **values: object) -> str:
    language = visitors_language()
    return render_template(
        f"atlas/{view}.html",
        titles=atlas_words.FAMILY_TITLES,
        credit=atlas_words.CREDIT,
        summary=lambda classic: atlas_words.summary(classic, language),
        **values,
    )
