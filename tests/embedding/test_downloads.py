import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hspeak import CompileError, LoadError
from hspeak.language.syntax import web

PAGES = {"/v2/main.hss": b"include, part.hss", "/v2/part.hss": b"script, part ()"}
PAGES["/caf%C3%A9%20one.hss?a=b%20c"] = b"script, cafe ()"


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    finished = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path == "/drip.hss":
                self.wfile.write(b"HTTP/1.0 200 OK\r\nSlow: ")
                while not finished.wait(0.02):
                    self.wfile.write(b"x")
                return
            self.send_response(200 if self.path in PAGES else 302)
            self.send_header("Location", "/v2/main.hss")
            self.end_headers()
            self.wfile.write(PAGES.get(self.path, b""))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        finished.set()
        server.shutdown()


def test_includes_are_beside_where_a_redirect_leads(make, site):
    machine = make()
    machine.load(f"{site}/old.hss")
    assert list(machine.scripts) == ["part"]


@pytest.mark.parametrize("path", ["café one.hss?a=b c", "caf%C3%A9%20one.hss?a=b%20c"])
def test_an_address_may_be_typed_as_a_browser_shows_it(make, site, path):
    machine = make()
    machine.load(f"{site}/{path}")
    assert list(machine.scripts) == ["cafe"]


def test_a_server_that_never_finishes_its_headers_is_given_up_on(make, site, monkeypatch):
    monkeypatch.setattr(web, "TIMEOUT_SECONDS", 0.3)
    with pytest.raises(LoadError, match="took over"):
        make().load(f"{site}/drip.hss")


def test_includes_count_towards_the_size(make, site, monkeypatch):
    monkeypatch.setattr(web, "MAX_TEXT_BYTES", 20)
    with pytest.raises(CompileError, match=r"part\.hss: a source and its includes"):
        make().load(f"{site}/v2/main.hss")
