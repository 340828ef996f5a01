"""The protocol's messages: a Content-Length header, a blank line, and JSON with its arguments."""

import json
import re
from io import RawIOBase
from itertools import count
from typing import Any, Protocol, TypeVar

from compat.base.text import MAX_TEXT_BYTES, FileError
from hspeak.reports.console import OutputError
from hspeak.tools.debugging.refusal import Refusal

Json = dict[str, Any]

_NOT_DAP = "that is not the Debug Adapter Protocol; to debug by hand, use `hspeak debug`"
_LONGEST_HEADER = 1000
_LENGTH = re.compile(rb"content-length:\s*([0-9]{1,12})\s*", re.IGNORECASE)


def read_message(stream: RawIOBase) -> Json | None:
    """None at the end of the stream. After a `FileError`, there is no telling where one begins."""
    length = None
    while (header := stream.readline(_LONGEST_HEADER)).strip():
        if b":" not in header:
            raise FileError(_NOT_DAP)
        if match := _LENGTH.fullmatch(header):
            length = int(match[1])
    if not header:
        return None
    if length is None or length > MAX_TEXT_BYTES:
        raise FileError(_NOT_DAP)
    body = bytearray()
    while len(body) < length and (part := stream.read(length - len(body))):
        body += part
    try:
        message = json.loads(body)
    except (ValueError, RecursionError):
        raise FileError(_NOT_DAP) from None
    if not isinstance(message, dict):
        raise FileError(_NOT_DAP)
    return message


class Outgoing(Protocol):
    def write(self, data: bytes, /) -> object: ...

    def flush(self) -> None: ...


class Sender:
    def __init__(self, stream: Outgoing) -> None:
        self._stream = stream
        self._numbers = count(1)

    def event(self, name: str, **body: object) -> None:
        self._send(type="event", event=name, body=body)

    def reply(self, request: Json, body: Json) -> None:
        self._respond(request, success=True, body=body)

    def refuse(self, request: Json, why: str) -> None:
        # The text goes in a variable, since braces in the format itself would be expanded.
        error = {"id": 1, "format": "{_why}", "variables": {"_why": why}}
        self._respond(request, success=False, message=why, body={"error": error})

    def pass_on(self, message: Json) -> None:
        """One from another sender. A request keeps its number, by which its answer is known."""
        is_request = message.get("type") == "request"
        self._send(**{key: it for key, it in message.items() if is_request or key != "seq"})

    def _respond(self, request: Json, **fields: object) -> None:
        self._send(
            type="response", request_seq=request["seq"], command=request["command"], **fields
        )

    def _send(self, **message: object) -> None:
        body = json.dumps({"seq": next(self._numbers), **message}).encode()
        try:
            self._stream.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            self._stream.flush()
        except OSError as error:
            raise OutputError(self._stream, error) from None


T = TypeVar("T")

_KINDS = {int: "a whole number", str: "text", bool: "true or false", list: "a list"}


class Arguments:
    def __init__(self, given: object) -> None:
        if not isinstance(given, dict | None):
            raise Refusal("expected an object")
        self.given = given or {}

    def optional(self, name: str, kind: type[T]) -> T | None:
        value = self.given.get(name)
        if value is not None and not isinstance(value, kind):
            raise Refusal(f"`{name}` must be {_KINDS[kind]}")
        return value

    def required(self, name: str, kind: type[T]) -> T:
        if (value := self.optional(name, kind)) is None:
            raise Refusal(f"`{name}` is missing")
        return value

    def part(self, name: str) -> "Arguments":
        return Arguments(self.given.get(name))

    def parts(self, name: str) -> list["Arguments"]:
        return [Arguments(each) for each in self.optional(name, list) or ()]
