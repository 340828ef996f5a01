"""Breakpoints and watches. They are numbered together, and outlast going back in time."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from compat.base.kinds import NUMBER, RecordKind, in_words
from compat.core.values import shown
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.targets.resumable.lines import Lines
from hspeak.tools.debugging.evaluation import Evaluator
from hspeak.tools.debugging.refusal import Refusal
from hspeak.tools.debugging.stepping import StackEntry, inspect
from scheduler.thread import Thread


@dataclass(slots=True, eq=False, repr=False)
class Breakpoint:
    number: int
    location: list[int]
    condition: str | None


@dataclass(slots=True, eq=False, repr=False)
class Watch:
    number: int
    text: str
    #: The call whose variables it reads, if it reads any.
    call: StackEntry | None
    #: As it is shown, or why there is none.
    value: str


class Traps:
    def __init__(self, lines: Lines, link: Callable[[str, ScriptSymbol | None], Evaluator]) -> None:
        """`link` prepares an expression, as if it stood in a script."""
        self._lines = lines
        self._link = link
        self._numbers = count(1)
        self._evaluators: dict[tuple[str, ScriptSymbol | None], Evaluator] = {}
        self.breakpoints: list[Breakpoint] = []
        self.watches: list[Watch] = []
        #: The line events that have a breakpoint.
        self.armed: set[int] = set()

    def add_breakpoint(self, location: list[int], condition: str | None = None) -> Breakpoint:
        if condition is not None:
            script = self._evaluator(
                condition, self._lines.all[location[0]].script
            ).expression.script
            if not (script.result is NUMBER or isinstance(script.result, RecordKind)):
                raise Refusal(f"that is {in_words(script.result)}: compare it, with `==` or `<>`")
        self.breakpoints.append(added := Breakpoint(next(self._numbers), location, condition))
        self.armed.update(location)
        return added

    def add_watch(self, text: str, call: StackEntry | None) -> Watch:
        if not self._evaluator(text, call and call.script).expression.needs_its_call:
            call = None
        value = self._shown(text, call)
        self.watches.append(added := Watch(next(self._numbers), text, call, value))
        return added

    def remove(self, *numbers: int) -> None:
        self.watches = [each for each in self.watches if each.number not in numbers]
        self.breakpoints = [each for each in self.breakpoints if each.number not in numbers]
        self.armed = {event for each in self.breakpoints for event in each.location}

    @property
    def numbers(self) -> list[int]:
        return sorted(each.number for kind in (self.breakpoints, self.watches) for each in kind)

    def hit(self, event: int, thread: Thread | None) -> tuple[Breakpoint, str] | None:
        """The breakpoint at which to stop, and what to say about it."""
        for each in self.breakpoints:
            if event in each.location:
                condition = each.condition
                value = self._value(condition, inspect(thread)[0], thread) if condition else 1
                if isinstance(value, Refusal):
                    return (
                        each,
                        f"The condition of breakpoint {each.number} gave an error ({value})",
                    )
                if value:
                    return each, f"Breakpoint {each.number}"
        return None

    def changes(self) -> list[str]:
        """Say which watches have changed since this was last asked."""
        found = []
        for each in self.watches:
            before, each.value = each.value, self._shown(each.text, each.call)
            if each.value != before:
                found.append(f"Watch {each.number}: {each.text} went from {before} to {each.value}")
        return found

    def move_to_new_game(self) -> list[Watch]:
        """Return the watches that are lost, since their calls belonged to the old one."""
        self._evaluators.clear()
        lost = [each for each in self.watches if each.call]
        self.remove(*(each.number for each in lost))
        self.changes()
        return lost

    def _shown(self, text: str, call: StackEntry | None) -> str:
        value = self._value(text, call)
        return f"an error ({value})" if isinstance(value, Refusal) else shown(value)

    def _value(self, text: str, call: StackEntry | None, thread: Thread | None = None) -> object:
        try:
            return self._evaluator(text, call and call.script).evaluate(thread, call)
        except Refusal as refusal:
            return refusal

    def _evaluator(self, text: str, script: ScriptSymbol | None) -> Evaluator:
        if (text, script) not in self._evaluators:
            evaluator = self._link(text, script)
            if evaluator.expression.assigns:
                raise Refusal("that would change a variable every time; to compare, write `==`")
            self._evaluators[text, script] = evaluator
        return self._evaluators[text, script]
