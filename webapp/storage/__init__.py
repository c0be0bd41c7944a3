"""The database: its schema, its one writer, and the queries for each kind of record."""

from webapp.storage.writer import Store

__all__ = ["Store"]
