"""Searching soups, a round at a time. Nothing is kept between rounds, and no board is needed."""

import re
from typing import Annotated, TypeAlias

from flask import Blueprint

from app.protocol.errors import RefusalError
from app.protocol.limits import MAX_APGCODE, MAX_ROUND_SOUPS, MAX_SOUP_NUMBER
from app.protocol.replies import Find, Lifespan, Round, Soup
from app.web.routes.inputs import BoardsRule, Job, integer, segment, text
from app.web.routes.typed import Png, typed
from app.web.work import as_job, as_search
from engine.analysis import id_of, name_of, shown_name
from engine.formats import encode, parse
from engine.pictures import still
from engine.search import SYMMETRIES, Recipe, SearchResult, locate, longest_beyond, search_range
from engine.supervisor import clock
from engine.words import tn

routes = Blueprint("soups", __name__, url_prefix="/api/soups")
routes.add_app_template_global(lambda: SYMMETRIES, "symmetries")

_APGCODE = f"x[spq][0-9]{{1,18}}_[0-9a-z]{{1,{MAX_APGCODE}}}"
_THUMBNAIL = 128, 96

RuleName: TypeAlias = Annotated[str, text("rule", "B3/S23")]
Seed: TypeAlias = Annotated[str, text("seed", "")]
Symmetry: TypeAlias = Annotated[str, text("symmetry", "C1", enum=SYMMETRIES)]


@routes.get("")
@typed
def search(
    rule: RuleName,
    seed: Seed,
    symmetry: Symmetry,
    board: BoardsRule,
    first: Annotated[int, integer("first", 0, 0, MAX_SOUP_NUMBER)],
    count: Annotated[int, integer("count", 1000, 1, MAX_ROUND_SOUPS)],
    outlasting: Annotated[int, integer("outlasting", 0, 0, 2**31)],
    _job: Job,
) -> Round:
    """The census of up to `count` soups from number `first`: as many as fit in a short round."""
    recipe = as_job(lambda: Recipe(rule, seed, symmetry), board)

    def run(seconds: float) -> Round:
        found = _searched(recipe, first, count, seconds)
        objects = [_find(found, code) for code in reversed(found.census)]
        longer = [Lifespan(*span) for span in longest_beyond(found, outlasting)]
        return Round(found.soups, objects, longer, found.unsettled)

    return as_search(run)


@routes.get("/soup")
@typed
def soup(
    rule: RuleName,
    seed: Seed,
    symmetry: Symmetry,
    board: BoardsRule,
    number: Annotated[int, integer("number", 0, 0, MAX_SOUP_NUMBER)],
    apgcode: Annotated[str, text("object", "")],
    _job: Job,
) -> Soup:
    """One soup, and when and where it makes the `object` with this apgcode."""
    recipe = as_job(lambda: Recipe(rule, seed, symmetry), board)

    def look() -> Soup:
        pattern = encode(recipe.soup(number)).decode()
        return Soup(pattern, *locate(recipe, number, apgcode)) if apgcode else Soup(pattern)

    return as_job(look)


@routes.get("/objects/<apgcode>.png")
@typed
def thumbnail(apgcode: Annotated[str, segment("apgcode", pattern=f"^{_APGCODE}$")]) -> Png:
    """A picture of the object with this apgcode."""
    if not re.fullmatch(_APGCODE, apgcode):
        raise RefusalError(
            tn(
                "that is not an apgcode of up to {count} character",
                "that is not an apgcode of up to {count} characters",
                MAX_APGCODE,
            )
        )
    response = as_job(lambda: Png(still(parse(apgcode), None, _THUMBNAIL)))
    response.headers["Cache-Control"] = "public, max-age=86400"
    return response


def _find(found: SearchResult, code: str) -> Find:
    name, soup = name_of(code, found.recipe.rule), found.samples[code][0]
    shown, key = (shown_name(name), id_of(name)) if name else (None, None)
    return Find(code, found.census[code], soup, shown, key, found.speeds.get(code))


def _searched(recipe: Recipe, first: int, count: int, seconds: float) -> SearchResult:
    """In batches that grow to fit the time, since some rules are thousands of times slower."""
    found, batch, deadline = SearchResult(recipe, first), 1, clock() + seconds
    while batch > 0:
        found += search_range(recipe, range(found.stop, found.stop + batch))
        affordable = int((deadline - clock()) * found.soups / found.seconds)
        # Without the search's own kernel, any one soup may take many seconds.
        prudent = 8 * found.soups if recipe.rule.table else 1
        batch = min(count - found.soups, affordable, prudent)
    return found
