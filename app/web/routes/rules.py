"""The gallery of rules, and the icons of a board's rule file."""

import secrets

from flask import Blueprint

from app.protocol.errors import Code, RefusalError
from app.protocol.replies import Surprise
from app.web.routes.inputs import Job, Watcher
from app.web.routes.typed import Png, typed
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
    return icons_of(rule_of(access))


def icons_of(rule: Rule) -> Png:
    file = rule.file
    if not (file and file.icons):
        raise RefusalError("this board's rule has no icons", Code.NOT_FOUND)
    return Png(icon_sheet(file.icons))
