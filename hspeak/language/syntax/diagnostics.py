"""Errors and warnings as data."""

import re
from collections.abc import Callable, Collection
from typing import Any, NamedTuple, TypeVar, cast

from hspeak.language.catalogue import Hint, Key, fix_for, look_up, worded
from hspeak.language.syntax.source import Source, Span

#: Past this many errors the input is probably not HamsterSpeak at all.
MAX_ERRORS = 500

_SILENCING = re.compile(r'(?:[^"#]|"(?:[^"\\]|\\.)*")*#.*?\bignore\s*:(.*)', re.IGNORECASE)


class Diagnostic(NamedTuple):
    is_error: bool
    code: str
    span: Span
    message: str
    hint: str | None = None
    #: The text to put in place of the span, if there is one plain way to mend it.
    fix: str | None = None


def diagnostic(key: Key, span: Span, hint: str | None = None, **arguments: object) -> Diagnostic:
    """Word one from the catalogue. A `hint` takes the place of the wording's own."""
    arguments["here"] = span.spelling
    is_error, message = look_up(key, "severity") == "error", worded(key, "message", arguments)
    fix = hint.fix if isinstance(hint, Hint) else None
    fix = fix_for(key, arguments) if fix is None else fix
    hint = str(hint or worded(key, "hint", arguments)) or None
    return Diagnostic(is_error, key.partition(".")[0], span, message, hint, fix)


def is_silenced(found: Diagnostic) -> bool:
    """Whether it is a warning, and its line has a comment such as `# ignore: no-effect`."""
    if found.is_error or not (line := _SILENCING.match(found.span.line_text)):
        return False
    return found.code in re.split(r"[\s,.;]+", line[1].lower())


class TooManyErrors(Exception):
    pass


#: One call of a report's methods: its name, and its arguments.
Note = tuple[str, tuple[object, ...]]

_Method = TypeVar("_Method", bound=Callable[..., object])


_NOTED: dict[str, Callable[..., object]] = {}


def _noted(method: _Method) -> _Method:
    _NOTED[method.__name__] = method

    def note_and_call(report: Any, *arguments: object) -> object:
        report.notes.append((method.__name__, arguments))
        return method(report, *arguments)

    return cast(_Method, note_and_call)


def can_be_repeated(notes: list[Note]) -> bool:
    """Not if a message gives the number of a line, which an edit anywhere may have changed."""
    found = (each for _, arguments in notes for each in arguments if isinstance(each, Diagnostic))
    return not any(re.search(r"(?:line |:)\d", f"{each.message} {each.hint}") for each in found)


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
        #: All that it has been told, so that a later compile can `repeat` a part of it.
        self.notes: list[Note] = []
        self._found: list[Diagnostic] = []
        self._hushed: set[tuple[Source, int]] = set()
        self._garbled: set[tuple[Source, int]] = set()
        self._warned: set[tuple[Source, int]] = set()
        self._sources: dict[Source, int] = {}

    @property
    def sources(self) -> list[Source]:
        return list(self._sources)

    def tell(self, key: Key, span: Span, hint: str | None = None, **arguments: object) -> None:
        """Report an error, unless its line is hushed, or a warning, unless it is the library's."""
        self.add(diagnostic(key, span, hint, **arguments))

    def slip(self, key: Key, span: Span, hint: str | None = None, **arguments: object) -> None:
        """Report an error in one token, unless its line is garbled, and hush the line."""
        if not self.is_garbled(span):
            self._slip(diagnostic(key, span, hint, **arguments))

    def garble(self, key: Key, span: Span, hint: str | None = None, **arguments: object) -> None:
        """Report the last error that its line will get."""
        if not self.is_garbled(span):
            self._slip(diagnostic(key, span, hint, **arguments))
            self.give_up_on(span)

    @_noted
    def add(self, found: Diagnostic, /) -> None:
        """`tell`, for a diagnostic that is worded already."""
        if found.is_error:
            if _line(found.span) not in self._hushed:
                self._keep(found)
        elif not found.span.source.library:
            self._keep(found)
            self._warned.add(_line(found.span))

    @_noted
    def _slip(self, found: Diagnostic, /) -> None:
        self._keep(found)
        self._hushed.add(_line(found.span))

    @_noted
    def withdraw(self, code: str, span: Span, /) -> bool:
        """Take back an error on this line, if there is one, in favour of a better one."""
        for each in self._found if _line(span) in self._hushed else ():
            if each.code == code and _line(each.span) == _line(span):
                self._found.remove(each)
                self.error_count -= 1
                return True
        return False

    @_noted
    def hush(self, span: Span, /) -> None:
        self._hushed.add(_line(span))

    @_noted
    def give_up_on(self, span: Span, /) -> None:
        """Hush its line, and count it as garbled."""
        self._hushed.add(_line(span))
        self._garbled.add(_line(span))

    @_noted
    def excuse(self, names: Collection[str], /) -> None:
        self.excused.update(names)

    @_noted
    def miss_file(self) -> None:
        self.incomplete = True

    def repeat(self, notes: list[Note]) -> None:
        """Take what another report was told, about text that has at most moved since."""
        for name, arguments in notes:
            _NOTED[name](self, *arguments)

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
        kept = [each for each in kept if not is_silenced(each)]
        # Each variant of a script is checked, and they can give the same.
        distinct = {(each.span.place, each.message): each for each in kept}
        return sorted(distinct.values(), key=self._position)

    def _position(self, found: Diagnostic) -> tuple[bool, int, int]:
        return found.code == "too-many-errors", self._sources[found.span.source], found.span.start

    def _keep(self, found: Diagnostic) -> None:
        self.error_count += found.is_error
        if self.error_count > MAX_ERRORS:
            self._found.append(diagnostic("too-many-errors", found.span, most=MAX_ERRORS))
            raise TooManyErrors
        self._found.append(found)


def _line(span: Span) -> tuple[Source, int]:
    return span.source, span.line


def counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"
