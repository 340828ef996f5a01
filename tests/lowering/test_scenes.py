"""Branches, `finally`, claims, skipping and a map's scripts are the same once lowered."""

import pytest

from compat.data.words import General
from hspeak.language.compiler.program import compile_program
from hspeak.targets.hs.reader import read_program
from hspeak.targets.hs.writer import for_engine, write_program
from tests.compiler.support import LIBRARY
from tests.lowering.support import Both
from tests.rules.support import VILLAGE, by_tick, source_of
from tests.rules.test_branches import LATE_BOXES, LEFT_BOX, STORIES
from tests.rules.test_claims import CLAIMS, WATCH
from tests.rules.test_finally import AUTORUN, KILLS, RESET, ROAMER, WALKER
from tests.rules.test_skipping import TOWN
from tests.support import project_of, run_compiled


def check(bodies, toml=None, rest="", **options):
    """Lowering is slow, so one game has them all, and its starting money chooses."""
    cases = "\n".join(f"case ({at}) do ({body})" for at, body in enumerate(bodies))
    both = Both(source_of(f"switch (party money) do (\n{cases}\n)", rest), toml)
    for at, body in enumerate(bodies):
        both.data.general[General.START_MONEY] = at
        original, lowered = both.play(**options)
        assert (body, lowered.timed) == (body, original.timed)
        assert lowered.told("box", "box-closed") == original.told("box", "box-closed")
        assert bool(lowered.game.world.menus.stack) == bool(original.game.world.menus.stack)


def test_branches():
    scene = 'h := new script(new script(wait(2), "child"), together(do(wait(2), "branch")))'
    others = [
        f"{scene}, pause script(h), wait(3), resume script(h)",
        f"{scene}, pause script(h, true), wait(3), resume script(h, true)",
        f'{scene}, finally("no"), wait, exit all scripts',
        'together(show text box(1), show text box(2)), wait for text box, "read"',
        "say(first of(wait for key, wait(30)))",
    ]
    check([body for body, _ in STORIES] + others, VILLAGE)


def test_a_box_that_a_branch_leaves_to_its_caller():
    check([LEFT_BOX], LATE_BOXES)


def test_a_queued_box_stays_behind_that_of_an_npc_which_its_script_uses():
    talker = "new script(show text box(1), wait for text box)"
    check(
        [f"{talker}, show text box(2), {use}" for use in ("use NPC(1)", "together(use NPC(1))")],
        VILLAGE,
    )


def test_finally():
    check(
        [RESET, *(body for body, _ in KILLS)],
        rest='script, inner (finally("inner"), wait(9))',
        ticks=4,
    )


def test_claims():
    killed = "h := new script(blocking script, suspend player, wait(9)), kill script(h)"
    check([f"{body}, {WATCH}" for body in (killed, *dict(CLAIMS))])


def test_a_map_s_scripts():
    ways = "teleport to map(1)", "use door(0)", "blocking script, teleport to map(1)"
    bodies = [f"{script}, {leave}" for script in (ROAMER, WALKER) for leave in ways]
    check(bodies, AUTORUN, 'plotscript, arrive ("autorun")', ticks=5)


def test_skipping():
    moves = "walk NPC(0, east, 9), walk hero(0, east, 9), pan camera(east, 9), wait(99)"
    boxes = "new script(show text box(1), wait for text box), show text box(4), wait for text box"
    scenes = moves, boxes, "show text box(4), wait(9)", "wait(8)", "say(skippable(wait(9)))"
    told = "NPC pixel x(0)", "hero pixel x(0)", "camera pixel x", "current text box", "check tag(6)"
    bodies = [f"say(skippable({it})), wait(20), say({'), say('.join(told)})" for it in scenes]
    check(bodies, TOWN, keys="8 tap esc", ticks=40)


def test_a_game_carries_only_the_parts_that_it_uses():
    text = Both(source_of("new script(suspend player, wait), together(wait)")).text
    assert "mt:start branch" in text
    assert not any(f"script, mt:{it}," in text for it in ("arm", "skip", "end map scripts"))


@pytest.mark.parametrize(
    ("job", "expected"),
    [
        ('for (g, 1, 3) do (finally("a")), finally("b"), wait, exit returning(7)', "1: b a 7"),
        ('finally("a"), do (do (break(g + 3)), "no"), finally("no")', "0: a 0"),
        ('finally("a"), finally("b", exit script, "no"), return(2)', "0: b a 2"),
        ('subscript, part (finally("a"), h := 3), finally("b"), part, return(h)', "0: a b 3"),
        ('set timer(0, 2, 1, @raise), wait until(g), "on"', "3: on 0"),
    ],
)
def test_in_legacy_mode_a_compiled_file_needs_no_dispatcher(job, expected):
    project = project_of(source_of("say(job)", f"script, job ({job}), plotscript, raise (g := 1)"))
    program = compile_program(project.sources, LIBRARY)
    written = read_program(write_program(for_engine(program)), "main.hs")
    for each in (program, written):
        assert by_tick(run_compiled(project.data, each, legacy=True).timed) == expected
