"""Keeps how far from UTC a message was dated. Mail that is stored already stays without it."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.add_column("messages", sa.Column("utc_offset_min", sa.Integer()))
