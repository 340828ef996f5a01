"""A generated game, lowered and run in legacy mode, tells the story of the original."""

from dataclasses import replace
from math import inf

from hypothesis import given, settings

from compat.core.state import Listener
from compat.rules.triggers import Trigger
from compat.rules.wants import TELEPORT
from tests.lowering.support import Both
from tests.properties.programs import programs, story
from tests.support import run_compiled


def share(percent):
    """Each example compiles the run-time part too, so there are fewer than usual."""
    return settings(max_examples=settings().max_examples * percent // 100)


def with_one_role_each(program):
    """Give every trigger a plotscript of its own, as the `two-roles` warning advises."""
    scripts = {script.name: script for script in program.scripts}

    def own(name, role):
        if not isinstance(name, str):
            return name
        scripts[f"{name} {role}"] = replace(scripts[name], name=f"{name} {role}")
        return f"{name} {role}"

    maps = [
        replace(
            map,
            after_battle=own(map.after_battle, "battle"),
            on_keypress=own(map.on_keypress, "key"),
        )
        for map in program.maps
    ]
    game_over = own(program.game_over, "over")
    return replace(program, maps=tuple(maps), game_over=game_over, scripts=tuple(scripts.values()))


class Exceptions(Listener):
    """Finds the first tick in which the original meets one of the documented differences."""

    def __init__(self):
        self.first = inf
        self._served = set()

    def attached(self, core):
        self._game = core

    def traced(self, text):
        self._note(self._game.wants.slots.get(None, TELEPORT))

    def happened(self, event):
        wants, details = self._game.wants, event.details
        if event.kind == "want":
            self._note(event.tick in self._served)
            self._served.add(event.tick)
        elif event.kind == "battle" and details["outcome"] == "lose":
            self._note(wants.box_turns.queue or wants.slots.by_owner)
        elif event.kind == "box" and event.thread and event.tick in self._served:
            self._note(any(each.trigger is Trigger.TEXT_BOX for each in self._game.triggers.queue))
        elif event.kind == "dropped-trigger" and details["trigger"] == "text box":
            self._note(self._game.triggers.suspended)

    def _note(self, is_met):
        if is_met:
            self.first = min(self.first, self._game.ticks)


def check(program):
    both, exceptions = Both(program.source, program.toml), Exceptions()
    options = {"keys": program.keys, "ticks": program.ticks, "faults": True}
    original = run_compiled(both.data, both.original, listeners=[exceptions], **options)
    lowered = run_compiled(both.data, both.lowered, **options)
    assert (original.game.multitasking, lowered.game.multitasking) == (True, False)
    assert until(exceptions.first, lowered) == until(exceptions.first, original)


def until(end, run):
    """A box goes up before a want of the same tick is served, so events are put in one order."""
    traces, events = ([each for each in told if each[0] < end] for told in story(run))
    return traces, sorted(events, key=lambda event: (event[0], "text box" not in event[1]))


@share(8)
@given(programs(triggers=False, wants=False, bits=(10, 33)))
def test_scripts_that_start_pause_kill_and_await_one_another(program):
    check(program)


@share(8)
@given(programs(wants=False, bits=(10, 33)).map(with_one_role_each))
def test_with_triggers(program):
    check(program)


@share(24)
@given(programs(bits=(10, 33, 34)).map(with_one_role_each))
def test_with_triggers_and_wants(program):
    check(program)
