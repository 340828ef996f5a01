"""What the game, and its scripts, name each script as."""

from collections.abc import Iterator

from compat.base.text import fold
from compat.data.words import GAME_TRIGGERS, MAP_TRIGGERS, General
from compat.rules.triggers import Trigger
from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.scripts import by_trigger, script_named_by
from hspeak.targets.lowering.survey import Survey

#: The commands and library scripts whose last argument is given a role.
_SETTERS = {
    "setdeathscript": Trigger.GAME_OVER,
    "setloadscript": Trigger.LOAD_GAME,
    "setonkeypressscript": Trigger.KEYPRESS,
    "seteachstepscript": Trigger.EACH_STEP,
    "setinsteadofbattlescript": Trigger.INSTEAD_OF_BATTLE,
    "setmenuonclosescript": Trigger.MENU_CLOSE,
}


class Roles:
    def __init__(self, survey: Survey) -> None:
        self._survey, self._data = survey, survey.data
        self._by_trigger = by_trigger(survey.program, survey.data)
        self.of: dict[ScriptSymbol, set[Trigger]] = {}
        for trigger, script in self._all():
            if script:
                self.of.setdefault(script, set()).add(trigger)

    def for_game(self, trigger: Trigger) -> ScriptSymbol | None:
        return self._script(self._data.general[GAME_TRIGGERS[trigger.value]])

    def on_map(self, trigger: Trigger, map: int) -> ScriptSymbol | None:
        if not 0 <= map < len(self._data.maps):
            return None
        setting, default = MAP_TRIGGERS[trigger.value]
        return self._script(self._data.maps[map].settings[setting] or self._data.general[default])

    @property
    def first_to_start(self) -> ScriptSymbol | None:
        """The script that lies beneath all others as a new game begins."""
        start = self._data.general[General.START_MAP]
        return self.for_game(Trigger.NEW_GAME) or self.on_map(Trigger.AUTORUN, start)

    def _all(self) -> Iterator[tuple[Trigger, ScriptSymbol | None]]:
        data = self._data
        yield from ((trigger, self.for_game(trigger)) for trigger in map(Trigger, GAME_TRIGGERS))
        for number, place in enumerate(data.maps):
            yield from ((it, self.on_map(it, number)) for it in map(Trigger, MAP_TRIGGERS))
            yield from ((Trigger.NPC, self._script(each.script)) for each in place.npc_types)
        for box in data.boxes:
            for condition in (box.instead, box.after):
                if condition.tag:
                    yield Trigger.TEXT_BOX, self._script(-condition.values[0])
        for node in self._survey.nodes:
            if isinstance(node, tree.Call) and (role := _SETTERS.get(fold(node.target.spelling))):
                for last in node.arguments[-1:]:
                    yield role, script_named_by(self._survey.program, last)

    def _script(self, trigger: int) -> ScriptSymbol | None:
        return self._by_trigger.get(trigger) if trigger > 0 else None
