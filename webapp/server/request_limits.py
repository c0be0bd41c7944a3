"""Limits that uvicorn and Werkzeug lack. Each refuses a request before the costly parsing."""

from io import BytesIO
from typing import IO, Any

from flask import Request
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.formparser import FormDataParser

from webapp.web.security import MAX_BODY

LONGEST_HEAD = 2**16  # bytes of an address and its headers


class LimitedHeads(HttpToolsProtocol):
    """Refuses long headers, which uvicorn would gather on the event loop whatever their size."""

    unparsed = 0  # bytes since the headers or a piece of the body last ended

    def data_received(self, data: bytes) -> None:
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


class LimitedFields(FormDataParser):
    """Limits a plain form's size and fields, as Werkzeug does only for a multipart one."""

    def parse(
        self,
        stream: IO[bytes],
        mimetype: str,
        content_length: int | None,
        options: dict[str, str] | None = None,
    ) -> Any:
        length = content_length or 0
        if mimetype == "application/x-www-form-urlencoded" and length > MAX_BODY:
            assert self.max_form_memory_size and self.max_form_parts
            if length > self.max_form_memory_size:
                raise RequestEntityTooLarge
            if (form := stream.read()).count(b"&") >= self.max_form_parts:
                raise RequestEntityTooLarge
            stream = BytesIO(form)
        return super().parse(stream, mimetype, content_length, options)


class LimitedRequest(Request):
    form_data_parser_class = LimitedFields
