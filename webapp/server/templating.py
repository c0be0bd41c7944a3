"""What every template can use."""

from contextlib import suppress

from flask import Flask
from jinja2 import FileSystemBytecodeCache, StrictUndefined
from jinja2.bccache import Bucket

from webapp.boards import presenter_for
from webapp.courses.forms import version_of
from webapp.courses.homework import deadlines
from webapp.courses.homework.tasks import out_of
from webapp.drawing import notation, numbers, prose
from webapp.people.browser import person_digest
from webapp.people.staff import Rank
from webapp.storage.keys import new_token
from webapp.web.pages import PAGE


class CompiledTemplates(FileSystemBytecodeCache):
    def dump_bytecode(self, bucket: Bucket) -> None:
        """The temporary folder may be full, or have been swept away since the start."""
        with suppress(OSError):
            super().dump_bytecode(bucket)


def install(app: Flask) -> None:
    app.jinja_env.bytecode_cache = CompiledTemplates()  # or a first move waits on compiling
    app.jinja_env.undefined = StrictUndefined
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    # Jinja compares each template's globals at every import, and a ChainMap makes that slow.
    app.jinja_env.make_globals = lambda _: app.jinja_env.globals  # type: ignore[method-assign,assignment]
    app.jinja_env.globals.update(presenter_for=presenter_for, new_token=new_token, Rank=Rank)
    app.jinja_env.globals.update(
        deadlines=deadlines, out_of=out_of, version_of=version_of, page_size=PAGE
    )
    app.jinja_env.globals.update(person_digest=person_digest)
    app.jinja_env.tests["difference_of"] = numbers.is_difference_of
    app.jinja_env.filters.update(
        amount=numbers.amount,
        in_units=numbers.in_units,
        percent=numbers.percent,
        counted=numbers.counted,
        moment=numbers.moment,
        sentence=prose.sentence,
        passage=prose.passage,
        with_formulas=prose.with_formulas,
        in_symbols=notation.in_symbols,
        in_numbers=notation.in_numbers,
        worked_out=notation.worked_out,
    )
