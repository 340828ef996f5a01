"""Errors and warnings as data."""

from dataclasses import dataclass

from hspeak.syntax.source import Source, Span

#: Past this many errors the input is probably not HamsterSpeak at all.
MAX_ERRORS = 500


@dataclass(frozen=True)
class Diagnostic:
    is_error: bool
    code: str
    span: Span
    message: str
    hint: str | None = None


class TooManyErrors(Exception):
    pass


class Report:
    """Collects diagnostics, leaving out those that an earlier error explains."""

    def __init__(self) -> None:
        self.error_count = 0
        self._found: list[Diagnostic] = []
        self._hushed: set[tuple[Source, int]] = set()
        self._sources: dict[Source, int] = {}

    def error(self, code: str, span: Span, message: str, hint: str | None = None) -> None:
        """Report an error, unless the compiler has had to guess at this line's meaning."""
        if not self._is_hushed(span):
            self._add(Diagnostic(True, code, span, message, hint))

    def guess(self, code: str, span: Span, message: str, hint: str | None = None) -> None:
        """Report an error that leaves the rest of its line in doubt."""
        self._add(Diagnostic(True, code, span, message, hint))
        self.hush(span)

    def warn(self, code: str, span: Span, message: str, hint: str | None = None) -> None:
        if not span.source.library:
            self._add(Diagnostic(False, code, span, message, hint))

    def hush(self, span: Span) -> None:
        self._hushed.add((span.source, span.line))

    def opened(self, source: Source) -> None:
        """Note a file, so that diagnostics can be listed in reading order."""
        self._sources.setdefault(source, len(self._sources))

    def diagnostics(self) -> list[Diagnostic]:
        """Everything found, in reading order. A line with an error gets no warnings."""
        faulty = {(each.span.source, each.span.line) for each in self._found if each.is_error}
        faulty |= self._hushed
        kept = [
            each
            for each in self._found
            if each.is_error or (each.span.source, each.span.line) not in faulty
        ]
        return sorted(kept, key=lambda each: (self._sources[each.span.source], each.span.start))

    def _is_hushed(self, span: Span) -> bool:
        return (span.source, span.line) in self._hushed

    def _add(self, diagnostic: Diagnostic) -> None:
        self.error_count += diagnostic.is_error
        if self.error_count > MAX_ERRORS:
            message = f"stopped after {MAX_ERRORS} errors"
            self._found.append(Diagnostic(True, "too-many-errors", diagnostic.span, message))
            raise TooManyErrors
        self._found.append(diagnostic)


def quoted(text: str) -> str:
    """An author's text as it appears inside a message."""
    return f"`{text if len(text) <= 60 else text[:57] + '...'}`"


def counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"
