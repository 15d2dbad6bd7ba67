"""What whoever runs a server can do to its store: `copy-store` and `recover`."""

import json
import re
from datetime import date

import click

from app.classroom.codes import tidy
from app.config import Settings
from app.hosting import access as ids
from app.lessons.text import one_line
from app.protocol.errors import RefusalError
from app.storage.copying import copy_store
from app.storage.database import Database, StorageError
from app.storage.schema import LessonRow

_KEY = re.compile(rf"(?:(.*)/(?:s|class|lessons|puzzles)/)?([A-Za-z0-9]{{{ids.KEY_LENGTH}}})")


def copy(settings: Settings) -> None:
    if not settings.database_url:
        raise RefusalError("set DATABASE_URL to the PostgreSQL database to copy into")
    try:
        copied = copy_store(_sqlite(settings), Database(settings.database_url))
    except StorageError as error:
        raise RefusalError(f"copying stopped, and can be run again: {error.cause}") from None
    click.echo(f"Copied {copied:,} sessions.")


def recover(settings: Settings, which: str | None) -> None:
    try:
        database = Database(settings.database_url) if settings.database_url else _sqlite(settings)
        click.echo(_recovered(database, which.strip()) if which else _listing(database))
    except StorageError as error:
        raise RefusalError(f"the database is not working: {error.cause}") from None


def _recovered(database: Database, which: str) -> str:
    """Given one of a class's boards, it is the class that is recovered."""
    server, key = parts.groups("") if (parts := _KEY.match(which)) else ("", "")
    board, secret = database.find(key), ids.random_text()
    where = "" if server else ", after the server's address"
    if board and not board.class_key:
        owner = ids.with_owner(board, secret)
        database.replace_secrets(owner.row)
        return f"The owner's new link{where}:\n{server}/s/{owner.owner_id}"
    if lesson := database.lessons.find(key):
        database.lessons.replace_digest(key, ids.digest_of(secret))
        link = f"{server}/lessons/{key}{secret}"
        return f"The teacher's new link to {_title_of(lesson)!r}{where}:\n{link}"
    key = board.class_key if board else database.classes.key_with_code(tidy(which)) or key
    if not (taught := database.classes.find(key)):
        raise RefusalError("no class, lesson or board has that link, key or code")
    with database.classes.changing(key) as change:
        change.replace_teacher(ids.digest_of(secret))
    return f"The teacher's new link to {taught.title!r}{where}:\n{server}/class/{key}{secret}"


def _listing(database: Database) -> str:
    listed = [(row.key, row.code, row.used_at, row.title) for row in database.classes.all()]
    for lesson in filter(None, map(database.lessons.find, database.lessons.all_keys())):
        listed.append((lesson.key, "(lesson)", lesson.used_at, _title_of(lesson)))
    lines = (f"{key}  {code}  {date.fromtimestamp(at)}  {title}" for key, code, at, title in listed)
    return "\n".join(["Key         Code      Last used   Title", *lines])


def _title_of(row: LessonRow) -> str:
    """Reading the whole lesson would wait for the engine."""
    lesson, _problems = json.loads(row.document)
    return one_line(lesson["title"])


def _sqlite(settings: Settings) -> Database:
    if not settings.sqlite_file.is_file():
        raise RefusalError(f"there is no store at {settings.sqlite_file}")
    return Database(f"sqlite:///{settings.sqlite_file}")
