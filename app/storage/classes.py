"""A class is a row with pupils and handouts. *Work* is one pupil's board for one handout.

Every change locks the class's row and adds one to its `version`. So changes happen one at a time,
whichever server makes them, and a server learns of any by reading one row. A `board` is a watch ID.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from typing import TypeAlias

import sqlalchemy as sql

from app.protocol.errors import Code, RefusalError
from app.storage.schema import (
    AnswerRow,
    ClassRow,
    HandoutRow,
    PlanRow,
    PupilRow,
    WorkRow,
    answers,
    classes,
    handouts,
    now,
    plans,
    pupils,
    records,
    sessions,
    work,
)
from engine.words import t

Connect: TypeAlias = Callable[[], AbstractContextManager[sql.Connection]]

_TABLES = {
    PlanRow: plans,
    PupilRow: pupils,
    HandoutRow: handouts,
    WorkRow: work,
    AnswerRow: answers,
}


@dataclass
class Roster:
    """A whole class, as it was at one version or a little later."""

    row: ClassRow
    pupils: dict[int, PupilRow]
    handouts: list[HandoutRow]
    work: dict[tuple[int, int], WorkRow]  # by pupil and handout

    @cached_property
    def work_by_board(self) -> dict[str, WorkRow]:
        return {one.board: one for one in self.work.values()}

    @cached_property
    def shown_names(self) -> dict[int, str]:
        """Two pupils of one name are told apart by the order in which they joined."""
        taken, names = set(), {}
        for number, pupil in sorted(self.pupils.items()):
            choices = chain([pupil.name], (f"{pupil.name} ({place})" for place in count(2)))
            names[number] = next(name for name in choices if name.casefold() not in taken)
            taken.add(names[number].casefold())
        return names

    def work_of(self, pupil: int) -> list[WorkRow]:
        found = (self.work.get((pupil, handout.number)) for handout in self.handouts)
        return [one for one in found if one]


def no_such_class() -> RefusalError:
    return RefusalError(t("there is no class at this link"), Code.NOT_FOUND)


class Transaction:
    """On one class, whose row it has locked."""

    def __init__(self, connection: sql.Connection, row: ClassRow) -> None:
        self.row, self.connection = row, connection
        self.added_bytes = 0

    def update(self, **values: object) -> None:
        this = classes.update().where(classes.c.key == self.row.key).values(values)
        self.row = ClassRow._make(self.connection.execute(this.returning(classes)).one())

    def add(self, row: PlanRow | PupilRow | HandoutRow | WorkRow | AnswerRow) -> None:
        self.connection.execute(_TABLES[type(row)].insert(), row._asdict())

    def replace(self, row: HandoutRow | WorkRow | AnswerRow) -> None:
        table, values = _TABLES[type(row)], row._asdict()
        this = table.update().where(
            *(column == values[column.name] for column in table.primary_key)
        )
        self.connection.execute(this.values(values))

    def add_board(self, session: Mapping[str, object], copy_of: str) -> None:
        """A session's row, given the records of another."""
        size = self.connection.scalar(sql.select(sessions.c.size).where(sessions.c.key == copy_of))
        self.connection.execute(sessions.insert(), {**session, "size": size, "used_at": now()})
        copies = sql.select(sql.literal(session["key"]), records.c.name, records.c.data)
        copies = copies.where(records.c.key == copy_of)
        self.connection.execute(records.insert().from_select(["key", "name", "data"], copies))
        self.added_bytes += size or 0

    def count_pupils(self) -> int:
        query = sql.select(sql.func.count()).where(pupils.c.class_key == self.row.key)
        return self.connection.scalar(query) or 0

    def roster(self) -> Roster:
        return _roster(self.connection, self.row)

    def pupil(self, **values: object) -> PupilRow | None:
        query = sql.select(pupils).filter_by(class_key=self.row.key, **values)
        found = self.connection.execute(query).first()
        return PupilRow._make(found) if found else None

    def update_pupils(self, numbers: Collection[int], **values: object) -> None:
        these = pupils.update().filter_by(class_key=self.row.key)
        self.connection.execute(these.where(pupils.c.number.in_(numbers)).values(values))

    def remove_pupil(self, number: int) -> None:
        self.connection.execute(pupils.delete().filter_by(class_key=self.row.key, number=number))

    def handouts(self) -> list[HandoutRow]:
        return _handouts(self.connection, self.row.key)

    def work(self, **values: object) -> list[WorkRow]:
        return _work(self.connection, self.row.key, **values)

    def answers(self, **values: object) -> list[AnswerRow]:
        return _answers(self.connection, self.row.key, **values)

    def relink_boards(self, keys: Collection[str], edit_digest: str) -> None:
        these = sessions.update().where(sessions.c.key.in_(keys))
        self.connection.execute(these.values(edit_digest=edit_digest))

    def replace_teacher(self, digest: str) -> None:
        owned = sessions.update().filter_by(class_key=self.row.key, owner_digest=self.row.digest)
        self.connection.execute(owned.values(owner_digest=digest))
        self.update(digest=digest)

    def delete_boards(self, keys: Collection[str]) -> None:
        self.connection.execute(sessions.delete().where(sessions.c.key.in_(keys)))

    def delete(self) -> None:
        self.connection.execute(sessions.delete().filter_by(class_key=self.row.key))
        self.connection.execute(classes.delete().filter_by(key=self.row.key))


