"""Builds a small game byte by byte, as the editor lays it out."""

import struct
from functools import cache

from compat.data.words import General
from compat.files.lumps import pack_lumps, parse_lumps
from compat.files.rpg.file import Fix, RpgFile
from compat.files.rpg.game import read_game
from hspeak.targets.hs.writer import for_engine, write_program
from tests.support import project_of, run_compiled

HEADER = b"\xfd" + bytes(6)
WIDTH, HEIGHT = 16, 10

SCRIPTS = """
define script(1, opening, none, 2, talk, 1, 0)
plotscript, opening, begin
  variable(sl)
  sl := load slice collection(0)
  trace value(slice width(first child(sl)), get slice extra(sl, 2), get hero stat(0, 0))
  trace value(read zone(7, 3, 1), read zone(7, 4, 1), npc y(0))
  walk hero(0, right, 9), wait for hero
  trace value(hero x), use door(0), trace value(current map, hero y)
end
plotscript, talk, argument (trace value(argument))
"""


def words(count, values=()):
    array = [0] * count
    for at, value in dict(values).items():
        array[at] = value
    return struct.pack(f"<{count}h", *array)


def wide(text, at=0):
    return dict(enumerate([len(text), *text.encode()], at))


def reload(tree):
    """`tree` is (name, value, children...)."""
    names = []

    def count(number):
        return bytes([number]) if number < 64 else bytes([128 | number & 63, number >> 6])

    def node(name, value=None, *children):
        names.extend([name] * (name not in names))
        body = count(names.index(name) + 1)
        if isinstance(value, int):
            body += b"\3" + struct.pack("<i", value)
        else:
            body += b"\0" if value is None else b"\6" + count(len(value)) + value
        body += count(len(children)) + b"".join(node(*child) for child in children)
        return struct.pack("<I", len(body)) + body

    body = node(*tree)
    table = count(len(names)) + b"".join(count(len(name)) + name.encode() for name in names)
    return struct.pack("<4sBII", b"RELD", 1, 13, 13 + len(body)) + body + table


def tiles(values=()):
    grid = bytearray(WIDTH * HEIGHT)
    for (x, y), value in dict(values).items():
        grid[y * WIDTH + x] = value
    return HEADER + words(2, {0: WIDTH, 1: HEIGHT}) + grid


def lumps():
    box = bytearray(422)
    box[:5], box[305:347] = b"Hello", words(21, {11: -1, 12: -2})
    sprite = ("", None, ("type", b"Sprite"), ("sprtype", 4))
    collection = ("", None, ("extra", 3, ("int", 6), ("repeat", 2)), ("children", None, sprite))
    frames = ("frameset", None, ("w", 24), ("h", 30), ("frame",))
    hero = ("hero", 0, ("name", b"Bob"), ("stats_at_zero", None, ("stat", 0, ("value", 33))))
    return {
        "archinym.lmp": b"game\r\n",
        "binsize.bin": words(13, {4: 800, 5: 56, 6: 68, 8: 422, 9: 38, 10: 636, 12: 480}),
        "fixbits.bin": b"\xff\xff\x7f\xff",
        "game.gen": HEADER + words(500, {0: 1, 41: 1, 95: 22, 102: 1, 207: 1}),
        "game.hsp": write_program(for_engine(project_of(SCRIPTS).compile())),
        "game.say": bytes(422) + box,
        "game.tmn": bytes(84) + words(21, wide("Met the King!")) + words(21, wide("met the king")),
        "game.itm": words(240, wide("Sword")),
        "game.mn": b"\4Town".ljust(80, b"\0"),
        "game.t00": tiles(),
        "game.t01": tiles(),
        "game.p00": tiles({(4, 0): 2}),
        "game.n00": HEADER + words(19, {3: 3}),
        "game.l00": HEADER + words(1500, {0: 5, 300: 7, 600: 1}),
        "game.dox": words(300, {0: 9, 100: 10, 200: 1}) + words(300, {2: 3, 102: 5, 202: 1}),
        "game.d00": HEADER + words(1000, {200: 2, 400: 1}),
        "game.z00": reload(("", None, ("rows", None, ("y", 1, ("zone", 7, ("spans", b"\2\2")))))),
        "heroes.reld": reload(("heroes", None, hero)),
        "menus.bin": b"\4\0Main".ljust(56, b"\0"),
        "menuitem.bin": words(34, {0: 1, 22: 3, 23: 1}),
        "slicetree_0_0.reld": reload(collection),
        "walkabouts.rgfx": reload(("rgfx", None, ("spritesets", None, ("spriteset", 0, frames)))),
    }


_usual_lumps = cache(lumps)


def read(changes=(), *, format=22, general=(), lacks=(), unfixed=()):
    fixes = (1 << 32) - 1 - sum(1 << bit for bit in {Fix.ABANDONED, *unfixed})
    found = _usual_lumps() | {
        "game.gen": HEADER + words(500, {0: 1, 95: format, 198: 55} | dict(general)),
        "fixbits.bin": fixes.to_bytes(4, "little"),
        **dict(changes),
    }
    kept = [(name, data) for name, data in found.items() if name not in lacks]
    return read_game(RpgFile(parse_lumps(pack_lumps(kept), "game.rpg")))


def traced(data, body):
    program = project_of(f"plotscript, main, begin\n{body}\ngame over\nend").compile()
    data.general[General.NEW_GAME_SCRIPT] = data.trigger_for("main")
    return run_compiled(data, program).traces
