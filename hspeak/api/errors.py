"""What goes wrong, as exceptions for the host's mistakes and as records for the scripts'."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn

from compat.base.text import FileError, fold, nearest, printable
from compat.core.faults import Fault
from compat.core.scripts import authors_place
from compat.core.state import Listener
from hspeak.language.syntax.diagnostics import Diagnostic
from hspeak.play.run import Run
from scheduler.limits import LimitError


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
    #: The name of the script that a restore has ended, if that is what it tells of.
    script: str = ""

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}: " if self.file else ""
        return printable(f"{place}{'error' if self.is_error else 'warning'}: {self.message}")


def from_diagnostic(diagnostic: Diagnostic) -> Problem:
    is_error, code, span, message, hint, _ = diagnostic
    message = f"{message} ({hint})" if hint else message
    return Problem(code, message, is_error, span.source.name, span.line, span.column)


def from_fault(fault: Fault) -> Problem:
    place = authors_place(fault.calls)
    file, line, column = (place.file, place.line, place.column) if place else ("", 0, 0)
    calls = tuple((call.script, call.file, call.line) for call in fault.calls)
    return Problem(
        fault.code, fault.message, fault.is_error, file, line, column, calls, fault.cause
    )


class Reporter(Listener):
    """Passes traces and problems on to the host, or else prints the one and logs the other."""

    def __init__(
        self,
        on_trace: Callable[[str], object] | None,
        on_problem: Callable[[Problem], object] | None,
    ) -> None:
        self.on_trace = on_trace or _print_line
        self._on_problem = on_problem or _log_problem
        self.problems: list[Problem] = []

    def traced(self, text: str) -> None:
        self.on_trace(text)

    def faulted(self, fault: Fault) -> None:
        self.report(from_fault(fault))

    def report(self, problem: Problem) -> None:
        self.problems.append(problem)
        tell_host(self._on_problem, problem)

    def silence(self) -> None:
        self.on_trace, self._on_problem = (lambda _: None), (lambda _: None)

    def close(self) -> None:
        """The callbacks, and an exception's traceback, hold on to the host's objects."""
        self.on_trace, self._on_problem = _print_line, _log_problem
        self.problems = [replace(each, cause=None) for each in self.problems]


def tell_host(callback: Callable[[Any], object], news: object) -> None:
    """For the middle of the scheduler, which must carry on whatever the host does."""
    try:
        callback(news)
    except Exception:
        _logger().exception("%r raised", callback)


def _print_line(line: str) -> None:
    print(*map(printable, line.split("\n")), sep="\n")


def _log_problem(problem: Problem) -> None:
    log = _logger().error if problem.is_error else _logger().warning
    log("%s", problem, exc_info=problem.cause)


def _logger() -> Any:
    from logging import getLogger  # Only a problem pays for this import.

    return getLogger("hspeak")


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
    """A machine cannot be saved, data cannot be restored, or a file cannot be written."""


class UsageError(Error):
    """The host has asked for something that cannot be done."""


class Uncopyable:
    """A machine, or a part of one."""

    def __reduce_ex__(self, _protocol: object) -> NoReturn:
        what, cure = type(self).__name__, "use the machine's `save` and `restore`"
        raise UsageError("not-copyable", f"this `{what}` cannot be pickled or copied: {cure}")


def unknown(what: str, name: str, known: Iterable[str]) -> UsageError:
    spellings = {fold(each): each for each in known}
    meant = nearest(fold(name), spellings)
    hint = f": did you mean `{spellings[meant]}`?" if meant else ""
    return UsageError("unknown-name", f"there is no {what} called `{name}`{hint}")


#: Unlike a save's other callbacks, this one may start scripts, as it may after any other kill.
ON_KILL = "an `on_kill` step"


def check_usable(run: Run, *, between_ticks: bool = False) -> None:
    if run.closed:
        raise UsageError("closed", "this machine has been closed")
    check_not_saving(run, between_ticks)
    if between_ticks:
        run.finish_tick()
    if between_ticks and run.scheduler.current is not None:
        raise UsageError("in-a-tick", "this cannot be done from inside a command")


def check_not_saving(run: Run, between_ticks: bool = False) -> None:
    if run.callback and (between_ticks or run.callback != ON_KILL):
        where = f"from inside {run.callback}, while the machine is being saved or restored"
        raise UsageError("in-a-save", f"this cannot be done {where}")


@contextmanager
def calling_back(run: Run, callback: str) -> Iterator[None]:
    """Surrounds the host's part in a save or a restore."""
    run.callback = callback
    try:
        yield
    finally:
        run.callback = None


@contextmanager
def reading() -> Iterator[None]:
    """Surrounds a use of the host's files."""
    try:
        yield
    except FileError as error:
        raise LoadError("unreadable", str(error)) from None


@contextmanager
def writing() -> Iterator[None]:
    try:
        yield
    except FileError as error:
        raise SaveError("unwritable", str(error)) from None


@contextmanager
def starting_scripts(run: Run) -> Iterator[None]:
    """Surrounds a request of the host's that a limit may refuse."""
    check_usable(run)
    try:
        yield
    except LimitError as error:
        raise UsageError("limit", str(error)) from None
