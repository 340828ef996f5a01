"""The third step of a conversion: what stands in the way of freeing each blocking script."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from textwrap import wrap
from typing import NamedTuple

from compat.data.game import GameData
from compat.data.words import General, MapSetting
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.scripts import by_trigger, global_spellings, is_authors, triggerable
from hspeak.language.syntax.diagnostics import counted
from hspeak.language.syntax.source import Span
from hspeak.tools.migration.habits import HabitFinder, Habits
from hspeak.tools.migration.resources import BOX, GLOBAL, NPC, SUSPEND, Resource


class Sharing(NamedTuple):
    """Something that a script holds across a wait, and the others that could disturb it."""

    what: str
    held_at: Span
    #: All that could. Many scripts have the same, and this one may be among them.
    rivals: dict[ScriptSymbol, Span]


class Advice(NamedTuple):
    script: ScriptSymbol
    habits: Habits
    shared: list[Sharing]
    #: The blocking scripts that it calls, each of which would make it blocking again.
    blocked_by: list[tuple[ScriptSymbol, Span]]
    #: Where it sets a timer to run itself again, and where it loops as a map's autorun script.
    rearms_at: Span | None
    loops_at: Span | None

    @property
    def is_safe(self) -> bool:
        return not (self.habits.wait or self.habits.trigger or self.blocked_by)


def advise(
    program: Program, data: GameData, blocking: Sequence[ScriptSymbol], knows_game: bool
) -> Iterator[Advice]:
    """Without the game, an autorun script has to be guessed from the look of its loop."""
    survey = HabitFinder(program)
    users = _Users(program, survey, list(filter(is_authors, triggerable(program, data))))
    autoruns, still_blocking = _autoruns(program, data), set(blocking)
    for script in blocking:
        habits = survey.of(script)
        called = [
            (it, at)
            for it, at in habits.called.items()
            if it in still_blocking and it is not script
        ]
        loop = habits.loop if script in autoruns else None if knows_game else habits.lasting_loop
        shared = list(users.sharing_with(script))
        yield Advice(script, habits, shared, called, habits.timed.get(script), loop)


class _Users:
    """Which triggered scripts touch each resource."""

    def __init__(self, program: Program, survey: HabitFinder, scripts: list[ScriptSymbol]) -> None:
        self._survey, self._rivals = survey, cache(self._find_rivals)
        self._globals = global_spellings(program)
        self._touching: defaultdict[Resource, dict[ScriptSymbol, Span]] = defaultdict(dict)
        self._changing: defaultdict[Resource, dict[ScriptSymbol, Span]] = defaultdict(dict)
        for script in scripts:
            habits = survey.of(script)
            for resource, span in habits.touched.items():
                self._touching[_settled(resource)].setdefault(script, span)
            for resource, span in habits.changed.items():
                self._changing[_settled(resource)].setdefault(script, span)

    def sharing_with(self, script: ScriptSymbol) -> Iterator[Sharing]:
        habits = self._survey.of(script)
        held = {_settled(each): each for each in habits.touched if each in habits.held}
        for resource in sorted(held, key=_doubtfulness):
            changes = habits.changed.get(held[resource])
            if len(rivals := self._rivals(resource, bool(changes))) > (script in rivals):
                place = changes or habits.touched[held[resource]]
                yield Sharing(self._name(resource), place, rivals)

    def _find_rivals(self, resource: Resource, changes: bool) -> dict[ScriptSymbol, Span]:
        rivals: dict[ScriptSymbol, Span] = {}
        # Two scripts that only read cannot disturb each other.
        for table in (self._changing, self._touching) if changes else (self._changing,):
            for alias in self._aliases(resource):
                rivals |= {it: at for it, at in table[alias].items() if it not in rivals}
        return rivals

    def _aliases(self, resource: Resource) -> list[Resource]:
        """Globals that are picked in play are nearly always an array, apart from the named ones."""
        if resource.kind == GLOBAL:
            return [resource]
        if resource.which is None:
            return [resource, *(each for each in self._touching if each.kind == resource.kind)]
        return [resource, Resource(resource.kind, None)]

    def _name(self, resource: Resource) -> str:
        kind, which = resource
        if kind == BOX or kind.startswith(SUSPEND):
            return kind if kind == BOX else f"the `{kind}` flag"
        if not isinstance(which, int):
            return f"whichever {kind} it picks in play"
        if kind == GLOBAL and which in self._globals:
            return f"the global `{self._globals[which]}`"
        return f"{kind} {which}"


def _doubtfulness(resource: Resource) -> tuple[object, ...]:
    """Each map numbers its own NPCs, so two scripts with one number may never meet."""
    return resource.kind == NPC, resource.which is None, resource.kind, resource.which or 0


def _settled(resource: Resource) -> Resource:
    """A triggered script's own arguments are known only in play."""
    return resource if isinstance(resource.which, int) else Resource(resource.kind, None)


