"""Add lessons, homework, return codes, comments and every answer. Classes stay teacher-paced."""

from typing import Any

import sqlalchemy as sql
from alembic import op

revision = "6"
down_revision = "5"

_PLACE = "class_key", "pupil", "handout"


def _columns(kind: Any, *names: str, **options: Any) -> list[sql.Column[Any]]:
    return [sql.Column(name, kind, **options) for name in names]


def upgrade() -> None:
    added = {
        "classes": [
            *_columns(sql.Text, "pace", nullable=False, server_default="teacher"),
            *_columns(sql.BigInteger, "due_at"),
        ],
        "pupils": [
            *_columns(sql.Text, "return_code"),
            *_columns(sql.Text, "sealed", nullable=False, server_default=""),
        ],
        "work": [
            *_columns(sql.Text, "answer", "comment", nullable=False, server_default=""),
            *_columns(sql.BigInteger, "solved_at"),
            *_columns(sql.BigInteger, "edition", nullable=False, server_default="0"),
        ],
    }
    for table, columns in added.items():
        for column in columns:
            op.add_column(f"lifecast_{table}", column)
    op.create_index(
        "ix_lifecast_pupils_return_code", "lifecast_pupils", ["return_code"], unique=True
    )
    parent = sql.ForeignKey("lifecast_classes.key", ondelete="CASCADE")
    op.create_table(
        "lifecast_plans",
        sql.Column("class_key", sql.Text, parent, primary_key=True),
        sql.Column("document", sql.LargeBinary, nullable=False),
    )
    op.create_table(
        "lifecast_answers",
        sql.Column("class_key", sql.Text, primary_key=True),
        *_columns(sql.BigInteger, "pupil", "handout", "number", primary_key=True),
        sql.Column("given_at", sql.BigInteger, nullable=False),
        sql.Column("answer", sql.Text, nullable=False),
        sql.Column("solved", sql.Boolean, nullable=False),
        sql.Column("score", sql.BigInteger),
        sql.ForeignKeyConstraint(
            _PLACE, [f"lifecast_work.{name}" for name in _PLACE], ondelete="CASCADE"
        ),
    )
    op.create_table(
        "lifecast_lessons",
        sql.Column("key", sql.Text, primary_key=True),
        *_columns(sql.Text, "digest", "share_secret", "play_secret", nullable=False),
        sql.Column("document", sql.LargeBinary, nullable=False),
        *_columns(sql.BigInteger, "version", "used_at", nullable=False),
    )
    lesson = sql.ForeignKey("lifecast_lessons.key", ondelete="CASCADE")
    op.create_table(
        "lifecast_lesson_keys",
        sql.Column("holder", sql.Text, primary_key=True),
        sql.Column("key", sql.Text, lesson, primary_key=True, index=True),
        *_columns(sql.Text, "sealed", "title", nullable=False),
    )
