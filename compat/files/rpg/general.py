"""The game-wide words and bits, and the names of tags and of the scripts that it refers to."""

from compat.data.game import GameData, MouseOptions, ScriptName
from compat.data.words import General
from compat.files.rpg.file import RpgFile, Size
from compat.files.rpg.upgrade import upgraded_words


def read_general(file: RpgFile, data: GameData) -> None:
    data.general = upgraded_words(file)
    data.script_names = _script_names(file)
    tags = enumerate((each.wide_text(0, 20).strip() for each in file.records(".tmn", 42)[2:]), 2)
    data.tag_names = {tag: name for tag, name in tags if name}
    settings = file.document("general.reld")
    options = "click_keys", "click_textboxes", "menu_right_click", "move_hero"
    data.clicks = MouseOptions(*(settings["mouse"][each].flag() for each in options))
    saved = settings["saved_games"]
    data.saves_keep_strings, data.saves_keep_slices = "strings" in saved, "sprite_layer" in saved
    if ".til" in file:
        data.last_tileset = data.general[General.LAST_TILESET]


def _script_names(file: RpgFile) -> list[ScriptName]:
    # Since format 23 a record has room for a longer name, and a word after it.
    longest = 36 if file.size(Size.SCRIPT_NAME) == 40 else 64
    records = file.records("lookup1.bin", Size.SCRIPT_NAME)
    return [ScriptName(record.text(1, longest), record[0]) for record in records]
