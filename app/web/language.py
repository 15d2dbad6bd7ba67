"""The language of the visitor who is being answered. An answer that has used it says so."""

from flask import Blueprint, Response, g, request
from flask.blueprints import BlueprintSetupState

from app.languages import COOKIE, Language, language_for, mark, template_globals
from engine.words import Phrase

routes = Blueprint("language", __name__)


def visitors_language() -> Language:
    if "language" not in g:
        g.language = language_for(request.accept_languages, request.cookies.get(COOKIE))
    return g.language


def say(text: str) -> str:
    """Replies and views do this to every phrase in them. Other text needs it done by hand."""
    return visitors_language().say(text) if isinstance(text, Phrase) else text


@routes.record_once
def teach_views(state: BlueprintSetupState) -> None:
    state.app.jinja_env.globals.update(template_globals(visitors_language))
    state.app.jinja_env.finalize = say


@routes.after_app_request
def mark_language(response: Response) -> Response:
    if "language" in g:
        mark(response, g.language)
    return response
