"""Places to begin other than the beginning, which random play would take hours to get past."""

from collections.abc import Iterator

from compat.data.game import FIRST_NAMED_TRIGGER, GameData, trigger_key
from compat.data.words import MapSetting
from compat.engine import Scene
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import Script
from hspeak.language.scripts import is_authors, triggerable


def openings(program: Program, data: GameData) -> dict[Script, Scene]:
    """For each script that can be triggered, a scene that starts in it, on its own map."""
    scripts = list(filter(is_authors, triggerable(program, data)))
    by_name = {trigger_key(script.spelling): script for script in scripts}
    by_number: dict[int, Script | None] = {script.id: script for script in scripts}
    for number, each in enumerate(data.script_names, FIRST_NAMED_TRIGGER):
        by_number[number] = by_name.get(trigger_key(each.name))
    scenes = {}
    for number, arguments, map, tile in _uses(data):
        if (script := by_number.get(number)) and script not in scenes:
            scenes[script] = Scene(script.id, _fitted(script, arguments), map, tile)
    return {it: scenes.get(it) or Scene(it.id, _fitted(it, [])) for it in scripts}


def _uses(data: GameData) -> Iterator[tuple[int, list[int], int, tuple[int, int]]]:
    """Each trigger that belongs to a map, with its arguments and a tile for the leader."""
    for id, map in enumerate(data.maps):
        for npc in map.npcs:
            if npc.pool == 0 and npc.type < len(map.npc_types) and 0 <= npc.x < map.width:
                kind, below = map.npc_types[npc.type], max(min(npc.y + 1, map.height - 1), 0)
                yield kind.script, [kind.argument, -1 - npc.slot], id, (npc.x, below)
        argument, middle = (
            map.settings[MapSetting.AUTORUN_ARGUMENT],
            (map.width // 2, map.height // 2),
        )
        yield map.settings[MapSetting.AUTORUN_SCRIPT], [argument], id, middle


def _fitted(script: Script, arguments: list[int]) -> list[int]:
    count = len(script.parameters)
    return (arguments + [0] * count)[:count]
