"""Tables of small scripts that check what commands do.

A row's `assert` lines must hold, and a line must give a script error if and only if it ends in
`# error`. Variables of one letter need no declaring.
"""

import re
from functools import cache

import pytest

from compat.files.lumps import pack_lumps, parse_lumps
from compat.files.rpg.file import RpgFile
from compat.files.rpg.game import read_game
from tests.rpg import games
from tests.support import run


def table_test(rows, toml=None, *, rest="", **options):
    """A test for each row. They are compiled together, and each is played in a new game."""
    scripts = [_script(number, body) for number, body in enumerate(rows.values())]
    cases = "\n".join(f"case ({number}) row {number}" for number in range(len(rows)))
    main = f"""plotscript, main, row, begin
        switch (row) do ({cases})
        trace value(row)
        if (row < {len(rows) - 1}) then (reset game(row + 1)) else (game over)
    end"""
    source = "\n".join([main, *scripts, rest])
    lines = source.splitlines()

    @cache
    def played():
        return run(source, toml, legacy=True, faults=True, **options)

    @pytest.mark.parametrize("name", rows)
    def test(name):
        number = list(rows).index(name)
        assert f"row = {number}" in played().traces, "this row, or one before it, never ended"
        # A row ends in the tick before the next begins.
        ends = [-1, *(tick for tick, text in played().timed if text.startswith("row = "))]
        faults = [
            (lines[_authors_line(each) - 1].strip(), each.message, each.cause)
            for each in played().faults
            if ends[number] < each.tick <= ends[number + 1]
        ]
        refused = [line.strip() for line in rows[name].splitlines() if line.endswith("# error")]
        assert [line for line, _, _ in faults] == refused, faults
        assert [each for each in faults if each[2] or "assertion failed" in each[1]] == []

    return test


def read_rpg(changes):
    """The data of the small test game, with these lumps added or replaced."""
    lumps = parse_lumps(pack_lumps((games.lumps() | changes).items()), "game.rpg")
    return read_game(RpgFile(lumps))


def _script(number, body):
    assert "assert(" in body
    names = sorted(set(re.findall(r"\b([a-z]) :=", body)))
    declared = f"variable({', '.join(names)})" if names else ""
    return f"script, row {number}, begin\n{declared}\n{body}\nend"


def _authors_line(fault):
    return next(call.line for call in fault.calls if not call.in_library)
