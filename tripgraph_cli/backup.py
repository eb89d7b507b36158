"""`tripgraph backup`."""

import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from sqlalchemy import URL


def backup(
    folder: Annotated[Path | None, typer.Argument(help="A new folder. By default, one named by the time.")] = None,
) -> None:
    """Copy all stored data, safely even while serving. Keys to models are left out."""
    from tripgraph.database import database_url
    from tripgraph.errors import AlreadyExistsError, FailedPreconditionError
    from tripgraph.settings import load_settings

    settings, folder = load_settings(), folder or Path(f"tripgraph-backup-{datetime.now():%Y%m%d-%H%M%S}")
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise AlreadyExistsError(f"{folder} is already there. Name a new folder.")
    url = database_url(settings, "gateway")
    on_sqlite = url.get_backend_name() == "sqlite"
    files = sorted(filter(Path.exists, {Path(str(url.database)), *settings.home.glob("*.db")})) if on_sqlite else []
    if on_sqlite and not files:
        raise FailedPreconditionError(f"There is nothing to back up in {settings.home}.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    # A backup that fails halfway must not look like one that worked.
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".backup-") as scratch:
        draft = Path(scratch) / "draft"
        draft.mkdir(mode=0o700)
        for file in files:
            _copy_sqlite(file, draft / file.name)
        if not on_sqlite:
            _dump_postgresql(url, draft / "tripgraph.dump")
        draft.replace(folder)
    restore = f"serve it with TRIPGRAPH_HOME={folder}" if on_sqlite else "run pg_restore into an empty database"
    print(f"Backed up to {folder}. To restore, {restore}.")


def _copy_sqlite(source: Path, target: Path) -> None:
    from tripgraph.errors import FailedPreconditionError

    try:
        with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(target)) as copy:
            live.backup(copy)
    except sqlite3.Error as failure:
        raise FailedPreconditionError(f"{source} could not be copied: {failure}.") from None


def _dump_postgresql(url: "URL", target: Path) -> None:
    from tripgraph.errors import FailedPreconditionError

    if not shutil.which("pg_dump"):
        raise FailedPreconditionError("A backup of PostgreSQL needs pg_dump (Debian: postgresql-client).")
    # The password stays off the command line, which other users can see.
    address = url._replace(drivername="postgresql", password=None).render_as_string()
    environment = os.environ | ({"PGPASSWORD": url.password} if url.password else {})
    command = ["pg_dump", "--format=custom", "--no-owner", f"--file={target}", f"--dbname={address}"]
    dumped = subprocess.run(command, env=environment, capture_output=True, text=True)
    if dumped.returncode:
        raise FailedPreconditionError(dumped.stderr.strip())
