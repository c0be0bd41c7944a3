"""A PostgreSQL server of the tests' own, from Debian's package, on loopback."""

import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg
import sqlalchemy as sa

from tests.support import free_port


class Cluster:
    def __init__(self):
        self.programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
        self.folder, self.port = tempfile.mkdtemp(), free_port()
        self.user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self.user:
            shutil.chown(self.folder, self.user)
        self.run("initdb", "--no-sync", "--auth=trust", "--username=arena", "--encoding=UTF8")
        self.start()

    def run(self, program, *arguments):
        command = [self.programs / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, capture_output=True)

    def start(self):
        self.run("pg_ctl", "start", "-l", "log", "-o", f"-h 127.0.0.1 -p {self.port} -k ''")

    def crash(self):
        self.run("pg_ctl", "stop", "--mode=immediate")

    def remove(self):
        self.crash()
        shutil.rmtree(self.folder)

    def new_database(self):
        server, name = f"postgresql://arena@127.0.0.1:{self.port}", f"arena_{uuid.uuid4().hex}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as db:
            db.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    def copy_of(self, file):
        """A new database with this SQLite file's tables and rows."""
        location = self.new_database()
        source = sa.create_engine(f"sqlite:///{file}", poolclass=sa.NullPool)
        target = sa.create_engine(location.replace(":", "+psycopg:", 1), poolclass=sa.NullPool)
        with source.connect() as old, target.begin() as new:
            (schema := sa.MetaData()).reflect(old)
            for column in (each for table in schema.tables.values() for each in table.c):
                column.type, column.autoincrement = column.type.as_generic(), False
                if isinstance(column.type, sa.Boolean) and column.server_default is not None:
                    column.server_default = sa.DefaultClause(sa.false())
            schema.create_all(new)
            for table in schema.sorted_tables:
                if rows := old.execute(table.select()).mappings().all():
                    new.execute(table.insert(), rows)
        return location
