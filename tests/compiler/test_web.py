"""Sources on a web server."""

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
    """Starts servers on the loopback address. A page is its body, or its status and headers."""
    monkeypatch.setenv("no_proxy", "*")
    servers = []

    def start(pages):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                asked.append(self.path)
                page = pages.get(self.path, (404, {}))
                status, headers = (200, {}) if isinstance(page, bytes) else page
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(page if isinstance(page, bytes) else b"")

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
