"""Talks as HSpeak does: on standard output, in words that editors look for."""

import sys
from html import escape
from pathlib import Path

from compat.base.text import printable
from compat.files.atomic import write_atomically
from hspeak.language.syntax.diagnostics import Diagnostic
from hspeak.reports.console import SCREEN, excerpt, flush, show


class EditorConsole:
    def __init__(self, flags: set[str]) -> None:
        self._flags = flags
        self._html: list[str] = []
        self.has_warned = False

    def say(self, *lines: str) -> None:
        show(*lines)

    def error(self, message: str) -> None:
        self._message([f"ERROR: {message}"])

    def warning(self, message: str) -> None:
        if "w" not in self._flags:
            self.has_warned = True
            self._message([f"WARNING: {message}"])

    def diagnostic(self, found: Diagnostic) -> None:
        if not found.is_error and "w" in self._flags:
            return
        self.has_warned |= not found.is_error
        span, severity = found.span, "ERROR" if found.is_error else "WARNING"
        lines = [
            f"{severity}: in line {span.line} of {span.source.name}",
            *excerpt(span.line_text, span.line, span.column, span.end - span.start),
            found.message,
            *([f"hint: {found.hint}"] if found.hint else []),
        ]
        self._message(lines, link=f"{Path(span.source.name).absolute().as_uri()}#{span.line}")

    def write_html(self, path: Path) -> None:
        page = "".join(['<!doctype html>\n<meta charset="utf-8">\n', *self._html])
        write_atomically(path, page.encode(errors="replace"))

    def agrees(self, question: str) -> bool:
        SCREEN.write(sys.stdout, f"{printable(question)} (Y/N) ")
        flush(sys.stdout)
        answer = sys.stdin.readline()
        return answer.strip().lower() in ("y", "yes")

    def hold_window_open(self, failed: bool) -> None:
        """The editor opens a window for us that closes as we exit."""
        unwanted = "k" in self._flags or ("j" in self._flags and not (failed or self.has_warned))
        if not unwanted and sys.stdin.isatty() and sys.stdout.isatty():
            show("[Press Any Key]")
            _read_key()

    def _message(self, lines: list[str], link: str | None = None) -> None:
        self.say("", *lines, "")
        html = "\n".join(escape(printable(line)) for line in lines)
        html = f'<a href="{escape(link)}">{html}</a>' if link else html
        self._html.append(f"<pre>{html}</pre><hr>\n")


def _read_key() -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.getwch()
    else:
        import termios
        import tty

        before = termios.tcgetattr(sys.stdin)
        try:
            tty.setcbreak(sys.stdin)
            sys.stdin.buffer.read(1)
        finally:
            termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, before)
