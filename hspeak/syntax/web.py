"""Source files on a web server. They can include only files from the same server."""

import time
from email.message import Message
from http.client import HTTPException
from typing import IO
from urllib.parse import quote, urljoin, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from compat.text import MAX_TEXT_BYTES, FileError, decode

TIMEOUT_SECONDS = 30
MAX_REDIRECTS = 5


class WebFiles:
    def __init__(self, main: str) -> None:
        self._main = main

    def find(self, name: str) -> str:
        url = urljoin(self._main, quote(name.replace("\\", "/"), safe="/:"))
        if urlsplit(url)[:2] != urlsplit(self._main)[:2]:
            raise FileError(f"{name} is not on the same server as {self._main}")
        return url

    def identity(self, location: str) -> str:
        return location

    def read(self, location: str) -> str:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        data = bytearray()
        try:
            with build_opener(_SameHost).open(location, timeout=TIMEOUT_SECONDS) as response:
                while len(data) <= MAX_TEXT_BYTES and (piece := response.read1(1 << 16)):
                    data += piece
                    if time.monotonic() > deadline:
                        raise TimeoutError(f"it took over {TIMEOUT_SECONDS} seconds")
                if response.length and len(data) <= MAX_TEXT_BYTES:
                    raise ConnectionError("the server stopped before the end")
        except (OSError, HTTPException, ValueError) as error:
            raise FileError(f"cannot download {location}: {error}") from None
        return decode(bytes(data), location)


class _SameHost(HTTPRedirectHandler):
    max_redirections = MAX_REDIRECTS

    def redirect_request(
        self, req: Request, fp: IO[bytes], code: int, msg: str, headers: Message, newurl: str
    ) -> Request | None:
        old, new = urlsplit(req.full_url), urlsplit(newurl)
        if new.netloc != old.netloc or new.scheme not in (old.scheme, "https"):
            fp.close()
            raise ConnectionError(f"it redirects to another server, {newurl}")
        return super().redirect_request(req, fp, code, msg, headers, newurl)  # type: ignore[arg-type]
