"""Sources on a web server."""

import gzip
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import count
from threading import Thread
from types import SimpleNamespace

import pytest

from compat.base import text
from hspeak.language.compiler.program import Sources, compile_program
from hspeak.language.syntax import web
from hspeak.language.syntax.source import Source
from tests.compiler.support import LIBRARY, codes


@pytest.fixture
def serve(monkeypatch):
    """Starts loopback servers. A page is a body, or a status, headers and any body."""
    monkeypatch.setenv("no_proxy", "*")
    servers = []

    def start(pages):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                asked.append(self.path)
                page = pages.get(self.path, (404, {}))
                status, headers, *body = (200, {}, page) if isinstance(page, bytes) else page
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(b"".join(body))

            def log_message(self, *arguments):
                pass

        asked = []
        servers.append(server := HTTPServer(("127.0.0.1", 0), Handler))
        Thread(target=server.serve_forever, args=[0.01]).start()
        return f"http://127.0.0.1:{server.server_port}", asked

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def compile_url(url):
    files = web.WebFiles(url)
    return compile_program(Sources([Source(url, files.read(url))], files), LIBRARY)


def test_includes_come_from_beside_the_main_file(serve):
    site, _ = serve(
        {
            "/game/main.hss": b"include, maps\\old town.hss\r\nscript, main (town)",
            "/game/maps/old%20town.hss": (302, {"Location": "/town.hss"}),
            "/town.hss": "script, town ()".encode("utf-16"),
        }
    )
    assert codes(compile_url(f"{site}/game/main.hss")) == []


def test_nothing_is_read_from_another_server_or_from_the_disk(serve, tmp_path):
    other, asked = serve({"/a.hss": b""})
    (local := tmp_path / "a.hss").write_text("")
    names = [f"{other}/a.hss", "moved.hss", local.as_uri(), local]
    main = "".join(f"include, {name}\n" for name in names).encode()
    site, _ = serve({"/main.hss": main, "/moved.hss": (302, {"Location": f"{other}/a.hss"})})
    assert codes(compile_url(f"{site}/main.hss")) == ["missing-include"] * 4
    assert asked == []


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ((404, {}), "404"),
        ((200, {"Content-Length": "10"}), "stopped before the end"),
        ((302, {"Location": "/main.hss"}), "302"),
        (b"#" * ((1 << 20) + 1), "over the limit"),
    ],
    ids=["missing", "cut short", "endless redirects", "too big"],
)
def test_a_failed_download_names_its_cause(serve, monkeypatch, page, cause):
    monkeypatch.setattr(text, "MAX_TEXT_BYTES", 1 << 20)
    site, _ = serve({"/main.hss": page})
    with pytest.raises(text.FileError, match=cause):
        compile_url(f"{site}/main.hss")


def test_a_slow_download_is_given_up(serve, monkeypatch):
    site, _ = serve({"/main.hss": b"script, main ()"})
    monkeypatch.setattr(web, "time", SimpleNamespace(monotonic=count(step=31).__next__))
    with pytest.raises(text.FileError, match="over 30 seconds"):
        compile_url(f"{site}/main.hss")


def test_a_name_that_is_encoded_already_is_not_encoded_again(serve):
    main = b"include, old%20town.hss\ninclude, old town.hss\ninclude, 100%.hss"
    site, asked = serve({"/my%20game.hss": main, "/old%20town.hss": b"", "/100%25.hss": b""})
    assert compile_url(f"{site}/my%20game.hss").ok
    assert asked == ["/my%20game.hss", "/old%20town.hss", "/100%25.hss"]


def test_a_host_is_the_same_in_any_letter_case(serve):
    site, _ = serve(pages := {"/b.hss": b"script, b ()"})
    site = site.replace("127.0.0.1", "localhost")
    pages["/a.hss"] = 302, {"Location": f"{site.upper()}/c.hss"}
    pages["/c.hss"] = f"include, {site}/b.hss\nscript, c (b)".encode()
    assert compile_url(f"{site}/a.hss").ok


def test_a_compressed_reply_is_read_within_the_limit(serve, monkeypatch):
    monkeypatch.setattr(web, "MAX_TEXT_BYTES", 1000)
    bodies = {"/a": gzip.compress(b"# text"), "/big": gzip.compress(b" " * 9999), "/bad": b"\x1f"}
    site, _ = serve({at: (200, {"Content-Encoding": "gzip"}, it) for at, it in bodies.items()})
    assert web.WebFiles(f"{site}/a").read(f"{site}/a") == "# text\n"
    for page, says in ("big", "a source and its includes can be"), ("bad", "damaged gzip"):
        with pytest.raises(text.FileError, match=says):
            web.WebFiles(f"{site}/{page}").read(f"{site}/{page}")
