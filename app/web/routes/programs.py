"""A computer on a board."""

from flask import Blueprint

from app.protocol.errors import Code, RefusalError
from app.protocol.limits import NEXT_LINE_SECONDS
from app.protocol.replies import NextLine
from app.web.routes.inputs import Job, Watcher
from app.web.routes.typed import typed
from app.web.work import as_job, snapshot_of
from engine import programs
from engine.words import t

routes = Blueprint("programs", __name__, url_prefix="/api/sessions/<identifier>")
routes.add_app_template_global(lambda: programs.EXAMPLES, "example_programs")


@routes.get("/next-line")
@typed
def next_line(access: Watcher, _job: Job) -> NextLine:
    """When a computer will next begin a line of its program. The board does not move."""
    board = snapshot_of(access)
    if not ((console := board.blank.annotations.console) and console.program):
        raise RefusalError(t("this board has no program"), Code.NOT_FOUND)
    return as_job(lambda: NextLine(*programs.next_line(board.pattern(), NEXT_LINE_SECONDS)))
