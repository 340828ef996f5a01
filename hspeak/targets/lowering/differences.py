"""Warns wherever the source shows that the real engine cannot do exactly as `hspeak run` does.

docs/shipping.md has a row for each warning.
"""

from collections.abc import Iterable, Iterator

from compat.data.words import General
from compat.rules.triggers import Trigger
from hspeak.language.catalogue import Key, hint_for
from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import Script
from hspeak.language.scripts import nodes_of
from hspeak.language.syntax.diagnostics import Report, counted, diagnostic
from hspeak.targets.lowering import commands
from hspeak.targets.lowering.reach import Body, Reach, closure
from hspeak.targets.lowering.roles import Roles
from hspeak.targets.lowering.survey import Survey

_SHOW_TEXT_BOX, _USE_DOOR, _FIGHT_FORMATION, _USE_NPC, _TELEPORT = 11, 15, 16, 35, 61
_WANTS = (_USE_DOOR, _FIGHT_FORMATION, _USE_NPC, _TELEPORT)
_SAVING_AND_LOADING = (166, 170, 174, 234)
_FADE_SCREEN_IN, _PALETTE_CHANGES = 76, (103, 104, 106, 109, 264, 268)
_KEY_WAITS, _ANY_KEY, _INIT_MOUSE = (9, 244), -1, 159
_WAIT_FOR_NPC, _IMPORT_GLOBALS = 4, 172
#: The engine starts all of a tick's triggers at once, in the 128 frames that the scheduler shares.
_ALLOCATE_TIMERS, _MOST_TRIGGERS = 470, 100

#: A big game can fade in at hundreds of places, which would bury every other warning.
_MOST_PLACES = 10

_PARTY = {Trigger.ADD_HERO, Trigger.REMOVE_HERO, Trigger.MOVE_HERO}
#: A script with one of these roles is taken to be playing it whenever its arguments fit.
_GUESSED = {Trigger.GAME_OVER, Trigger.MENU_KEY, Trigger.AFTER_BATTLE, Trigger.KEYPRESS, *_PARTY}
#: Roles that can be mistaken for one another to no effect.
_ALIKE = (_PARTY, {Trigger.GAME_OVER, Trigger.MENU_KEY})


def warn_of_differences(survey: Survey, report: Report) -> None:
    check = _Check(survey, report)
    check.late_start()
    check.first_tick()
    check.two_roles()
    check.wants()
    check.recursion()
    check.endless_loops()
    check.waits()
    check.other_commands()


