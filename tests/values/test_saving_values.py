"""Values through saves, and through edits of the scripts."""

import json

import pytest

import hspeak
from hspeak.api.saving.envelope import seal
from tests.embedding.samples import SAMPLES, SAVES, stored
from tests.values.support import Host

PARTY = (SAVES / "values.hss").read_text()


def moved(host, source):
    other = Host(source)
    other.restore(host.save())
    return other


def test_a_game_can_be_saved_at_every_tick():
    plain, host = Host(PARTY), Host(PARTY)
    plain.finish("main")
    host.start("main")
    while host.busy:
        data = host.save()
        json.loads(data, parse_constant=pytest.fail)
        host.restore(data)
        assert host.save() == data
        host.tick()
    assert host.lines == plain.lines
    assert host.lines[0] == (
        'party = [hero(name = "Al!", bag = ["Al0.5", "Bo0.5"]), '
        'hero(name = "Bo", bag = ["Al0.5", "Bo0.5"]), none], title = "1", far = inf, '
        "party[0] == leader = 1"
    )


def test_a_save_holds_what_is_shared_once():
    host = Host("""global variable(1, texts, 2, grid)
        script, main (variable(t, i), for (i, 1, 2000) do (t += "ten chars."), grid := [[1]]
        texts := list of(1000, t), for (i, 1, 1000) do (append(grid, grid[0])))""")
    host.finish("main")
    assert len(host.save()) < 60_000


def test_a_wait_keeps_its_arguments():
    def new():
        host = Host()

        @host.wait_command
        def ask(choices: list[str], who: hspeak.Record) -> str:
            return choices[1] + who.name

        host.load_string('define record(a, name = "c")\nscript, main (trace(ask(["a", "b"], a)))')
        return host

    first, second = new(), new()
    first.start("main"), first.tick()
    second.restore(first.save())
    second.finish()
    assert second.lines == ["bc"]


def test_a_record_gains_and_loses_fields_and_numbers_become_fractions():
    before = """define record(hero, name = "", hp = 1, old = "x", mood = 3)
        global variable(1, me, 2, speed, 3, sizes)
        script, main (me := hero("Al"), speed := 2, sizes := [1])"""
    after = """define record(hero, bag = [1], hp = 0.5, name = "", mood = "calm")
        global variable(1, me, 2, speed, 3, sizes)
        script, main (me := hero, speed := 2.5, sizes := [0.5])"""
    host = Host(before)
    host.finish("main")
    other = moved(host, after)
    assert repr(dict(other.globals)) == (
        """{'me': hero(bag = [1], hp = 1.0, name = "Al", mood = "calm"), """
        "'speed': 2.0, 'sizes': [1.0]}"
    )
    assert other.lines == ["0: `hero.mood` holds another kind now, so it has its default again"]
    assert moved(other, before.replace("hp = 1", "hp = 1.0")).globals["me"].old == "x"


@pytest.mark.parametrize(
    ("now", "problem"),
    [
        ("global variable(1, log)\nscript, main (log := 5)", "`log` holds a number now"),
        ('global variable(1, log)\nscript, main (log := "")', "`log` holds text now"),
        ("script, main ()\nscript, other ()", "there is no global `log`"),
    ],
)
def test_a_value_with_no_home_is_kept_for_the_next_save(now, problem):
    source = 'global variable(1, log)\nscript, main (append(log, "a"))\nscript, other ()'
    host = Host(source)
    host.finish("main")
    other = moved(host, now)
    assert other.lines == [f"0: {problem}: its value is kept for the next save"]
    assert moved(other, source).globals["log"] == ["a"]


def test_a_renamed_global_keeps_its_value():
    source = 'global variable(1, log, 2, same)\nscript, main (append(log, "a"))'
    host = Host(source)
    host.finish("main")
    assert moved(host, source.replace("log", "diary")).globals["diary"] == ["a"]
    host.reload(source.replace("log", "notes"))
    assert host.globals["notes"] == ["a"]


