"""A class's boards, which are ordinary sessions.

The teacher owns them by the class's secret, and a pupil edits theirs by a secret that follows from
their token. All the keys start alike, so that a proxy can send a whole class to one server.
"""

import msgspec

from app.history.records import Records
from app.hosting.access import KEY_LENGTH, key_of, random_text
from app.protocol.classes import Brief
from app.storage.classes import Transaction
from app.storage.database import insert_session
from app.storage.schema import ClassRow, HandoutRow, Row

SHARED_PREFIX = 4  # characters of a key, which is as many as deploy/nginx.conf hashes


def add_handout(change: Transaction, number: int, brief: Brief, start: Records) -> HandoutRow:
    """Its board has no owner and no editor, so it stays as it was handed out."""
    session = _new_session(change.row)._replace(owner_digest="")
    insert_session(change.connection, session, start.get_many(start.unsaved))
    change.added_bytes += start.unsaved_bytes
    board, text = session.key + session.watch_secret, msgspec.json.encode(brief).decode()
    change.add(handout := HandoutRow(change.row.key, number, board, text))
    return handout


def add_copy(change: Transaction, handout: HandoutRow, edit_digest: str = "") -> str:
    """Gives the copy's watch ID."""
    session = _new_session(change.row, edit_digest)
    change.add_board(session._asdict(), copy_of=key_of(handout.board))
    return session.key + session.watch_secret


def _new_session(of: ClassRow, edit_digest: str = "") -> Row:
    key = of.key[:SHARED_PREFIX] + random_text(KEY_LENGTH - SHARED_PREFIX)
    return Row(key, edit_digest, random_text(), owner_digest=of.digest, class_key=of.key)
