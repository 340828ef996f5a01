"""Source files on a web server. They can include only files from the same server."""

import re
import time
import zlib
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from email.message import Message
from functools import partial
from gzip import GzipFile
from http.client import HTTPException
from io import BytesIO
from string import punctuation
from threading import Thread
from typing import IO
from urllib.parse import quote, unquote, urljoin, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from compat.base.text import MAX_TEXT_BYTES, FileError, decode

TIMEOUT_SECONDS = 30
MAX_REDIRECTS = 5


class WebFiles:
    def __init__(self, main: str) -> None:
        self._main = main
        #: Where the main file turned out to be, after any redirects.
        self._base = main
        # The main file and all of its includes share one allowance.
        self._seconds_left: float = TIMEOUT_SECONDS
        self._bytes_left = MAX_TEXT_BYTES

    def find(self, name: str) -> str:
        url = urljoin(self._base, _quoted(name.replace("\\", "/"), "/:"))
        if (urlsplit(url).scheme, _server(url)) != (
            urlsplit(self._base).scheme,
            _server(self._base),
        ):
            raise FileError(f"{name} is not on the same server as {self._main}")
        return url

    def identity(self, location: str) -> str:
        parts = urlsplit(location)
        return unquote(parts._replace(netloc=_server(location)).geturl())

    def read(self, location: str) -> str:
        if location == self._main:
            self._seconds_left, self._bytes_left = TIMEOUT_SECONDS, MAX_TEXT_BYTES
        deadline = time.monotonic() + self._seconds_left
        try:
            url, data = _by(deadline, partial(_download, location, deadline, self._bytes_left))
        except (OSError, HTTPException, ValueError) as error:
            raise FileError(f"cannot download {location}: {error}") from None
        finally:
            self._seconds_left = deadline - time.monotonic()
        if location == self._main:
            self._base = url
        self._bytes_left -= len(data)
        if self._bytes_left < 0:
            limit = f"{MAX_TEXT_BYTES >> 20} MiB"
            raise FileError(f"cannot download {location}: a source and its includes can be {limit}")
        return decode(data, location)


def _by(deadline: float, job: Callable[[], tuple[str, bytes]]) -> tuple[str, bytes]:
    """A socket's time-out starts again with each byte, so only a thread can keep a deadline."""
    outcome: Future[tuple[str, bytes]] = Future()

    def work() -> None:
        try:
            outcome.set_result(job())
        except Exception as error:
            outcome.set_exception(error)

    if (seconds := deadline - time.monotonic()) > 0:
        Thread(target=work, daemon=True).start()
        with suppress(TimeoutError):
            return outcome.result(seconds)
    raise TimeoutError(f"it took over {TIMEOUT_SECONDS} seconds")


def _download(url: str, deadline: float, most: int) -> tuple[str, bytes]:
    """Its final address, and its contents up to a little past `most` bytes."""
    data = bytearray()
    parts = urlsplit(url)
    path, query = (_quoted(each, punctuation) for each in (parts.path, parts.query))
    url = parts._replace(path=path, query=query).geturl()
    with build_opener(_SameHost).open(url, timeout=TIMEOUT_SECONDS) as response:
        while len(data) <= most and (piece := response.read1(1 << 16)):
            data += piece
            if time.monotonic() > deadline:
                raise TimeoutError
        if response.length and len(data) <= most:
            raise ConnectionError("the server stopped before the end")
        encoding = response.headers.get("Content-Encoding", "identity").strip().lower()
        return response.url, _unpacked(bytes(data), encoding, most)


def _unpacked(data: bytes, encoding: str, most: int) -> bytes:
    """Some servers compress a file although they were not asked to."""
    if encoding in ("", "identity") or len(data) > most:
        return data
    if encoding not in ("gzip", "x-gzip"):
        raise ValueError(f"the server sent it in an encoding that hspeak cannot read, {encoding}")
    try:
        return GzipFile(fileobj=BytesIO(data)).read(most + 1)
    except (OSError, EOFError, zlib.error):
        raise ValueError("the server sent damaged gzip data") from None


def _quoted(text: str, safe: str) -> str:
    """What has been encoded already stays as it is."""
    return quote(re.sub("%(?![0-9a-fA-F]{2})", "%25", text), safe=f"{safe}%")


def _server(url: str) -> str:
    parts = urlsplit(url)
    return parts.netloc.lower().removesuffix(":443" if parts.scheme == "https" else ":80")


class _SameHost(HTTPRedirectHandler):
    max_redirections = MAX_REDIRECTS

    def redirect_request(
        self, req: Request, fp: IO[bytes], code: int, msg: str, headers: Message, newurl: str
    ) -> Request | None:
        old, new = urlsplit(req.full_url), urlsplit(newurl)
        if _server(newurl) != _server(req.full_url) or new.scheme not in (old.scheme, "https"):
            fp.close()
            raise ConnectionError(f"it redirects to another server, {newurl}")
        return super().redirect_request(req, fp, code, msg, headers, newurl)  # type: ignore[arg-type]