@pytest.mark.parametrize("edit", [('return("a")', "return([1])"), ('u := "b"', "u := 5")])
def test_a_script_whose_kinds_have_changed_is_not_carried_on(edit):
    source = """script, main (variable(t), t := first, trace value(t, second))
        script, first (return("a"))
        script, second (return(third))
        script, third (variable(u), u := "b", wait, return(u))"""
    host = Host(source)
    host.start("main"), host.tick()
    other = moved(host, source.replace(*edit))
    assert ["could not be carried on" in it for it in other.lines] == [True]
    assert not other.running


@pytest.mark.parametrize("spoilt", ['["list",[1,"x"]]', '["dict",[]]', '["list",[{"#":999}]]'])
def test_a_list_that_holds_the_wrong_thing_never_reaches_a_script(spoilt):
    host = Host("script, main (variable(a), a := [1, 77], wait, trace value(a[1] + 1))")
    host.start("main"), host.tick()
    text = host.save()
    assert '["list",[1,77]]' in text
    data = seal(json.loads(text.replace('["list",[1,77]]', spoilt))["body"], "Machine")
    try:
        assert [it.code for it in host.restore(data)] == ["not-restored"]
    except hspeak.SaveError as error:
        assert error.code == "damaged"


LAMP = """script, lamp, name = "a", begin
    variable(seen)
    subscript, on poke (append(seen, name), wait, append(seen, "later"))
end"""


def test_an_instance_keeps_its_values_and_shares_them_with_its_scripts():
    host = Host(LAMP)
    host.place("lamp").send("poke"), host.tick()
    other = moved(host, LAMP.replace('name = "a"', 'name = "a", tags = ["new"]'))
    other.finish()
    assert dict(other.instances[0]) == {"name": "a", "tags": ["new"], "seen": ["a", "later"]}


def test_a_reload_cannot_change_a_kind_that_is_in_use():
    source = LAMP + '\nglobal variable(1, title), define record(a, n)\nscript, b (title := "")'
    lamp = (host := Host(source)).place("lamp")
    for edit in ('title := ""', "title := 1"), ("a, n", 'a, n = ""'):
        with pytest.raises(hspeak.CompileError, match="already holds"):
            host.reload(source.replace(*edit))
    edited = source.replace('"a"', "1").replace('"later"', "2")
    with pytest.raises(hspeak.CompileError, match="`name` already holds text"):
        host.reload(edited)
    lamp.remove()
    host.reload(edited)


def test_a_global_that_nothing_has_set_can_still_be_given_a_kind():
    host = Host("global variable(1, title)\nscript, a (trace value(title))")
    host.load_string('script, b (title := "x")')
    host.finish("b"), host.finish("a")
    assert host.lines == ['title = "x"']


def test_old_code_calls_the_new_script_that_takes_its_kinds_and_shares_records_with_it():
    loop = """global variable(1, me)
        script, main (me := hero, while (true) do (show(1), show("a"), trace(name), wait))\n"""
    host = Host(
        loop
        + """define record(hero, hp)
        script, show, it (trace("old " + it))
        script, name (return("Al"))"""
    )
    host.start("main"), host.tick()
    host.reload(
        loop.replace("trace(name)", "name")
        + """define record(hero, hp, mp = 5)
        script, show, it, more = "!" (trace("new " + it + more + me.mp))
        script, name (return([1]))"""
    )
    host.tick()
    assert host.lines == ["old 1", "old a", "Al", "new 1!5", "new a!5", "Al"]
    assert repr(host.globals["me"]) == "hero(hp = 0, mp = 5)"


def test_a_version_1_save_s_arrays_are_lists_even_once_other_scripts_have_been_upgraded():
    sample = SAMPLES["arrays-in-waits"]()
    game = sample.machine
    game.load_string('script, upgraded (title += "!", scores := [1])')
    assert sample.restore(stored("arrays-in-waits", 1)) == []
    sample.play(6)
    assert dict(game.globals) == {"title": "Hi", "scores": [4, 0, 9], "same": [4, 0, 9]}
    sample.play(9)
    assert (game.globals["scores"][:2], game.running) == ([0, 0], [])
