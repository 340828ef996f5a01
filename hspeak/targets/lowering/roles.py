"""What the game, and its scripts, name each script as."""

from collections.abc import Iterator
from functools import cached_property

from compat.base.text import fold
from compat.data.game import FIRST_NAMED_TRIGGER, trigger_key
from compat.data.words import General, MapSetting
from compat.rules.triggers import Trigger
from hspeak.language.compiler import tree
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.scripts import script_named_by
from hspeak.targets.lowering.survey import Survey

_GAME_WORDS = {
    Trigger.NEW_GAME: General.NEW_GAME_SCRIPT,
    Trigger.LOAD_GAME: General.LOAD_GAME_SCRIPT,
    Trigger.GAME_OVER: General.GAME_OVER_SCRIPT,
    Trigger.MENU_KEY: General.MENU_KEY_SCRIPT,
    Trigger.ADD_HERO: General.ADD_HERO_SCRIPT,
    Trigger.REMOVE_HERO: General.REMOVE_HERO_SCRIPT,
    Trigger.MOVE_HERO: General.MOVE_HERO_SCRIPT,
}
#: A map's setting, and the general word that holds its default.
_MAP_WORDS = {
    Trigger.AUTORUN: (MapSetting.AUTORUN_SCRIPT, General.AUTORUN_SCRIPT),
    Trigger.AFTER_BATTLE: (MapSetting.AFTER_BATTLE_SCRIPT, General.AFTER_BATTLE_SCRIPT),
    Trigger.INSTEAD_OF_BATTLE: (
        MapSetting.INSTEAD_OF_BATTLE_SCRIPT,
        General.INSTEAD_OF_BATTLE_SCRIPT,
    ),
    Trigger.EACH_STEP: (MapSetting.EACH_STEP_SCRIPT, General.EACH_STEP_SCRIPT),
    Trigger.KEYPRESS: (MapSetting.KEYPRESS_SCRIPT, General.KEYPRESS_SCRIPT),
}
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
        self._by_fixed_id = {each.declared_id: each for each in survey.own if each.declared_id}
        self.of: dict[ScriptSymbol, set[Trigger]] = {}
        for trigger, script in self._all():
            if script:
                self.of.setdefault(script, set()).add(trigger)

    def for_game(self, trigger: Trigger) -> ScriptSymbol | None:
        return self._script(self._data.general[_GAME_WORDS[trigger]])

    def on_map(self, trigger: Trigger, map: int) -> ScriptSymbol | None:
        if not 0 <= map < len(self._data.maps):
            return None
        setting, default = _MAP_WORDS[trigger]
        return self._script(self._data.maps[map].settings[setting] or self._data.general[default])

    @property
    def first_to_start(self) -> ScriptSymbol | None:
        """The script that lies beneath all others as a new game begins."""
        start = self._data.general[General.START_MAP]
        return self.for_game(Trigger.NEW_GAME) or self.on_map(Trigger.AUTORUN, start)

    @property
    def has_instead_scripts(self) -> bool:
        return any(box.instead.tag and box.instead.values[0] < 0 for box in self._data.boxes)

    def _all(self) -> Iterator[tuple[Trigger, ScriptSymbol | None]]:
        data = self._data
        yield from ((trigger, self.for_game(trigger)) for trigger in _GAME_WORDS)
        for number, map in enumerate(data.maps):
            yield from ((trigger, self.on_map(trigger, number)) for trigger in _MAP_WORDS)
            yield from ((Trigger.NPC, self._script(each.script)) for each in map.npc_types)
        for box in data.boxes:
            for condition in (box.instead, box.after):
                if condition.tag:
                    yield Trigger.TEXT_BOX, self._script(-condition.values[0])
        for node in self._survey.nodes:
            if isinstance(node, tree.Call) and (role := _SETTERS.get(fold(node.target.spelling))):
                for last in node.arguments[-1:]:
                    yield role, script_named_by(self._survey.program, last)

    def _script(self, trigger: int) -> ScriptSymbol | None:
        names, index = self._data.script_names, trigger - FIRST_NAMED_TRIGGER
        if not 0 <= index < len(names):
            return self._by_fixed_id.get(trigger) if trigger > 0 else None
        return self._by_key.get(trigger_key(names[index].name))

    @cached_property
    def _by_key(self) -> dict[str, ScriptSymbol]:
        scripts = self._survey.program.scripts
        return {trigger_key(each.spelling): each for each in scripts if not each.parent}
