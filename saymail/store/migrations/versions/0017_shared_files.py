"""Keeps the files that a user has shared from a device, to be attached to drafts."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.create_table(
        "shared_files",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column(
            "owner", sa.String(), sa.ForeignKey("users.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("shared_at", sa.DateTime(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )
    op.create_index("ix_shared_files_owner_shared_at", "shared_files", ["owner", "shared_at"])
