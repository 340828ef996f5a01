"""Scripts that are shipped with no source."""

import json
import random
import zlib
from contextlib import suppress

import pytest

import hspeak
from hspeak.targets.precompiled.layout import HEADING

SOURCE = """# A secret comment.
define constant(3, lives)
define record(foe, name = "imp", hp = [1.5])
global variable(1, foes, 2, count)

script, twice, x (return(x + x))

script, main, begin
  variable(i, f)
  subscript, add one (count += 1)
  finally(say("done"))
  for (i, 1, lives) do (append(foes, foe("n" + i)))
  together(add one, do(wait, say(twice("ab"))))
  for each(f, foes) do (switch(f.name) do (case("n1") say(f.name), else(say("" + twice(i)))))
  run script by id(@twice, 1)
  new script(wait(2), say("" + foes[9].hp[0] * pace))
  while (true) do (if (count > 0) then (break) else (continue))
end

script, lamp, speed = 0.5, begin
  subscript, on poke (say("" + speed))
end
"""


def new_machine(kind=hspeak.Machine, pace=2, **options):
    said = []
    machine = kind(on_problem=lambda it: said.append((it.code, it.line, it.column)), **options)

    @machine.command
    def say(text: str) -> None:
        said.append(text)

    machine.declare_constant("pace", pace)
    return machine, said


def play(machine, ticks=5):
    machine.place("lamp").send("poke")
    if not isinstance(machine, hspeak.Game):
        machine.start("main")
    for _ in range(ticks):
        machine.tick()


@pytest.fixture
def shipped(tmp_path):
    machine, _ = new_machine()
    machine.load_string(SOURCE, tmp_path / "secret folder" / "level.hss")
    machine.write_precompiled(path := tmp_path / "game.hsc")
    return path


@pytest.mark.parametrize(
    ("kind", "options"), [(hspeak.Machine, {}), (hspeak.Game, {"multitasking": True})]
)
def test_they_do_what_their_source_does(tmp_path, kind, options):
    (first, expected), (second, said) = new_machine(kind, **options), new_machine(kind, **options)
    first.load_string(SOURCE + 'script, keep (string to globals("a", 9, 1))' * bool(options))
    first.write_precompiled(tmp_path / "game.hsc")
    second.load(tmp_path / "game.hsc")
    play(first), play(second)
    assert said == expected and {"abab", "8", "done", ("script-error", 16, 36)} <= set(said)


def test_they_hold_no_comment_or_folder(shipped):
    assert b"secret" not in zlib.decompress(shipped.read_bytes().removeprefix(HEADING))


def test_a_save_goes_from_the_source_to_them(shipped):
    (first, expected), (second, said) = new_machine(), new_machine()
    first.load_string(SOURCE)
    second.load(shipped)
    play(first, 1)
    assert second.restore(first.save()) == []
    expected.clear()
    play(first), play(second)
    assert said == expected


def test_a_source_can_be_loaded_beside_them(shipped):
    machine, said = new_machine()
    machine.load(shipped)
    machine.load_string('script, extra (say(twice("z") + lives + foe().name))', "mod")
    with pytest.raises(hspeak.CompileError):
        machine.reload("script, twice ()", "mod")
    machine.start("extra")
    machine.tick()
    assert said == ["zz3imp"]


def refusal(path, machine=None):
    with pytest.raises(hspeak.LoadError) as caught:
        (machine or new_machine()[0]).load(path)
    assert str(path) in str(caught.value)
    return caught.value.code, str(caught.value).rpartition(": ")[2]


def test_stale_ones_are_refused(shipped):
    assert refusal(shipped, new_machine(pace=3)[0]) == ("stale", "`pace` is not declared as it was")
    assert refusal(shipped, hspeak.Machine())[0] == "stale"
    shipped.write_bytes(shipped.read_bytes().replace(HEADING, b"hspeak scripts 0.0.1\n"))
    assert refusal(shipped) == ("stale", "another release of hspeak wrote it")


def test_the_same_scripts_cannot_be_loaded_twice(shipped):
    machine, _ = new_machine()
    machine.load(shipped)
    (copy := shipped.with_name("copy.hsc")).write_bytes(shipped.read_bytes())
    assert refusal(copy, machine)[0] == "name-taken"


def test_damaged_ones_are_refused(shipped):
    whole = shipped.read_bytes()
    for data in b"", SOURCE.encode(), whole[:-1], whole[:99] + b"?" + whole[100:]:
        shipped.write_bytes(data)
        assert refusal(shipped)[0] == "damaged"


def leaves(holder):
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield from leaves(value) if isinstance(value, dict | list) else [(holder, key)]


def test_nothing_in_one_can_become_python(shipped):
    contents = json.loads(zlib.decompress(shipped.read_bytes().removeprefix(HEADING)))
    places = [each for key in ("names", "scripts", "nodes") for each in leaves(contents[key])]
    for holder, key in random.Random(1).sample(places, 150):
        kept, holder[key] = holder[key], "core.trace('escaped')"
        shipped.write_bytes(HEADING + zlib.compress(json.dumps(contents).encode()))
        holder[key], traced = kept, []
        machine, _ = new_machine(on_trace=traced.append)
        with suppress(hspeak.Error):
            machine.load(shipped)
            play(machine)
        assert traced == []
