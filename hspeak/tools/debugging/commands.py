"""The commands that are typed at the debugger. Each is the method named after it in `HELP`."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from compat.base.text import fold, nearest
from compat.core.state import STRINGS
from compat.core.values import shown
from hspeak.tools.debugging import controls
from hspeak.tools.debugging.controls import Focus
from hspeak.tools.debugging.debugger import Debugger
from hspeak.tools.debugging.refusal import Refusal
from hspeak.tools.debugging.stepping import Motion, Quit, ToTick
from hspeak.tools.debugging.views import Views
from scheduler.core import Scheduler
from scheduler.thread import RunningScript


class Help(NamedTuple):
    usage: str
    meaning: str


HELP = {
    usage.split()[0]: Help(usage, meaning)
    for usage, meaning in [
        ("break [WHERE] [if TEST]", "Stop at a line, a file:line or a script. Alone, list them."),
        ("watch EXPRESSION", "Stop whenever its value changes."),
        ("delete NUMBER", "Remove a breakpoint or a watch, or `all` of them."),
        ("continue", "Go on until the next stop. Ctrl-C interrupts."),
        ("step", "Run one line, going into calls, branches and new scripts."),
        ("next", "Run one line of this script, however long it waits."),
        ("finish", "Go on until this call has returned."),
        ("tick [N]", "Go on to the next tick, to tick N, or by +N ticks."),
        ("back [N]", "Go back to the last tick's start, to tick N, or by -N ticks."),
        ("list [WHERE]", "Show the source. Again, show more."),
        ("backtrace", "Show the calls that led here."),
        ("up", "Look at the script that called this one."),
        ("down", "Come back from `up`."),
        ("print EXPRESSION", "Work out any HamsterSpeak expression. $3 shows string 3."),
        ("variables", "Show this script's variables, and the globals that are not blank."),
        ("set NAME = VALUE", "Change a variable, a tag such as tag:7, or a string such as $3."),
        ("scripts", "List every script and branch, with its line and what it waits for."),
        ("switch SCRIPT", "Look at a script by its handle or name, or a branch such as 1.2."),
        ("pause [SCRIPT]", "Pause a script."),
        ("resume [SCRIPT]", "Let a paused script go on."),
        ("kill [SCRIPT]", "End a script."),
        ("press KEY", "Press a key in the next tick."),
        ("hold KEY [for N]", "Hold a key down, for N ticks or until `release`."),
        ("release KEY", "Let a key go."),
        ("do MOVE", "In a Python game, make one of the player's moves."),
        ("help [COMMAND]", "Show this list, or one line of it."),
        ("quit", "Leave the debugger."),
    ]
}

ALIASES = {
    "b": "break",
    "c": "continue",
    "s": "step",
    "n": "next",
    "l": "list",
    "bt": "backtrace",
    "p": "print",
    "?": "help",
    "q": "quit",
}


_COMMAND = re.compile(r"([a-z]+|\S*)\s*(.*)", re.IGNORECASE | re.DOTALL)
_ASSIGNMENT = re.compile(r"(.+?)\s*([:+-]?=)\s*(.+)")
_STRING = re.compile(r"\$\s*([0-9]{1,9})")
_IF = re.compile(r"\sif\b", re.IGNORECASE)


class Commands:
    def __init__(self, debugger: Debugger, write: Callable[..., None]) -> None:
        """`write` takes any number of lines."""
        self._debugger = debugger
        self._write = write
        self.focus = Focus(debugger)
        self.views = Views(debugger, self.focus)

    def obey(self, line: str) -> Motion | None:
        """Return how to go on, if the command says. Raises `Refusal`."""
        _, word, rest, *_ = _COMMAND.split(line.strip(), maxsplit=1)
        name = _command_called(word)
        if rest and HELP[name].usage == name:
            raise Refusal(f"`{name}` takes nothing after it")
        handler: Callable[[str], Motion | None] = getattr(self, f"_{name}")
        return handler(rest)

    def value_of(self, text: str) -> str:
        return shown(self.evaluate(text))

    def evaluate(self, text: str) -> object:
        if string := _STRING.fullmatch(text.strip()):
            if int(string[1]) >= STRINGS:
                raise Refusal(f"strings go from 0 to {STRINGS - 1}")
            return self._debugger.core.strings[int(string[1])]
        return self._debugger.evaluate(text, self.focus.thread, self.focus.depth)

    # Going on

    def _continue(self, _: str) -> Motion:
        return Motion()

    def _step(self, _: str) -> Motion:
        return controls.step_into(self.focus.thread)

    def _next(self, _: str) -> Motion:
        return controls.step_over(self._debugger, self.focus.thread, self.focus.depth)

    def _finish(self, _: str) -> Motion:
        return controls.step_over(self._debugger, self.focus.chosen(), self.focus.depth + 1)

    def _tick(self, text: str) -> Motion:
        now = self._debugger.core.ticks
        tick = _number(text, "tick 40, or tick +5", "+") if text else now + 1
        tick += now if text.startswith("+") else 0
        if tick <= now:
            raise Refusal(f"this is tick {now} already; `back` goes to an earlier one")
        return ToTick(tick)

    def _back(self, text: str) -> Motion:
        if not text:
            return controls.go_back(self._debugger)
        tick = _number(text, "back 40, or back -5", "-")
        tick += self._debugger.core.ticks if text.startswith("-") else 0
        return controls.go_back(self._debugger, tick)

    def _quit(self, _: str) -> Motion:
        return Quit()

    # Choosing where to stop

    def _break(self, text: str) -> None:
        if not text:
            self._write(*list(self.views.traps()) or ["There are no breakpoints or watches."])
            return
        location, condition = self._location_and_condition(text)
        added = self._debugger.traps.add_breakpoint(location, condition)
        where = self._debugger.locations.describe(location)
        self._write(f"Breakpoint {added.number} is at {where}")

    def _location_and_condition(self, text: str) -> tuple[list[int], str | None]:
        """A script's own name can have `if` in it, so the longest name is tried first."""
        find = partial(self._debugger.locations.find, file=self.focus.file)
        splits = [(text[: each.start()], text[each.end() :].strip()) for each in _IF.finditer(text)]
        *longer, (shortest, its_condition) = [(text, None), *reversed(splits)]
        for where, condition in longer:
            with suppress(Refusal):
                return find(where), condition
        return find(shortest), its_condition

    def _watch(self, text: str) -> None:
        added = self._debugger.traps.add_watch(text, self.focus.call)
        self._write(f"Watch {added.number}: {text} is {added.value}")

    def _delete(self, text: str) -> None:
        traps = self._debugger.traps
        number = None if text == "all" else _number(text, "delete 2, or delete all")
        if number is not None and number not in traps.numbers:
            raise Refusal(f"there is no breakpoint or watch {number}; `break` lists them")
        traps.remove(*(traps.numbers if number is None else [number]))

    # Looking

    def _list(self, text: str) -> None:
        self._write(*self.views.source(text))

    def _backtrace(self, _: str) -> None:
        self._write(*self.views.backtrace())

    def _up(self, _: str) -> None:
        self._move_to(self.focus.depth + 1, "nothing called this script")

    def _down(self, _: str) -> None:
        self._move_to(self.focus.depth - 1, "this is the innermost call")

    def _move_to(self, depth: int, why_not: str) -> None:
        if not 0 <= depth < len(self._debugger.calls(self.focus.chosen())):
            raise Refusal(why_not)
        self.focus.choose(self.focus.thread, depth)
        self._write(*self.views.call())

    def _print(self, text: str) -> None:
        self._write(self.value_of(text))

    def _variables(self, _: str) -> None:
        nothing = "There are no variables here, and every named global is 0."
        self._write(*list(self.views.variables()) or [nothing])

    def _scripts(self, _: str) -> None:
        self._write(*list(self.views.scripts()) or ["No script is running."])

    def _switch(self, text: str) -> None:
        self.focus.choose(self.focus.find(text))
        self._write(*self.views.call())

    def _help(self, text: str) -> None:
        entries = [HELP[_command_called(text)]] if text else HELP.values()
        self._write(*(f"{usage:<25}{meaning}" for usage, meaning in entries))
        if not text:
            self._write("", f"Short forms: {', '.join(ALIASES)}. Enter repeats a step.")

    # Changing the game

    def _set(self, text: str) -> None:
        if not (match := _ASSIGNMENT.fullmatch(text)):
            raise Refusal('write it like this: set gold = 5, set tag:7 = on, or set $1 = "text"')
        name, operator, value = match.groups()
        if fold(name).startswith("tag:"):
            tag = fold(name)[4:] if fold(name)[4:].isdecimal() else name
            self.value_of(f"set tag({tag}, {value})")
            self._write(f"{name} is {'off' if self.value_of(f'check tag({tag})') == '0' else 'on'}")
            return
        operator = ":=" if operator == "=" else operator
        self.value_of(text if _STRING.fullmatch(name) else f"{name} {operator} ({value})")
        self._write(f"{name} = {self.value_of(name)}")

    def _pause(self, text: str) -> None:
        self._act(text, Scheduler.pause)

    def _resume(self, text: str) -> None:
        if not (text or self.focus.thread) or not self.focus.find(text).paused:
            raise Refusal("that is for a paused script; `continue` lets the game go on")
        self._act(text, Scheduler.resume)

    def _kill(self, text: str) -> None:
        self._act(text, controls.kill)

    def _act(self, text: str, deed: Callable[[Scheduler, RunningScript], None]) -> None:
        thread = self.focus.find(text).script.main
        controls.act_on(self._debugger, thread.handle, deed)
        state = controls.state_of(self._debugger, thread) if thread.alive else "killed"
        self._write(f"{thread} is {state}")

    def _press(self, text: str) -> None:
        self._give_input("press", text)

    def _hold(self, text: str) -> None:
        self._give_input("hold", text)

    def _release(self, text: str) -> None:
        self._give_input("release", text)

    def _do(self, text: str) -> None:
        self._give_input("do", text)

    def _give_input(self, verb: str, text: str) -> None:
        if not text and verb != "do":
            raise Refusal(f"name a key, as in `{verb} use` or `{verb} space`")
        tick = controls.give_input(self._debugger, f"{verb} {text}")
        self._write(f"That will happen in tick {tick}.")


def _command_called(word: str) -> str:
    name = ALIASES.get(word.lower(), word.lower())
    if name not in HELP:
        meant = nearest(name, HELP)
        hint = f"did you mean `{meant}`?" if meant else "`help` lists them"
        raise Refusal(f"there is no command called `{word}`: {hint}")
    return name


def _number(text: str, usage: str, sign: str = "") -> int:
    if not re.fullmatch("[0-9]{1,9}", text.removeprefix(sign)):
        raise Refusal(f"write it like this: {usage}")
    return int(text)
