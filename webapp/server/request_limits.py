"""Limits that uvicorn and Werkzeug lack. Each refuses a request before the costly parsing."""

from typing import Any

from flask import Request, abort
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from werkzeug.formparser import FormDataParser

from webapp.web.security import MAX_BODY

LONGEST_HEAD = 2**16  # bytes of an address and its headers


class LimitedHeads(HttpToolsProtocol):
    """Refuses long headers, which uvicorn would gather on the event loop whatever their size."""

    unparsed = 0  # bytes since the headers or a piece of the body last ended

    def data_received(self, data: Any) -> None:
        self.unparsed += len(data)
        super().data_received(data)
        if self.unparsed > LONGEST_HEAD and not self.transport.is_closing():
            self.send_400_response(f"The headers may have up to {LONGEST_HEAD:,} bytes.")

    def on_headers_complete(self) -> None:
        self.unparsed = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self.unparsed = 0
        super().on_body(body)


class LimitedRequest(Request):
    def make_form_data_parser(self) -> FormDataParser:
        """Limit a plain form's size and fields, as Werkzeug does only for a multipart one."""
        size = self.content_length or 0
        if size > MAX_BODY and self.mimetype.endswith("urlencoded"):
            most_bytes, most_fields = self.max_form_memory_size or 0, self.max_form_parts or 0
            if size > most_bytes or self.get_data().count(b"&") >= most_fields:
                abort(413)
        return super().make_form_data_parser()
