"""A class's boards, which are ordinary sessions.

The teacher owns them by the class's secret, and a pupil edits theirs by a secret that follows from
their token. All the keys start alike, so that a proxy can send a whole class to one server.
"""

from app.history.records import Records
from app.hosting.access import KEY_LENGTH, key_of, random_text
from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MAX_HANDOUT_BYTES, MEGABYTE
from app.storage.classes import Transaction
from app.storage.database import insert_session
from app.storage.schema import ClassRow, HandoutRow, Row
from engine.words import t

SHARED_PREFIX = 4  # characters of a key, which is as many as deploy/nginx.conf hashes


def add_original(change: Transaction, start: Records) -> str:
    """Gives its watch ID. It has no owner and no editor, so it stays as it was handed out."""
    if start.unsaved_bytes > MAX_HANDOUT_BYTES:
        limit = MAX_HANDOUT_BYTES // MEGABYTE
        problem = t(
            "this board is too large to hand out: the limit is {size} MB as stored", size=limit
        )
        raise RefusalError(problem, Code.OVER_LIMIT)
    session = _new_session(change.row)._replace(owner_digest="")
    insert_session(change.connection, session, start.get_many(start.unsaved))
    change.added_bytes += start.unsaved_bytes
    return session.key + session.watch_secret


def add_copy(change: Transaction, handout: HandoutRow, edit_digest: str = "") -> str:
    """Gives the copy's watch ID."""
    session = _new_session(change.row, edit_digest)
    change.add_board(session._asdict(), copy_of=key_of(handout.board))
    return session.key + session.watch_secret


def _new_session(of: ClassRow, edit_digest: str = "") -> Row:
    key = of.key[:SHARED_PREFIX] + random_text(KEY_LENGTH - SHARED_PREFIX)
    return Row(key, edit_digest, random_text(), owner_digest=of.digest, class_key=of.key)
