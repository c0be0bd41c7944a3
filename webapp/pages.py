"""What every template can use, and the choice between a whole page and one block of it."""

import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from flask import Flask, Response, render_template, request, url_for
from jinja2 import FileSystemBytecodeCache, StrictUndefined
from jinja2.bccache import Bucket
from jinja2_fragments.flask import render_block
from pydantic import BaseModel, Field

from webapp import numbers
from webapp.errors import from_htmx
from webapp.parsing import parsed
from webapp.storage.keys import new_token

# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent


PAGE = 50  # rows of a long list


class Paging(BaseModel):
    page: int = Field(1, ge=1, le=1000)


def page_asked_for() -> int:
    return parsed(Paging, request.args.to_dict()).page


def page_or_block(template: str, block: str, **context: Any) -> str:
    if from_htmx():
        return render_block(template, block, **context)
    return render_template(template, **context)


def go_to(address: str, status: int = 200) -> Response:
    """A redirect that takes the whole page along, also for a script, which gets `status`."""
    if from_htmx():
        return Response(status=status, headers={"HX-Redirect": address})
    return Response(status=303, headers={"Location": address})


class CompiledTemplates(FileSystemBytecodeCache):
    def dump_bytecode(self, bucket: Bucket) -> None:
        """The temporary folder may be full, or have been swept away since the start."""
        with suppress(OSError):
            super().dump_bytecode(bucket)


def install(app: Flask) -> None:
    @cache
    def asset(name: str) -> str:
        """A static file's URL. It changes with the content, so browsers may keep it for good."""
        version = zlib.crc32((ROOT / "static" / name).read_bytes())
        return url_for("static", filename=name, v=f"{version:x}")

    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = 365 * 24 * 3600
    app.jinja_env.bytecode_cache = CompiledTemplates()  # or a first move waits on compiling
    app.jinja_env.undefined = StrictUndefined
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    # Jinja compares each template's globals at every import, and a ChainMap makes that slow.
    app.jinja_env.make_globals = lambda _: app.jinja_env.globals  # type: ignore[method-assign,assignment]
    app.jinja_env.globals.update(asset=asset, new_token=new_token)
    app.jinja_env.tests["difference_of"] = numbers.is_difference_of
    app.jinja_env.filters.update(
        amount=numbers.amount,
        percent=numbers.percent,
        counted=numbers.counted,
        moment=numbers.moment,
    )
