"""What starts what, among the scripts and the game's things, and so where a script can run."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TypeAlias, TypeVar

from compat.base.text import fold
from compat.data.game import GameData
from compat.data.things import Thing, Things
from compat.data.uses import GAME, STARTS, Use, uses_in
from compat.data.words import General
from hspeak.language.compiler import tree
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Effect, ScriptSymbol
from hspeak.language.descriptions.kinds import Kind
from hspeak.language.scripts import by_trigger, is_authors, nodes_of, own_scripts, script_named_by
from hspeak.tools.checking.calls import block_of, library_call

T = TypeVar("T")

#: Stands for what is started by a number that is not known until the game runs.
ANYTHING = Thing("anything")
Started: TypeAlias = ScriptSymbol | Thing

#: The kinds that can lead to a script or to another map.
_LEADING = {Kind.BOX, Kind.MAP, Kind.DOOR, Kind.NPC, Kind.MENU, Kind.ITEM, Kind.SHOP}
_LEADING |= {Kind.FORMATION, Kind.SCRIPT}
#: These can lead to one too, though no argument says which.
_OPEN_ENDED = ("main menu", "items menu", "use item in slot", "use menu item")


class KnownGame:
    def __init__(self, data: GameData) -> None:
        self.data, self.things = data, Things(data)

    @cached_property
    def triggers(self) -> dict[int, list[Use]]:
        """What starts each script."""
        found = defaultdict(list)
        for use in self._starts:
            if use.thing.kind == "script":
                found[use.thing.number].append(use)
        return dict(found)

    @cached_property
    def started(self) -> dict[Thing, list[Thing]]:
        """What each thing starts."""
        found = defaultdict(list)
        for use in self._starts:
            if use.thing.kind in _LEADING:
                found[use.user].append(use.thing)
        return dict(found)

    @cached_property
    def openers(self) -> dict[Thing, list[Thing]]:
        """What shows each box."""
        found = defaultdict(list)
        for use in self._starts:
            if use.thing.kind == "box":
                found[use.thing].append(use.user)
        return dict(found)

    @cached_property
    def _uses(self) -> list[Use]:
        return [] if self.data.is_stand_in else list(uses_in(self.things))

    @cached_property
    def _starts(self) -> list[Use]:
        return [use for use in self._uses if use.verb == STARTS]


class Starts:
    def __init__(self, program: Program, game: KnownGame | None) -> None:
        self.program, self.game = program, game
        self._started: dict[ScriptSymbol, list[Started]] = {}
        self._maps: dict[ScriptSymbol, set[int] | None] = {}

    @cached_property
    def by_trigger(self) -> dict[int, ScriptSymbol]:
        return by_trigger(self.program, self.game.data) if self.game else {}

    def triggers(self, script: ScriptSymbol) -> list[Use]:
        """Where the game starts it."""
        return self._triggers.get(script, [])

    def callers(self, script: ScriptSymbol) -> list[ScriptSymbol]:
        """Those that call it or take its id, to any depth, and those that it is part of."""
        found = reached([script.lineage[0]], lambda it: self.using(it.spelling, f"@{it.spelling}"))
        return [each for each in found if each is not script]

    def is_named_by_id(self, script: ScriptSymbol) -> bool:
        """If so, it can be run at any time."""
        return bool(self.using(f"@{script.spelling}"))

    def using(self, *names: str) -> list[ScriptSymbol]:
        """The top-level scripts that have any of those names in them."""
        return list(dict.fromkeys(it for name in names for it in self._by_word.get(fold(name), ())))

    def started_by(self, node: tree.Node) -> Iterator[Started]:
        """What that node alone calls, shows, opens, enters or takes the id of."""
        if isinstance(node, tree.Id) and (named := script_named_by(self.program, node)):
            yield named
        elif call := library_call(node):
            if call.name in _OPEN_ENDED:
                yield ANYTHING
            for each in call.arguments:
                kind, value = each.parameter.kind, each.value
                if each.parameter.use != STARTS or kind not in _LEADING:
                    continue
                if value is None and not isinstance(each.node, tree.Id):
                    yield ANYTHING
                elif value is not None and (value > 0 or kind is not Kind.SCRIPT):
                    yield ANYTHING if kind is Kind.NPC else Thing(kind, value)
        elif isinstance(node, tree.Call) and isinstance(called := node.target, ScriptSymbol):
            yield from [called.original or called] if is_authors(called) else ()

    def reached_from(self, first: Iterable[Started]) -> list[Started]:
        """Those, and all that they start. It stops at a map or a door."""
        return reached(first, self.after)

    def maps_of(self, script: ScriptSymbol) -> set[int] | None:
        """Those that the party can be on while it runs; None if there is no telling."""
        if (top := script.lineage[0]) not in self._maps:
            self._maps[top] = self._find_maps(top, self.game) if self.game else None
        return self._maps[top]

    def can_run_just_before(self, other: ScriptSymbol, script: ScriptSymbol) -> bool:
        """Whether it leads to `script`, or starts by itself where that runs."""
        maps, starters = self.maps_of(script) or (), [other, *self.callers(other)]
        users = (use.user for each in starters for use in self.triggers(each))
        return (
            any(it == GAME or (it.kind == "map" and it.number in maps) for it in users)
            or self.is_named_by_id(other)
            or other in self._leading_to(script.lineage[0])
        )

    def _find_maps(self, script: ScriptSymbol, game: KnownGame) -> set[int] | None:
        before = self._leading_to(script)
        if ANYTHING in before or not any(map(_is_place, before)):
            return None
        after = self.reached_from(each for each in before if not _is_place(each))
        if ANYTHING in after:
            return None
        things = [each for each in before + after if isinstance(each, Thing)]
        maps = [it.number if it.map is None else it.map for it in things if _is_place(it)]
        doors = [each.number for each in things if each.kind == "door"]

        def through_doors(id: int) -> list[int]:
            links = (game.started.get(Thing("door", door, id), ()) for door in doors)
            return [each.number for found in links for each in found]

        return {id for id in reached(maps, through_doors) if game.things.has(Thing("map", id))}

    def _leading_to(self, script: Started) -> list[Started]:
        return reached([script], self._before)

    def _before(self, it: Started) -> Iterable[Started]:
        """What can start it, with `ANYTHING` for whatever is on no map in particular."""
        if isinstance(it, ScriptSymbol):
            words = self._words.get(it, ())
            # The player may wander off while a loop waits.
            lingers = it.effect is Effect.WAITS and ("while" in words or "waituntil" in words)
            if lingers or "currentmap" in words or self.is_named_by_id(it):
                return [ANYTHING]
            return [*self.using(it.spelling), *map(self._starter, self.triggers(it))]
        if it.kind == "box" and (game := self.game):
            showing = self.using(*filter(None, [str(it.number), game.things.constant(it)]))
            showing = [each for each in showing if "showtextbox" in self._words[each]]
            return [*game.openers.get(it, ()), *showing]
        return () if _is_place(it) else [ANYTHING]

    def _starter(self, use: Use) -> Thing:
        if self.game and is_new_game(use):
            return Thing("map", self.game.data.general[General.START_MAP])
        return use.user

    def after(self, it: Started) -> Iterable[Started]:
        """What it starts by itself."""
        if isinstance(it, ScriptSymbol):
            if it not in self._started:
                nodes = nodes_of(it.body)
                self._started[it] = [each for node in nodes for each in self.started_by(node)]
            return self._started[it]
        if not self.game:
            return [ANYTHING]
        if it.kind == "script":
            return filter(None, [self.by_trigger.get(it.number)])
        return () if it.kind == "map" else self.game.started.get(it, ())

    @cached_property
    def _words(self) -> dict[ScriptSymbol, set[str]]:
        return {it: block_of(it).words for it in own_scripts(self.program) if not it.original}

    @cached_property
    def _by_word(self) -> dict[str, list[ScriptSymbol]]:
        found = defaultdict(list)
        for script, words in self._words.items():
            for word in words:
                found[word].append(script)
        return dict(found)

    @cached_property
    def _triggers(self) -> dict[ScriptSymbol, list[Use]]:
        found = defaultdict[ScriptSymbol, list[Use]](list)
        for number, uses in self.game.triggers.items() if self.game else ():
            if script := self.by_trigger.get(number):
                found[script] += uses
        return found


def is_new_game(use: Use) -> bool:
    return use.user == GAME and "new-game" in use.how


def _is_place(it: Started) -> bool:
    return isinstance(it, Thing) and it.kind in ("map", "NPC")


def reached(first: Iterable[T], after: Callable[[T], Iterable[T]]) -> list[T]:
    found = list(dict.fromkeys(first))
    seen = set(found)
    for each in found:
        for following in after(each):
            if following not in seen:
                seen.add(following)
                found.append(following)
    return found
