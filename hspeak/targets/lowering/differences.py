"""Warns wherever the source shows that the real engine cannot do exactly as `hspeak run` does.

docs/shipping.md has a row for each warning.
"""

from collections.abc import Iterable, Iterator

from compat.data.words import General
from compat.rules.triggers import Trigger
from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import Script
from hspeak.language.syntax.diagnostics import Report, counted
from hspeak.targets.lowering import commands
from hspeak.targets.lowering.reach import Body, Reach, closure
from hspeak.targets.lowering.roles import Roles
from hspeak.targets.lowering.survey import Survey, every_node

#: Only the game's own file can settle this one.
LATE_START = "late-start"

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


#: What happens in the OHRRPGCE, and a hint, by the warning's code.
WARNINGS = {
    LATE_START: (
        "the first scripts start a tick late unless the game has a {} script",
        "choose one in the editor; an empty plotscript will do",
    ),
    "first-tick": (
        "a script that is triggered twice in a game's first tick may run only once",
        "give each job a plotscript of its own",
    ),
    "two-roles": (
        "this script cannot tell its {} triggers apart",
        "give each its own plotscript, which can call this one",
    ),
    "several-wants": (
        "only one door, battle, teleport or use of an NPC is served in each tick",
        "this matters only if another script can ask in the very same tick",
    ),
    "blocking-teleport": (
        "other scripts see the old map until the end of the tick",
        "a blocking script's teleport takes effect at once only in `hspeak run`",
    ),
    "less-depth": (
        "a script that cannot wait can go up to three calls less deep",
        "this matters only if it calls itself over 120 times",
    ),
    "endless-loop": ("this loop will hang the game", "put a `wait` in it"),
    "any-key": (
        "a mouse or joystick button may give a different code here",
        "rely on the code only for the keyboard",
    ),
    "no-such-npc": (
        "this waits a tick, though no map has an NPC with that ID",
        "check the NPC's number",
    ),
    "slow-fade": (
        "fading in to a changed palette in 32-bit colour holds up all scripts for a tick",
        "this does not happen in 8-bit colour",
    ),
    "old-handles": (
        "a handle from another saved game may name a script that is running now",
        "do not import handles",
    ),
    "lost-box": (
        "a box whose `instead` script is triggered while this lasts is not shown",
        "`hspeak run` shows the box, as if it had no such script",
    ),
    "late-box": (
        "another script's box goes up a tick late if this NPC's box has an `instead` script",
        "this matters only if that box is due in the very same tick",
    ),
    "many-triggers": (
        f"scripts are lost if over {_MOST_TRIGGERS} are triggered in one tick",
        "use `new script` and `wait` in place of so many timers",
    ),
}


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

    def _warn(self, code: str, places: Iterable[tree.Node | Script], detail: str = "") -> None:
        message, hint = WARNINGS[code]
        found = list(places)
        for count, place in enumerate(found[:_MOST_PLACES], 1):
            if count == _MOST_PLACES < len(found):
                hint += f"; the same goes for {counted(len(found) - count, 'more place')}"
            assert place.span
            self._report.warn(code, place.span, f"in the OHRRPGCE, {message.format(detail)}", hint)

    def late_start(self) -> None:
        survey = self._survey
        if not self._roles.opener:
            self._warn(LATE_START, [survey.first_script], "new-game")
        if not self._roles.for_game(Trigger.LOAD_GAME):
            places: list[tree.Node | Script] = [*survey.calls(*_SAVING_AND_LOADING)]
            # A game from the editor has had scripts imported, and has a menu to load from.
            if any(name.id for name in survey.data.script_names):
                places.append(survey.first_script)
            self._warn(LATE_START, places[:1], "load-game")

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
                self._warn("two-roles", [script], listed)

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
        nodes = list(every_node(main.body))
        loops = [node for node in nodes if isinstance(node, (tree.For, tree.While, tree.Do))]
        return root is main or (root in nodes and root not in every_node(loops))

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
        self._warn(
            "many-triggers", (it for it, count in timers if count is None or count > _MOST_TRIGGERS)
        )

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
