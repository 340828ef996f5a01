"""What goes wrong, as exceptions for the host's mistakes and as records for the scripts'."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from compat.base.text import fold, nearest, printable
from compat.core.faults import Fault
from compat.core.scripts import authors_place
from hspeak.language.syntax.diagnostics import Diagnostic


@dataclass(frozen=True)
class Problem:
    """An error or warning about a script. docs/errors.md lists the codes."""

    code: str
    message: str
    is_error: bool = True
    #: Empty, and 0, if it has no place in a source.
    file: str = ""
    line: int = 0
    column: int = 0
    #: The calls that led to it, innermost first: each a script's name, a file and a line.
    calls: tuple[tuple[str, str, int], ...] = ()
    #: What a command raised, if one did.
    cause: BaseException | None = field(default=None, compare=False)

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}: " if self.file else ""
        return printable(f"{place}{'error' if self.is_error else 'warning'}: {self.message}")


def from_diagnostic(diagnostic: Diagnostic) -> Problem:
    is_error, code, span, message, hint = diagnostic
    message = f"{message} ({hint})" if hint else message
    return Problem(code, message, is_error, span.source.name, span.line, span.column)


def from_fault(fault: Fault) -> Problem:
    place = authors_place(fault.calls)
    file, line, column = (place.file, place.line, place.column) if place else ("", 0, 0)
    calls = tuple((call.script, call.file, call.line) for call in fault.calls)
    return Problem(
        fault.code, fault.message, fault.is_error, file, line, column, calls, fault.cause
    )


class Error(Exception):
    """The base of all that a machine raises. The machine is left as it was."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code

    def __reduce__(self) -> tuple[object, ...]:
        """Copying and pickling would otherwise call `__init__` with only the message."""
        return Exception.__new__, (type(self), *self.args), vars(self)


class CompileError(Error):
    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__("compile", "\n".join(str(each) for each in problems if each.is_error))
        self.problems = list(problems)


class LoadError(Error):
    """A file or URL cannot be read."""


class SaveError(Error):
    """A machine cannot be saved, or data cannot be restored."""


class UsageError(Error):
    """The host has asked for something that cannot be done."""


def unknown(what: str, name: str, known: Iterable[str]) -> UsageError:
    spellings = {fold(each): each for each in known}
    meant = nearest(fold(name), spellings)
    hint = f": did you mean `{spellings[meant]}`?" if meant else ""
    return UsageError("unknown-name", f"there is no {what} called `{name}`{hint}")