class ClassStore:
    def __init__(self, reading: Connect, writing: Connect) -> None:
        self.reading, self.writing = reading, writing

    @contextmanager
    def creating(self, row: ClassRow) -> Iterator[Transaction]:
        with self.writing() as connection:
            connection.execute(classes.insert(), row._replace(used_at=now())._asdict())
            yield Transaction(connection, row)

    @contextmanager
    def changing(self, key: str) -> Iterator[Transaction]:
        lock = classes.update().where(classes.c.key == key).returning(classes)
        lock = lock.values(version=classes.c.version + 1, used_at=now())
        with self.writing() as connection:
            if (found := connection.execute(lock).first()) is None:
                raise no_such_class()
            yield Transaction(connection, ClassRow._make(found))

    def find(self, key: str) -> ClassRow | None:
        with self.reading() as connection:
            found = connection.execute(sql.select(classes).filter_by(key=key)).first()
        return ClassRow._make(found) if found else None

    def digests_by_key(self, prefixes: Collection[str], length: int) -> dict[str, str]:
        """Of the classes whose keys begin with any of these, which all have that length."""
        begins_so = sql.func.substr(classes.c.key, 1, length).in_(list(prefixes))
        with self.reading() as connection:
            found = connection.execute(sql.select(classes.c.key, classes.c.digest).where(begins_so))
            return dict(found.tuples().all())

    def key_with_code(self, code: str) -> str | None:
        """Of the class that has it, or one of whose pupils has, expired or not."""
        query = sql.select(classes.c.key).where(classes.c.code == code)
        of_pupil = sql.select(pupils.c.class_key).where(
            (pupils.c.code == code) | (pupils.c.return_code == code)
        )
        with self.reading() as connection:
            return connection.scalar(query.union_all(of_pupil))

    def plan(self, key: str) -> bytes | None:
        with self.reading() as connection:
            return connection.scalar(sql.select(plans.c.document).filter_by(class_key=key))

    def answers(self, key: str, **values: object) -> list[AnswerRow]:
        with self.reading() as connection:
            return _answers(connection, key, **values)

    def roster(self, row: ClassRow) -> Roster:
        with self.reading() as connection:
            return _roster(connection, row)

    def handouts(self, key: str) -> list[HandoutRow]:
        with self.reading() as connection:
            return _handouts(connection, key)

    def work_on(self, key: str, board: str) -> WorkRow | None:
        with self.reading() as connection:
            return next(iter(_work(connection, key, board=board)), None)

    def touch(self, row: ClassRow) -> ClassRow:
        with self.writing() as connection:
            connection.execute(classes.update().filter_by(key=row.key).values(used_at=now()))
        return row._replace(used_at=now())

    def unused_for(self, seconds: int) -> list[str]:
        """A use of any of its boards is a use of the class."""
        since = now() - seconds
        used = sql.exists().where(
            sessions.c.class_key == classes.c.key, sessions.c.used_at >= since
        )
        with self.reading() as connection:
            query = sql.select(classes.c.key).where(classes.c.used_at < since, ~used)
            return list(connection.scalars(query))

    def all(self) -> list[ClassRow]:
        with self.reading() as connection:
            found = connection.execute(sql.select(classes).order_by(classes.c.used_at))
            return [ClassRow._make(one) for one in found]


def _roster(connection: sql.Connection, row: ClassRow) -> Roster:
    everyone = sql.select(pupils).filter_by(class_key=row.key).order_by(pupils.c.number)
    people = {one.number: PupilRow._make(one) for one in connection.execute(everyone)}
    by_place = {(one.pupil, one.handout): one for one in _work(connection, row.key)}
    return Roster(row, people, _handouts(connection, row.key), by_place)


def _work(connection: sql.Connection, key: str, **values: object) -> list[WorkRow]:
    query = sql.select(work).filter_by(class_key=key, **values)
    return [WorkRow._make(one) for one in connection.execute(query)]


def _handouts(connection: sql.Connection, key: str) -> list[HandoutRow]:
    query = sql.select(handouts).filter_by(class_key=key).order_by(handouts.c.number)
    return [HandoutRow._make(one) for one in connection.execute(query)]


def _answers(connection: sql.Connection, key: str, **values: object) -> list[AnswerRow]:
    query = sql.select(answers).filter_by(class_key=key, **values).order_by(*answers.primary_key)
    return [AnswerRow._make(one) for one in connection.execute(query)]
