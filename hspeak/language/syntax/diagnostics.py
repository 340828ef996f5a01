"""Errors and warnings as data."""

from typing import NamedTuple

from hspeak.language.syntax.source import Source, Span

#: Past this many errors the input is probably not HamsterSpeak at all.
MAX_ERRORS = 500


class Diagnostic(NamedTuple):
    is_error: bool
    code: str
    span: Span
    message: str
    hint: str | None = None


class TooManyErrors(Exception):
    pass


class Report:
    """Collects diagnostics, leaving out those that an earlier error explains.

    A line is *hushed* once the compiler has guessed at part of it, and *garbled* once even its
    names are in doubt.
    """

    def __init__(self) -> None:
        self.error_count = 0
        #: Folded names that a faulty declaration was probably meant to declare.
        self.excused: set[str] = set()
        #: Whether a file is missing, so that any unknown name is only to be expected.
        self.incomplete = False
        self._found: list[Diagnostic] = []
        self._hushed: set[tuple[Source, int]] = set()
        self._garbled: set[tuple[Source, int]] = set()
        self._warned: set[tuple[Source, int]] = set()
        self._sources: dict[Source, int] = {}

    @property
    def sources(self) -> list[Source]:
        return list(self._sources)

    def error(self, code: str, span: Span, message: str, hint: str | None = None) -> None:
        """Report an error, unless its line is hushed."""
        if _line(span) not in self._hushed:
            self._add(Diagnostic(True, code, span, message, hint))

    def slip(self, code: str, span: Span, message: str, hint: str | None = None) -> None:
        """Report an error in one token, unless its line is garbled, and hush the line."""
        if not self.is_garbled(span):
            self._add(Diagnostic(True, code, span, message, hint))
        self.hush(span)

    def garble(self, code: str, span: Span, message: str, hint: str | None = None) -> None:
        """Report the last error that its line will get."""
        self.slip(code, span, message, hint)
        self._garbled.add(_line(span))

    def warn(self, code: str, span: Span, message: str, hint: str | None = None) -> None:
        if not span.source.library:
            self._add(Diagnostic(False, code, span, message, hint))
            self._warned.add(_line(span))

    def withdraw(self, code: str, span: Span) -> bool:
        """Take back an error on this line, if there is one, in favour of a better one."""
        for each in self._found if _line(span) in self._hushed else ():
            if each.code == code and _line(each.span) == _line(span):
                self._found.remove(each)
                self.error_count -= 1
                return True
        return False

    def hush(self, span: Span) -> None:
        self._hushed.add(_line(span))

    def is_garbled(self, span: Span) -> bool:
        return _line(span) in self._garbled

    def has_warned(self, span: Span) -> bool:
        return _line(span) in self._warned

    def opened(self, source: Source) -> None:
        """Note a file, so that diagnostics can be listed in reading order."""
        self._sources.setdefault(source, len(self._sources))

    def diagnostics(self) -> list[Diagnostic]:
        """Everything found, in reading order. A line with an error gets no warnings."""
        faulty = {_line(each.span) for each in self._found if each.is_error} | self._hushed
        kept = [each for each in self._found if each.is_error or _line(each.span) not in faulty]
        return sorted(kept, key=self._position)

    def _position(self, diagnostic: Diagnostic) -> tuple[bool, int, int]:
        span = diagnostic.span
        return diagnostic.code == "too-many-errors", self._sources[span.source], span.start

    def _add(self, diagnostic: Diagnostic) -> None:
        self.error_count += diagnostic.is_error
        if self.error_count > MAX_ERRORS:
            message = f"stopped after {MAX_ERRORS} errors"
            self._found.append(Diagnostic(True, "too-many-errors", diagnostic.span, message))
            raise TooManyErrors
        self._found.append(diagnostic)


def _line(span: Span) -> tuple[Source, int]:
    return span.source, span.line


def quoted(text: str) -> str:
    """An author's text as it appears inside a message."""
    return f"`{text if len(text) <= 60 else text[:57] + '...'}`"


def counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"
