"""Everything that is kept about one user, in a form that other programs can read."""

import json
from pathlib import Path

from pydantic_core import to_jsonable_python

from saymail.cli.backups import files_of, new_zip
from saymail.cli.own_settings import SEALED
from saymail.cli.wiring import Parts
from saymail.store.copying import tables_of
from saymail.store.database import Store
from saymail.store.shared_files import shared_files

_SECRETS = ("credentials", "token_hash", "code_hash")


def export(parts: Parts, store: Store, file: Path) -> None:
    """A JSON Lines file for each table, without sign-ins or tokens, and the shared files."""
    with new_zip(file) as packed, parts.database.snapshot() as connection:
        for name, table in tables_of(connection).items():
            query = table.select().where(
                table.c["id" if name == "users" else "owner"] == store.owner
            )
            if name == shared_files.name:  # their contents follow as files
                query = query.with_only_columns(*(c for c in table.c if c.name != "data"))
            with packed.open(f"{name}.jsonl", "w", force_zip64=True) as lines:
                for row in connection.execute(query.execution_options(yield_per=500)).mappings():
                    if not (name == "choices" and row["name"] == SEALED):
                        shown = {key: value for key, value in row.items() if key not in _SECRETS}
                        lines.write(f"{json.dumps(to_jsonable_python(shown))}\n".encode())
        theirs = shared_files.select().where(shared_files.c.owner == store.owner)
        for one in connection.execute(theirs.execution_options(yield_per=1)):
            packed.writestr(f"shared_files/{one.id}/{one.name}", one.data)
        for own in files_of(parts.settings.home, store):
            packed.write(own, own.relative_to(parts.settings.home))
