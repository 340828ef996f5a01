"""Warns wherever the source shows that the real engine cannot do exactly as `hspeak run` does.

docs/shipping.md has a row for each warning.
"""

from collections.abc import Iterable

from compat.data.words import General
from compat.rules.triggers import Trigger
from hspeak.compiler import tree
from hspeak.compiler.symbols import Script
from hspeak.lowering import commands
from hspeak.lowering.reach import Body, Reach, closure
from hspeak.lowering.roles import Roles
from hspeak.lowering.survey import Survey, every_node
from hspeak.syntax.diagnostics import Report, quoted

#: Only the game's own file can settle this one.
LATE_START = "late-start"

_TELEPORT = 61
_WANTS = (15, 16, 35, _TELEPORT)
_SAVING_AND_LOADING = (166, 170, 174, 234)
_FADE_SCREEN_IN, _PALETTE_CHANGES = 76, (103, 104, 106, 109, 264, 268)
_KEY_WAITS, _ANY_KEY, _INIT_MOUSE = (9, 244), -1, 159
_WAIT_FOR_NPC, _IMPORT_GLOBALS, _GET_CALLING_SCRIPT_ID = 4, 172, 568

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
    check.several_wants()
    check.blocking_teleports()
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

    def _warn(self, code: str, at: Iterable[tree.Node | Script], message: str, hint: str) -> None:
        for each in at:
            assert each.span
            self._report.warn(code, each.span, f"in the OHRRPGCE, {message}", hint)

    def late_start(self) -> None:
        survey, warn = self._survey, self._report.warn
        message = (
            "the game has no {} script, so in the OHRRPGCE the first scripts start a tick late"
        )
        hint = "choose one in the editor; an empty plotscript will do"
        if not self._roles.opener:
            warn(LATE_START, survey.beginning, message.format("new-game"), hint)
        if not self._roles.for_game(Trigger.LOAD_GAME):
            places = [call.span for call in survey.calls(*_SAVING_AND_LOADING)]
            # A game from the editor has had scripts imported, and has a menu to load from.
            if places or any(name.id for name in survey.data.script_names):
                warn(LATE_START, [*places, survey.beginning][0], message.format("load-game"), hint)

    def first_tick(self) -> None:
        roles, start = self._roles, self._survey.data.general[General.START_MAP]
        queued = [roles.for_game(trigger) for trigger in (Trigger.NEW_GAME, Trigger.ADD_HERO)]
        queued += [roles.on_map(trigger, start) for trigger in (Trigger.AUTORUN, Trigger.EACH_STEP)]
        repeated = {script for script in queued if script and queued.count(script) > 1}
        if loader := roles.for_game(Trigger.LOAD_GAME):
            repeated |= (
                {loader} if roles.of[loader] & {Trigger.AUTORUN, Trigger.ADD_HERO} else set()
            )
        message = "a script that is triggered twice in a game's first tick may run only once"
        self._warn("first-tick", repeated, message, "give each job a plotscript of its own")

    def two_roles(self) -> None:
        for script, all_roles in self._roles.of.items():
            # An NPC's script is given its reference, which sets it apart from all but the party's.
            roles = all_roles if all_roles & _PARTY else all_roles - {Trigger.NPC}
            if len(roles) > 1 and roles & _GUESSED and not any(roles <= each for each in _ALIKE):
                listed = " and ".join(sorted(role.value for role in roles))
                message = f"{quoted(script.spelling)} cannot tell its {listed} triggers apart"
                hint = "give each its own plotscript, which can call this one"
                self._warn("two-roles", [script], message, hint)

    def several_wants(self) -> None:
        askers = self._reach.roots_reaching(*_WANTS)
        if len(askers) == 1 and self._starts_once(askers[0]):
            return
        free = set(askers) & set(self._reach.free_roots)
        message = (
            "scripts that ask for a door, battle, teleport or NPC together get one in each tick"
        )
        hint = "this matters only if another script can ask in the very same tick"
        self._warn("several-wants", self._reach.calls_under(free, *_WANTS), message, hint)

    def _starts_once(self, root: Body) -> bool:
        main = self._roles.for_game(Trigger.NEW_GAME)
        if main is None or len(self._roles.of[main]) > 1:
            return False
        nodes = list(every_node(main.body))
        loops = [node for node in nodes if isinstance(node, (tree.For, tree.While, tree.Do))]
        return root is main or (root in nodes and root not in every_node(loops))

    def blocking_teleports(self) -> None:
        reach = self._reach
        blocking = reach.roots_reaching(commands.BLOCKING_SCRIPT)
        if any(root.body for root in reach.free_roots):
            message = "other scripts see the old map until the end of the tick"
            hint = "a blocking script's teleport takes effect at once only in `hspeak run`"
            self._warn("blocking-teleport", reach.calls_under(blocking, _TELEPORT), message, hint)

    def recursion(self) -> None:
        callees = self._reach.callees
        plain = (script for script in self._survey.own if not script.effect)
        repeats = [each for each in plain if each in closure(callees.get(each, ()), callees)]
        message = "a script that cannot wait can go up to three calls less deep"
        self._warn(
            "less-depth", repeats, message, "this matters only if it calls itself that often"
        )

    def endless_loops(self) -> None:
        loops = [
            node
            for node in self._survey.nodes
            if isinstance(node, tree.While)
            and isinstance(node.condition, tree.Number)
            and node.condition.value
            and not any(map(_can_leave_or_wait, tree.walk(node.body)))
        ]
        self._warn("endless-loop", loops, "this loop will hang the game", "put a `wait` in it")

    def waits(self) -> None:
        survey = self._survey
        any_key = [
            call for call in survey.calls(*_KEY_WAITS) if _constant(call) in (None, _ANY_KEY)
        ]
        if not survey.calls(_INIT_MOUSE):
            used = {child for node in survey.nodes for child in _operands(node)}
            any_key = [call for call in any_key if call in used]
        message = "a mouse or joystick button may give a different code here"
        self._warn("any-key", any_key, message, "rely on the code only for the keyboard")

        # A game with no NPCs at all is only the blank one that stands in for the real thing.
        types = max(len(map.npc_types) for map in survey.data.maps)
        unknown = [
            call for call in survey.calls(_WAIT_FOR_NPC) if 0 < types <= (_constant(call) or 0)
        ]
        message = "this waits a tick, though no map has an NPC with that ID"
        self._warn("no-such-npc", unknown, message, "check the NPC's number")

    def other_commands(self) -> None:
        survey = self._survey
        if survey.calls(*_PALETTE_CHANGES):
            message = (
                "fading in to a changed palette in 32-bit colour holds up all scripts for a tick"
            )
            hint = "this does not happen in 8-bit colour"
            self._warn("slow-fade", survey.calls(_FADE_SCREEN_IN), message, hint)
        if survey.program.blocks:
            message = "a handle from another saved game may name a script that is running now"
            self._warn(
                "old-handles", survey.calls(_IMPORT_GLOBALS), message, "do not import handles"
            )
        if self._roles.has_instead_scripts:
            message = "a box whose `instead` script is triggered while this lasts is not shown"
            hint = "`hspeak run` shows the box, as if it had no such script"
            self._warn("lost-box", survey.calls(commands.PAUSE_SCRIPT_TRIGGERS), message, hint)
        message = "this gives the ids of generated scripts in place of those that can wait"
        hint = "pass the caller's id as an argument"
        self._warn("calling-script", survey.calls(_GET_CALLING_SCRIPT_ID), message, hint)


def _constant(call: tree.Call) -> int | None:
    """Its first argument, if that is a plain number."""
    first = call.arguments[0]
    return first.value if isinstance(first, tree.Number) else None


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
