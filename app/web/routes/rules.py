"""The gallery of rules, and the icons of a rule file."""

import secrets
from typing import Annotated, TypeAlias

from flask import Blueprint, request

from app.protocol.errors import Code, RefusalError
from app.protocol.replies import Surprise
from app.web.links.reading import pattern_in, query_in
from app.web.routes.inputs import Job, Watcher
from app.web.routes.typed import Input, Png, typed
from app.web.work import as_job, rule_of
from engine.formats import encode
from engine.library import Exhibits, exhibits, surprise
from engine.pictures import icon_sheet
from engine.rules import Rule

routes = Blueprint("rules", __name__, url_prefix="/api")


@routes.get("/rules")
@typed
def gallery(_job: Job) -> Exhibits:
    """Some well-known rules. `load` takes the `id` of one as its `library`."""
    return as_job(exhibits)


@routes.get("/rules/surprise")
@typed
def random_rule(_job: Job) -> Surprise:
    """A random lively rule, with a soup to try it on."""

    def find() -> Surprise:
        pattern = surprise(secrets.randbits(53))
        return Surprise(pattern.rule.name, encode(pattern).decode())

    return as_job(find)


@routes.get("/sessions/<identifier>/icons.png")
@typed
def icons(access: Watcher) -> Png:
    """The icons of the board's rule file in a column, from state 1 down."""
    return _icons_of(rule_of(access))


def _icons_of(rule: Rule) -> Png:
    file = rule.file
    if not (file and file.icons):
        raise RefusalError("this board's rule has no icons", Code.NOT_FOUND)
    return Png(icon_sheet(file.icons))


def _text(name: str) -> Input:
    return Input("query", name, {"type": "string"}, lambda: request.args.get(name))


Name: TypeAlias = Annotated[str | None, _text("pattern")]
Rle: TypeAlias = Annotated[str | None, _text("rle")]
RuleText: TypeAlias = Annotated[str | None, _text("rule")]


@routes.get("/link/icons.png")
@typed
def icons_of_link(_pattern: Name, _rle: Rle, _rule: RuleText, _job: Job) -> Png:
    """The icons of the rule file of a link's pattern, in a column from state 1 down."""
    query = query_in(request.query_string)
    return as_job(lambda: _icons_of(pattern_in(query).rule))
