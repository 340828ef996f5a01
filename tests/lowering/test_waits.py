"""Each wait is polled in a lowered game, and must wake in the tick in which the engine's would."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.lowering.support import Both, main

WORLD = """
[maps.0.npcs.0]
at = [5, 5]
[maps.0.npcs.1]
at = [9, 9]
movement = "wander"
[maps.1]
[boxes.1]
[boxes.2]
after = 1
[menus.1]
allow-gameplay = true
"""
SET_UP = """
  variable(box, sprite, menu)
  box := create container
  sprite := load hero sprite(0)
"""
#: Things that set the world moving, and the waits for them. `{}` is a small number.
DEEDS = [
    "walk hero(0, down, {}), wait for hero(0)",
    "walk hero(1, right, {}), wait for hero(1)",
    "walk hero(0, right, {}), wait for hero(2)",
    "suspend caterpillar, wait for hero({})",
    "walk npc(0, right, {}), wait for npc(0)",
    "pathfind npc to(0, {}, 4), wait for all",
    "pathfind npc to(0, {}, 4), cancel npc walk(0), walk npc(0, up), wait for all",
    "npc chases npc(0, 1, true, {} + 1), wait({}), wait for all",
    "suspend npcs, walk npc(1, up, {}), wait for all",
    "pan camera(down, {}, 10), wait for camera",
    "pan camera(right, {}, 5), wait for all",
    "move slice by(box, 9, 9, {} + 1), wait for slice(box)",
    "wait({}), free slice(box), box := create container",
    "dissolve sprite(sprite, 0, {} + 2), wait for dissolve(sprite)",
    "dissolve sprite(sprite, 0, 9, {}, false, false), wait for dissolve(sprite)",
    "trace value(wait for key)",
    "trace value(wait for key(cancel key))",
    "wait for scancode(key:A)",
    "show text box({}, mod, 3), wait for text box",
    "suspend box advance, wait({}), wait for text box, resume box advance",
    "menu := open menu(1, true), new script(wait({}), close menu(top menu)), wait for menu(menu)",
    "wait({} -- 1)",
]
deeds = st.builds(
    lambda deed, size: deed.replace("{}", size), st.sampled_from(DEEDS), st.sampled_from("1230")
)
presses = st.dictionaries(
    st.integers(0, 60), st.sampled_from(["use", "a", "cancel", "alt"]), max_size=12
)


def game_of(scripts):
    blocks = [
        "".join(f"{deed}\ntrace value({100 * number + at})\n" for at, deed in enumerate(script))
        for number, script in enumerate(scripts)
    ]
    return Both(
        main(SET_UP + "".join(f"new script(\n{each})\n" for each in blocks)), WORLD, full=True
    )


@settings(max_examples=settings().max_examples // 16)
@given(st.lists(st.lists(deeds, min_size=2, max_size=5), min_size=2, max_size=4), presses)
def test_scripts_that_wait_for_the_world_together(scripts, presses):
    keys = "\n".join(f"{tick} press {key}" for tick, key in sorted(presses.items()))
    original, lowered = game_of(scripts).play(keys=keys, ticks=80, faults=True)
    assert lowered.timed == original.timed


def test_every_wait_in_turn_with_no_player():
    script = [deed.replace("{}", "2") for deed in DEEDS]
    assert len(game_of([script]).agreed()) == len(DEEDS) + 2


def test_a_bad_argument_is_reported_and_does_not_wait():
    calls = ["wait for hero(4)", "wait for key(999)", "wait for slice(5)", "teleport to map(9)"]
    calls += ["wait for dissolve(create container)", "wait for script(current script)"]
    quiet = "trace value(fight formation(-1), use npc(7), wait for npc(-999), load from slot(3))"
    original, lowered = Both(main("\n".join([*calls, quiet]))).play(faults=True)
    assert lowered.timed == original.timed
    assert [tick for tick, _ in lowered.timed] == [0]
    assert len(lowered.faults) == len(original.faults) == len(calls)


def test_a_game_whose_scripts_all_await_an_absent_player_comes_to_rest():
    body = "new script(wait for key), new script(show text box(1), wait for text box)"
    body += ", new script(show text box(2), use npc(0)), trace value(1), wait for child scripts"
    lowered = Both(main(body), WORLD).play(keys="")[1]
    assert (lowered.traces, lowered.game.ticks) == (["1 = 1"], 2)