def _autoruns(program: Program, data: GameData) -> set[ScriptSymbol]:
    numbers = {map.settings[MapSetting.AUTORUN_SCRIPT] for map in data.maps}
    numbers.add(data.general[General.AUTORUN_SCRIPT])
    return {it for number, it in by_trigger(program, data).items() if number in numbers}


_MOST_REASONS = 4


def advice_lines(all: Sequence[Advice]) -> Iterator[str]:
    """The easiest scripts come first."""
    if not all:
        yield "No script is blocking, so there is none left to free."
        return
    yield from ("", "Take `blocking script` out of one script at a time, trying it first with")
    yield from ("`hspeak compare --free NAME`.", "")
    if plain := [each for each in all if each.is_safe and not each.rearms_at]:
        yield "Safe to free, because they never wait:"
        # Lines are broken between names, never at the spaces within one.
        names = ", ".join(each.script.spelling.replace(" ", "\0") for each in plain)
        yield from (
            f"  {line}".replace("\0", " ") for line in wrap(names, 96, break_on_hyphens=False)
        )
        yield "Freed, none can be buried by a script that is triggered in the same tick."
        yield ""
    for advice in sorted(all, key=lambda each: (bool(each.habits.wait), len(each.shared))):
        if not advice.is_safe or advice.rearms_at:
            yield from (*detail_lines(advice, brief=True), "")


def detail_lines(advice: Advice, brief: bool) -> Iterator[str]:
    script = advice.script
    yield f"{script.spelling} ({script.span}) {_verdict(advice)}"
    reasons = [line for each in advice.shared for line in _sharing_lines(each, script, brief)]
    reasons += [
        f"It calls `{callee.spelling}` ({span}), which is blocking and would make it so again."
        for callee, span in advice.blocked_by
    ]
    if brief and len(reasons) > _MOST_REASONS + 1:
        more = len(reasons) - _MOST_REASONS
        reasons[_MOST_REASONS:] = [f'There are {more} more: see --explain "{script.spelling}".']
    if advice.rearms_at:
        reasons.append(
            f"It sets a timer to run itself again ({advice.rearms_at}). "
            "A `new script` with a loop and a `wait` can replace that."
        )
    if advice.loops_at:
        reasons.append(
            f"It is a looping autorun script ({advice.loops_at}), which `new script` can replace."
        )
        reasons.append("Once it is free, `this map only` will end it when the party leaves.")
    yield from (f"  {reason}" for reason in reasons)


def _verdict(advice: Advice) -> str:
    wait, trigger = advice.habits.wait, advice.habits.trigger
    if wait and advice.shared:
        return f"waits ({wait}), and holds across a wait:"
    if wait:
        return f"waits ({wait}), but holds nothing that another script uses."
    if trigger:
        effect = "can start another script, end one, or meet another's text box"
        return f"never waits, but `{trigger.spelling}` ({trigger}) {effect}."
    return "is safe to free, because it never waits." if advice.is_safe else "never waits."


def _sharing_lines(sharing: Sharing, script: ScriptSymbol, brief: bool) -> Iterator[str]:
    others = (f"`{it.spelling}` ({at})" for it, at in sharing.rivals.items() if it is not script)
    rest = len(sharing.rivals) - (script in sharing.rivals) - 1
    more = f" and {counted(rest, 'other script')}" if rest and brief else ""
    yield f"- {sharing.what} ({sharing.held_at}), shared with {next(others)}{more}"
    if not brief:
        yield from (f"    and {other}" for other in others)
