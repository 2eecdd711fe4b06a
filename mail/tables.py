"""The mail room's tables."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    String,
    Table,
    Text,
    UniqueConstraint,
    false,
)

from saymail.store.schema import Instant, metadata, owner_column

accounts = Table(
    "accounts",
    metadata,
    Column("id", String, primary_key=True),
    owner_column(),
    Column("provider", String, nullable=False),
    Column("name", String, nullable=False),
    Column("addresses", JSON, nullable=False),
    Column("config", JSON, nullable=False),
    Column("created_at", Instant, nullable=False),
    Column("cursor", Text),
    Column("synced_at", Instant),
    Column("sync_error", Text),
    Column("signed_out", Boolean, nullable=False),
    Column("label", String, nullable=False),
    Column("credentials", Text),  # sealed by the vault
    Column("to_reread", JSON),  # ids of messages whose text an older parser took
    Column("new_mail_waits", Boolean, nullable=False, server_default=false()),
)

messages = Table(
    "messages",
    metadata,
    Column("id", String, primary_key=True),
    owner_column(),
    Column("account_id", String, ForeignKey("accounts.id", ondelete="CASCADE"), nullable=False),
    Column("key", String, nullable=False),  # the provider's name for the message
    Column("folder", String, nullable=False),
    Column("unread", Boolean, nullable=False),
    Column("flagged", Boolean, nullable=False, default=False),
    Column("box", String, nullable=False, default=""),
    Column("labels", JSON, nullable=False, default=()),
    Column("thread_id", String, nullable=False),
    Column("message_id", String, nullable=False),
    Column("references", JSON, nullable=False),
    Column("sender_name", String, nullable=False),
    Column("sender_address", String, nullable=False),
    Column("to", JSON, nullable=False),
    Column("cc", JSON, nullable=False),
    Column("reply_to", JSON, nullable=False),
    Column("via", JSON),  # the mailing list that it came through
    Column("delivered_to", JSON),
    Column("subject", Text, nullable=False),
    Column("subject_key", String, nullable=False),
    Column("date", Instant, nullable=False),
    Column("utc_offset_min", Integer),
    Column("kind", String, nullable=False),
    Column("from_me", Boolean, nullable=False),
    Column("to_me", Boolean, nullable=False),
    Column("thread_key", String, nullable=False),  # the provider's thread id
    Column("send_id", String, nullable=False),
    Column("attachments", JSON, nullable=False),
    Column("undelivered", JSON, nullable=False),
    Column("signs", JSON, nullable=False),
    Column("text", Text, nullable=False),
    Column("spoken", Text, nullable=False),
    Column("documents", JSON(none_as_null=True)),  # each attachment's text, once they are read
    # Without the owner here, SQLite looks for a list of keys by scanning all the owner's mail.
    UniqueConstraint("owner", "account_id", "key"),
    Index(None, "owner", "id"),
    Index(None, "owner", "thread_id", "date"),
    Index(None, "owner", "subject_key", "date"),
    Index(None, "owner", "folder", "date"),
    Index(None, "owner", "kind", "date"),
)

# Everyone on a message but the user.
participants = Table(
    "participants",
    metadata,
    Column("message", String, ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True),
    Column("address", String, primary_key=True),
    owner_column(),
    Column("name", String, nullable=False),
    Column("role", String, nullable=False),  # wrote, written_to, copied, or list: it came through
    Column("date", Instant, nullable=False),
    Index(None, "owner", "address", "date"),
)

# The thread of each Message-ID seen, including ids that were only referred to.
thread_links = Table(
    "thread_links",
    metadata,
    owner_column(),
    Column("message_id", String, nullable=False),
    Column("thread_id", String, nullable=False),
    UniqueConstraint("owner", "message_id"),
    Index(None, "owner", "thread_id"),
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", String, primary_key=True),
    owner_column(),
    Column("account_id", String, ForeignKey("accounts.id", ondelete="CASCADE")),
    Column("version", Integer, nullable=False),
    Column("status", String, nullable=False),
    Column("letter", JSON, nullable=False),
    Column("send_at", Instant),
    Column("changed_at", Instant, nullable=False),
    Column("delivered", Boolean, nullable=False),
    Column("problem", Text),
    Column("refused", JSON),  # recipients refused while others were accepted
    Column("bounced", JSON),  # recipients whose copy came back later
    Column("unfiled", Boolean, nullable=False),  # sent, with no copy in Sent yet
    Column("scheduled", Boolean, nullable=False),  # held for a named time, not the undo window
    Column("parked", Boolean, nullable=False),  # wanted in the provider's Drafts
    Column("reported", Boolean, nullable=False),  # false until the user hears of a surprise
    Column("seen", JSON),  # a reply's later messages in its thread that the user knows of
    Index(None, "owner", "status"),
    Index(None, "status", "send_at"),
    Index(None, "reported"),
)

# A parked draft's copy in a provider's Drafts.
draft_copies = Table(
    "draft_copies",
    metadata,
    Column("draft_id", String, primary_key=True),  # no foreign key: it may outlive its draft
    owner_column(),
    Column("account_id", String, ForeignKey("accounts.id", ondelete="CASCADE"), nullable=False),
    Column("version", Integer, nullable=False),
    Column("key", Text),  # None until it is saved
    Column("not_before", Instant, nullable=False),  # when to try again
)
