"""Keep browsers' keys for them, and remember what has been copied in from another store."""

import sqlalchemy as sql
from alembic import op

revision = "5"
down_revision = "4"


def upgrade() -> None:
    session = sql.ForeignKey("lifecast_sessions.key", ondelete="CASCADE")
    op.create_table(
        "lifecast_keys",
        sql.Column("holder", sql.Text, primary_key=True),
        sql.Column("key", sql.Text, session, primary_key=True, index=True),
        sql.Column("sealed", sql.Text, nullable=False),
        sql.Column("title", sql.Text, nullable=False),
    )
    op.create_table("lifecast_copied", sql.Column("key", sql.Text, primary_key=True))
