"""How templates are compiled: to send fewer bytes, and to take less time over each value."""

import re
from collections.abc import Iterator, MutableMapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from flask.templating import Environment
from jinja2 import FileSystemBytecodeCache, nodes
from jinja2.bccache import Bucket
from jinja2.compiler import CodeGenerator, Frame
from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream
from markupsafe import Markup, escape

LAYOUT = re.compile(r"^[ \n]+|\n[ \n]*")
AROUND_MACRO = re.compile(r"\{% macro (?:(?!%\})[\s\S])+ (?=%\})|\{%(?= endmacro)")
OWN_SOURCE = Path(__file__).read_text("utf-8")
BLANK = nodes.Const("")
SHORT = 100  # characters

escaped_words = lru_cache(4096)(escape)  # a hall's screens show the same few names and numbers


class CompiledTemplates(FileSystemBytecodeCache):
    def get_source_checksum(self, source: str) -> str:
        """A change to this file outdates a compiled template too."""
        return super().get_source_checksum(source + OWN_SOURCE)

    def dump_bytecode(self, bucket: Bucket) -> None:
        """Keep a compiled template if possible. The temporary folder may be full, or gone."""
        with suppress(OSError):
            super().dump_bytecode(bucket)


class WithoutIndentation(Extension):
    """Sends a template's line breaks and indentation as single spaces, which HTML shows alike."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        """Leave no space around what a macro draws, so that it can stand before a comma."""
        return AROUND_MACRO.sub(r"\g<0>-", source)

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        for token in stream:
            is_text = token.type == "data"
            yield token._replace(value=LAYOUT.sub(" ", token.value)) if is_text else token


def escaped(value: object) -> str:
    """What `escape` gives, without making a new Markup of what is safe already."""
    if type(value) is Markup:
        return value
    if type(value) is str and len(value) <= SHORT:
        return escaped_words(value)
    return str(value) if type(value) is int else escape(value)


class DirectCode(CodeGenerator):
    """Calls functions directly, so one that a template calls cannot use `pass_context`."""

    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline("from operator import call")
        self.writeline(f"from {__name__} import escaped as escape")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        self.write("call(")
        self.visit(node.node, frame)
        self.signature(node, frame, {"caller": "caller"} if forward_caller else None)
        self.write(")")

    def visit_Output(self, node: nodes.Output, frame: Frame) -> None:
        """Make `a if b` a statement, so that constant text is escaped now, and not at each use."""
        for each in node.nodes:
            if isinstance(each, nodes.CondExpr):
                then, otherwise = nodes.Output([each.expr1]), nodes.Output([each.expr2 or BLANK])
                self.visit(nodes.If(each.test, [then], [], [otherwise], lineno=each.lineno), frame)
            else:
                super().visit_Output(nodes.Output([each]), frame)


class Templates(Environment):
    code_generator_class = DirectCode

    def make_globals(self, d: object) -> MutableMapping[str, Any]:
        """Share one dict. Jinja compares globals at every import, and its ChainMap is slow."""
        return self.globals
