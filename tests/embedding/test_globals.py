"""A global's value stays with its name."""

import pytest

import hspeak
from hspeak import SaveError
from hspeak.cli.main import main


def values(machine):
    return dict(machine.globals)


def test_a_new_global_does_not_take_over_an_unloaded_one(make, lines):
    text = (
        "global variable(1, gold)\nscript, miner (while (true) do (trace value(gold += 1), wait))"
    )
    machine = make(text)
    machine.start("miner")
    machine.tick()
    machine.unload("<string 1>")
    name = machine.load_string("global variable(1, lives)")
    machine.tick()
    assert values(machine) == {"lives": 0}
    assert machine.restore(machine.save()) == []
    machine.tick()
    machine.globals["lives"] = 9
    machine.load_string("global variable(1, keys)", name)
    assert values(machine) == {"keys": 0}
    machine.load_string("global variable(1, lives, 2, gold)", name)
    machine.tick()
    assert (values(machine), lines[-1][-3:]) == ({"lives": 9, "gold": 4}, "= 4")


def test_a_global_that_an_edit_renames_keeps_its_value_for_old_code_too(make):
    machine = make("global variable(1, gold)\nscript, miner (while (true) do (gold += 1, wait))")
    machine.start("miner")
    for text in ("1, money", "2, money, 1, keys"):
        machine.tick()
        machine.reload(f"global variable({text})")
    machine.tick()
    assert values(machine) == {"money": 3, "keys": 0}


def test_the_host_cannot_declare_a_global_over_a_script_s(make):
    machine = make("global variable(50000, mine)")
    with pytest.raises(hspeak.UsageError, match="already `mine`"):
        machine.declare_global("gold")


def declared_game(make, text):
    game = make(kind=hspeak.Game)
    for name, value in {"lives": 3, "title": "Hi", "bag": [4]}.items():
        game.declare_global(name, value)
    game.load_string(text)
    return game


def run(game, script):
    game.start(script)
    for _ in range(3):
        game.tick()


def test_a_reset_gives_the_host_s_globals_their_declared_values(make):
    spoil = 'lives := 1, g := 1, title := "x", write array(bag, 0, 0), reset game'
    game = declared_game(make, f"global variable(1, g)\nscript, spoil ({spoil})")
    run(game, "spoil")
    assert values(game) == {"lives": 3, "g": 0, "title": "Hi", "bag": [4]}


def test_a_save_slot_keeps_the_host_s_globals_and_follows_renumbering(make):
    scripts = "script, keep (lives := 0, save in slot(1))\nscript, back (load from slot(1))"
    game = declared_game(make, f"global variable(1, gold, 2, gone)\n{scripts}")
    game.globals["gold"], game.globals["gone"] = 5, 6
    run(game, "keep")
    game.load_string(f"global variable(3, gold, 1, a, 2, b)\n{scripts}", "<string 1>")
    game.globals["lives"] = game.globals["gold"] = 9
    run(game, "back")
    wanted = {"lives": 0, "title": "Hi", "gold": 5, "a": 0, "b": 0}
    assert values(game).items() >= wanted.items()


@pytest.mark.parametrize("kind", [hspeak.Machine, hspeak.Game])
@pytest.mark.parametrize("text", [None, "global variable(1, fuel)\nscript, race (wait(9))"])
def test_another_game_s_save_is_refused(make, kind, text):
    def machine(text):
        made = make(kind=kind)
        made.declare_global("volume")
        made.load_string(text or "")
        return made

    other, ours = machine("global variable(1, gold)\nscript, quest ()"), machine(text)
    before = ours.save()
    with pytest.raises(SaveError, match=r"another game.*`quest`") as caught:
        ours.restore(other.save())
    assert (caught.value.code, ours.save()) == ("other-game", before)
    assert ours.restore(machine(None).save()) == []


def test_two_compiled_games_are_not_one_for_having_the_same_library(tmp_path):
    def game(name):
        source = tmp_path / f"{name}.hss"
        source.write_text(
            f"script, hsd:helper ()\nplotscript, {name} (hsd:helper, wait for menu(1))"
        )
        assert main(["-d", str(source)]) == 0
        return hspeak.Game(source.with_suffix(".hs"), on_problem=lambda _: None)

    with pytest.raises(SaveError, match="`quest`"):
        game("race").restore(game("quest").save())


def test_what_has_no_home_is_reported_and_kept_for_the_next_save(make):
    def full():
        machine = make()
        machine.declare_global("lives", 3), machine.declare_global("title", "Hi")
        machine.load_string("global variable(1, gold)")
        machine.load_string(
            "global variable(2, gems, 3, pet)\nscript, lamp, n (subscript, on x ())"
        )
        return machine

    first, second, third = full(), make(), full()
    second.declare_global("volume", 7), second.declare_global("name", "Al")
    second.load_string("global variable(1, gold)"), second.load_string("global variable(2, fuel)")
    for name, value in {"gold": 1, "gems": 2, "pet": frozenset("a"), "lives": 0}.items():
        first.globals[name] = value
    first.globals["title"], second.globals["fuel"] = "Bye", 8
    first.place("lamp", n=6), first.tick()
    problems = second.restore(first.save(min), frozenset)
    assert [(it.code, it.message.split("`")[1]) for it in problems] == [
        ("no-home", name) for name in ("gems", "pet", "title", "lamp")
    ]
    assert second.problems == problems
    assert values(second) == {"volume": 7, "name": "Al", "gold": 1, "fuel": 0}
    third.restore(second.save(min), frozenset)
    assert values(third) == values(first)
    assert (third.lookup(third.globals["pet"]), third.instances[0]["n"]) == ({"a"}, 6)


def test_a_renamed_global_keeps_its_value_in_a_restore_which_says_so(make):
    old, new = (make(f"global variable(1, {it}, 2, keys)") for it in ("gold", "money"))
    old.globals["gold"] = 5
    (problem,) = new.restore(old.save())
    assert (values(new), "given to `money`" in problem.message) == ({"money": 5, "keys": 0}, True)
    new.globals["money"] = 6
    old.restore(new.save())
    assert values(old) == {"gold": 5, "keys": 0}


def rich_game(make, kind, more=""):
    game = make(f"global variable(1, gold)\nplotscript, main (gold := 50, wait(9)){more}", kind)
    game.start("main")
    game.tick()
    return game


@pytest.mark.parametrize("kind", [hspeak.Machine, hspeak.Game])
def test_a_script_s_name_alone_does_not_make_it_the_same_game(make, kind):
    ours = make("global variable(1, lives)\nplotscript, main (lives := 3)", kind)
    with pytest.raises(SaveError, match=r"another game.*`main`.*`gold`"):
        ours.restore(rich_game(make, kind).save())
    assert values(ours) == {"lives": 0}


def test_scripts_names_alone_give_no_value_to_another_global(make):
    more = "\nscript, intro ()"
    ours = make(f"global variable(1, lives)\nplotscript, main (lives := 3){more}")
    problems = ours.restore(rich_game(make, hspeak.Machine, more).save())
    assert [each.code for each in problems] == ["not-restored", "no-home"]
    assert values(ours) == {"lives": 0}


def test_a_script_that_is_unchanged_but_for_a_global_s_name_shows_a_renaming(make):
    ours = make("global variable(1, money)")
    ours.load_string("plotscript, main (money := 50, wait(9))")
    ours.restore(rich_game(make, hspeak.Machine).save())
    assert values(ours) == {"money": 50}
