"""The third step of a conversion: what stands in the way of freeing each blocking script."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from compat.data.game import FIRST_NAMED_TRIGGER, GameData, trigger_key
from compat.data.words import General, MapSetting
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Script
from hspeak.language.scripts import global_spellings, is_authors, triggerable
from hspeak.language.syntax.source import Span
from hspeak.tools.migration.habits import HabitFinder, Habits
from hspeak.tools.migration.resources import BOX, GLOBAL, NPC, SUSPEND, Resource


class Sharing(NamedTuple):
    """Something that a script holds across a wait, and the others that could disturb it."""

    what: str
    held_at: Span
    others: list[tuple[Script, Span]]


class Advice(NamedTuple):
    script: Script
    habits: Habits
    shared: list[Sharing]
    #: The blocking scripts that it calls, each of which would make it blocking again.
    blocked_by: list[tuple[Script, Span]]
    #: Where it sets a timer to run itself again, and where it loops as a map's autorun script.
    rearms_at: Span | None
    loops_at: Span | None

    @property
    def is_safe(self) -> bool:
        return not (self.habits.wait or self.habits.trigger or self.blocked_by)


def advise(
    program: Program, data: GameData, blocking: Sequence[Script], knows_game: bool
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

    def __init__(self, program: Program, survey: HabitFinder, scripts: list[Script]) -> None:
        self._survey = survey
        self._globals = global_spellings(program)
        self._touching: defaultdict[Resource, dict[Script, Span]] = defaultdict(dict)
        self._changing: defaultdict[Resource, dict[Script, Span]] = defaultdict(dict)
        for script in scripts:
            habits = survey.of(script)
            for resource, span in habits.touched.items():
                self._touching[_settled(resource)].setdefault(script, span)
            for resource, span in habits.changed.items():
                self._changing[_settled(resource)].setdefault(script, span)

    def sharing_with(self, script: Script) -> Iterator[Sharing]:
        habits = self._survey.of(script)
        held = {_settled(each): each for each in habits.touched if each in habits.held}
        for resource in sorted(held, key=_doubtfulness):
            changes = habits.changed.get(held[resource])
            rivals: dict[Script, Span] = {}
            # Two scripts that only read cannot disturb each other.
            for table in (self._changing, self._touching) if changes else (self._changing,):
                for alias in self._aliases(resource):
                    rivals |= {it: at for it, at in table[alias].items() if it not in rivals}
            rivals.pop(script, None)
            if rivals:
                place = changes or habits.touched[held[resource]]
                yield Sharing(self._name(resource), place, [*rivals.items()])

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


def _autoruns(program: Program, data: GameData) -> set[Script]:
    numbers = {map.settings[MapSetting.AUTORUN_SCRIPT] for map in data.maps}
    numbers.add(data.general[General.AUTORUN_SCRIPT])
    named = enumerate(data.script_names, FIRST_NAMED_TRIGGER)
    names = {trigger_key(each.name) for number, each in named if number in numbers}
    return {it for it in program.scripts if it.id in numbers or trigger_key(it.spelling) in names}
