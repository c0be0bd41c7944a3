"""Columns as the migrations declare them."""

from typing import Any

import sqlalchemy as sa


def required(name: str, kind: Any, *more: sa.ForeignKey, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *more, nullable=False, **options)


def belongs_to(name: str, parent: str, **options: bool) -> sa.Column[str]:
    return required(name, sa.Text, sa.ForeignKey(parent, ondelete="CASCADE"), **options)


def may_belong_to(name: str, parent: str) -> sa.Column[str]:
    return sa.Column(name, sa.Text, sa.ForeignKey(parent, ondelete="CASCADE"))


def optional_text(*names: str) -> list[sa.Column[Any]]:
    """Text columns that are empty by default."""
    return [required(name, sa.Text, server_default="") for name in names]