class _Check:
    def __init__(self, survey: Survey, report: Report) -> None:
        self._survey = survey
        self._report = report
        self._reach = Reach(survey)
        self._roles = Roles(survey)

    def _warn(self, key: Key, places: Iterable[tree.Node | Script], **arguments: object) -> None:
        found = list(places)
        for count, place in enumerate(found[:_MOST_PLACES], 1):
            assert place.span
            warning = diagnostic(key, place.span, None, **arguments)
            if count == _MOST_PLACES < len(found):
                more = counted(len(found) - count, "more place")
                hint = hint_for("shared.more-places", hint=warning.hint, places=more)
                warning = warning._replace(hint=hint)
            self._report.add(warning)

    def late_start(self) -> None:
        survey = self._survey
        if not self._roles.first_to_start:
            self._warn("late-start", [survey.first_script], trigger="new-game")
        if not self._roles.for_game(Trigger.LOAD_GAME):
            places: list[tree.Node | Script] = [*survey.calls(*_SAVING_AND_LOADING)]
            # A game from the editor has had scripts imported, and has a menu to load from.
            if any(name.id for name in survey.data.script_names):
                places.append(survey.first_script)
            self._warn("late-start", places[:1], trigger="load-game")

    def first_tick(self) -> None:
        roles, start = self._roles, self._survey.data.general[General.START_MAP]
        queued = [roles.for_game(trigger) for trigger in (Trigger.NEW_GAME, Trigger.ADD_HERO)]
        queued += [roles.on_map(trigger, start) for trigger in (Trigger.AUTORUN, Trigger.EACH_STEP)]
        repeated = {script for script in queued if script and queued.count(script) > 1}
        loader = roles.for_game(Trigger.LOAD_GAME)
        if loader and roles.of[loader] & {Trigger.AUTORUN, Trigger.ADD_HERO}:
            repeated.add(loader)
        self._warn("first-tick", repeated)

    def two_roles(self) -> None:
        for script, all_roles in self._roles.of.items():
            # An NPC's script is given its reference, which sets it apart from all but the party's.
            roles = all_roles if all_roles & _PARTY else all_roles - {Trigger.NPC}
            if len(roles) > 1 and roles & _GUESSED and not any(roles <= each for each in _ALIKE):
                listed = " and ".join(sorted(role.value for role in roles))
                self._warn("two-roles", [script], triggers=listed)

    def wants(self) -> None:
        reach = self._reach
        askers = reach.roots_reaching(*_WANTS)
        if len(askers) != 1 or not self._starts_once(askers[0]):
            free = set(askers) & set(reach.free_roots)
            self._warn("several-wants", reach.calls_under(free, *_WANTS))
        if any(root.body for root in reach.free_roots):
            blocking = reach.roots_reaching(commands.BLOCKING_SCRIPT)
            self._warn("blocking-teleport", reach.calls_under(blocking, _TELEPORT))

    def _starts_once(self, root: Body) -> bool:
        main = self._roles.for_game(Trigger.NEW_GAME)
        if main is None or len(self._roles.of[main]) > 1:
            return False
        nodes = list(nodes_of(main.body))
        loops = [node for node in nodes if isinstance(node, (tree.For, tree.While, tree.Do))]
        return root is main or (root in nodes and root not in nodes_of(loops))

    def recursion(self) -> None:
        callees = self._reach.callees
        plain = (script for script in self._survey.own if not script.effect)
        repeats = (each for each in plain if each in closure(callees.get(each, ()), callees))
        self._warn("less-depth", repeats)

    def endless_loops(self) -> None:
        loops = (
            node
            for node in self._survey.nodes
            if isinstance(node, tree.While)
            and isinstance(node.condition, tree.Number)
            and node.condition.value
            and not any(map(_can_leave_or_wait, tree.walk(node.body)))
        )
        self._warn("endless-loop", loops)

    def waits(self) -> None:
        survey = self._survey
        any_key = [it for it, key in self._first_arguments(*_KEY_WAITS) if key in (None, _ANY_KEY)]
        if not survey.calls(_INIT_MOUSE):
            used = {child for node in survey.nodes for child in _operands(node)}
            any_key = [call for call in any_key if call in used]
        self._warn("any-key", any_key)
        # A game with no NPCs at all is only the blank one that stands in for the real thing.
        if types := max(len(map.npc_types) for map in survey.data.maps):
            waits = self._first_arguments(_WAIT_FOR_NPC)
            self._warn("no-such-npc", (call for call, id in waits if id and id >= types))

    def other_commands(self) -> None:
        survey = self._survey
        if survey.calls(*_PALETTE_CHANGES):
            self._warn("slow-fade", survey.calls(_FADE_SCREEN_IN))
        if survey.program.blocks:
            self._warn("old-handles", survey.calls(_IMPORT_GLOBALS))
        if self._roles.has_instead_scripts:
            self._warn("lost-box", survey.calls(commands.PAUSE_SCRIPT_TRIGGERS))
            if self._reach.calls_under(self._reach.free_roots, _SHOW_TEXT_BOX):
                self._warn("late-box", survey.calls(_USE_NPC))
        timers = self._first_arguments(_ALLOCATE_TIMERS)
        many = (call for call, count in timers if count is None or count > _MOST_TRIGGERS)
        self._warn("many-triggers", many, most=_MOST_TRIGGERS)

    def _first_arguments(self, *ids: int) -> Iterator[tuple[tree.Call, int | None]]:
        """Each call of these commands, with its first argument if that is a plain number."""
        for call in self._survey.calls(*ids):
            first = call.arguments[0]
            yield call, first.value if isinstance(first, tree.Number) else None


def _operands(node: tree.Node) -> Iterable[tree.Node]:
    """The nodes whose values it uses."""
    if isinstance(node, (tree.If, tree.While)):
        return [node.condition]
    if isinstance(node, tree.Switch):
        return [node.subject]
    return () if isinstance(node, (tree.Do, tree.For, tree.Case)) else tree.children(node)


def _can_leave_or_wait(node: tree.Node) -> bool:
    if isinstance(node, tree.Call):
        return bool(node.target.effect)
    return isinstance(node, (tree.Break, tree.Continue, tree.Exit, tree.NewScript))
