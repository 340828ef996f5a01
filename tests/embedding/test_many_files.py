"""Folders, several sources at once, the cache, and compiling only what has changed."""

import random

import pytest

import hspeak
from hspeak.api import builds, loading

ARGUMENTS = ["1", "2.5", '"x"', "[]", "[1]", "limit", "gold", "name", "[0.5]", "none"]
STATEMENTS = [
    "trace value(a)",
    "trace value(a / 2)",
    "return(a)",
    "return(@{script})",
    "trace value({script}({argument}))",
    "{script}({argument})",
    "{script}({argument})",
    "{script}(a)",
    "wait",
    "gold := {argument}",
    "name := {argument}",
    "trace value(gold, limit)",
    "append(bag, {argument})",
    "trace value(foe(3).hp)",
    "finally({script}(1))",
    "new script(trace value(a))",
    "variable(limit)",
]
DECLARATIONS = [
    "global variable(1, gold)",
    "global variable(2, name)",
    "global variable(3, gold)",
    "define constant(4, limit)",
    "define constant(5, limit)",
    "define record(foe, hp = 1)",
    "define record(foe, hp = 1.5)",
    "include, common.hsi",
]


def random_file(luck, number):
    lines = luck.sample(DECLARATIONS, luck.choice([0, 0, 0, 1]))
    for letter in "pq":
        callees = [f"{it}{at}" for at in range(number) for it in "pq"] + [f"p{number}"] * (
            letter == "q"
        )
        fillings = {"script": luck.choice(callees or ["abs"]), "argument": luck.choice(ARGUMENTS)}
        body = [it.format(**fillings) for it in luck.sample(STATEMENTS, luck.randrange(3))]
        default = luck.choice(["0", "0", "0", "0.5", '""'])
        lines.append(f"script, {letter}{number}, a = {default} ({', '.join(body)})")
    return "\n".join(lines)


def history(seed, folder):
    """What comes of each of some random loads, edits and unloads."""
    luck, seen = random.Random(seed), []
    machine = hspeak.Machine(on_trace=seen.append, on_problem=id, include_folder=folder)
    machine.declare_global("bag", [])
    machine.load_string("\n".join(DECLARATIONS[at] for at in luck.sample([0, 1, 3, 5], 3)))
    for _ in range(25):
        number = luck.randrange(4)
        try:
            if luck.random() < 0.1:
                machine.unload(f"file {number}")
            else:
                machine.load_string(random_file(luck, number), f"file {number}")
        except hspeak.Error as error:
            seen.append(str(error))
            continue
        for name, settings in sorted(machine.scripts.items()):
            if not name.startswith("q") or any(each.kind is not int for each in settings):
                continue
            machine.start(name, 7)
        machine.tick()
        seen.append(sorted(map(repr, machine.globals.items())))
    return seen


def test_compiling_some_files_comes_to_the_same_as_compiling_all(tmp_path, monkeypatch):
    (tmp_path / "common.hsi").write_text("script, shared (trace value(9))")
    recompile, partly = loading.Loader._recompile, []

    def counting(loader, loaded):
        partly.append(build := recompile(loader, loaded))
        return build

    monkeypatch.setattr(loading.Loader, "_recompile", counting)
    histories = [history(seed, tmp_path) for seed in range(25)]
    assert sum(map(bool, partly)) > 100
    monkeypatch.setattr(loading.Loader, "_recompile", lambda *_: None)
    for seed, expected in enumerate(histories):
        assert history(seed, tmp_path) == expected, seed


@pytest.fixture
def level(tmp_path):
    (folder := tmp_path / "level" / "people").mkdir(parents=True)
    (folder.parent / "main.hss").write_text("script, main (greet(1))\nscript, last (show(2))")
    (folder / "ann.hss").write_text("include, words.hsi\nscript, greet, n (show(n + extra), last)")
    (folder.parent / "words.hsi").write_text("define constant(10, extra)")
    (folder.parent / "test_main.hss").write_text("script, test it (no such command)")
    return folder.parent


def new_machine():
    machine, shown = hspeak.Machine(), []
    machine.command(lambda number: shown.append(number), "show")

    def play():
        shown.clear()
        machine.start("main")
        machine.tick()
        return shown

    return machine, play


def test_sources_that_call_each_other_load_together(level):
    machine, play = new_machine()
    (level / "people/words.hsi").write_text("define constant(20, extra)")
    files = [level / "main.hss", level / "people/ann.hss"]
    with pytest.raises(hspeak.CompileError):
        machine.load(files[0])
    assert machine.load(*files) == [*map(str, files)]
    assert play() == [21, 2]


def test_a_folder_follows_its_files(level):
    machine, play = new_machine()
    name = machine.load(level)
    assert (play(), machine.reload()) == ([11, 2], False)

    (level / "people/bob.hss").write_text("script, wave (show(")
    with pytest.raises(hspeak.CompileError):
        machine.reload()
    assert machine.reload() is False
    (level / "people/bob.hss").write_text("script, wave (show(3))")
    assert machine.reload() and "wave" in machine.scripts
    (level / "people/bob.hss").unlink()
    assert machine.reload() and "wave" not in machine.scripts

    machine.unload(name)
    assert (machine.scripts, machine.reload()) == ({}, False)


def test_a_folder_with_no_sources_is_refused(tmp_path):
    with pytest.raises(hspeak.LoadError, match=r"no \.hss file"):
        hspeak.Machine().load(tmp_path)


def test_the_cache_knows_the_files_and_the_commands(level, monkeypatch):
    compiles, compile_program = [], builds.compile_program
    monkeypatch.setattr(
        builds,
        "compile_program",
        lambda *it, **more: compiles.append(1) or compile_program(*it, **more),
    )

    def load(prepare=id):
        compiles.clear()
        machine, play = new_machine()
        prepare(machine)
        machine.load(level)
        return machine, play(), len(compiles)

    assert load()[1:] == ([11, 2], 1)
    machine, *cached = load()
    assert cached == [[11, 2], 0]
    (level / "words.hsi").write_text("define constant(30, extra)")
    assert machine.reload()
    assert load()[1:] == ([31, 2], 1)
    with pytest.raises(hspeak.CompileError):
        load(lambda it: it.declare_global("n"))


def test_libraries_with_prefixes_do_not_clash():
    class Library:
        def __init__(self, number):
            self._number = number

        def count_up(self) -> int:
            return self._number

    machine = hspeak.Machine()
    machine.add_library(Library(1), "ui")
    machine.add_library(Library(20), prefix="sound:")
    machine.load_string("script, main (return(ui:count up + sound: count up))")
    main = machine.start("main")
    machine.tick()
    assert main.result == 21


def test_a_setting_gives_its_kind():
    machine = hspeak.Machine()
    machine.load_string('script, lamp, n, text = "", speed = 0.5, words = ["a"] (wait)')
    assert [it.kind for it in machine.scripts["lamp"]] == [int, str, float, list[str]]


@pytest.mark.parametrize("reloads", [1, 2])
def test_running_callers_are_rebuilt_when_a_script_that_they_call_comes_to_wait(reloads):
    traces = []
    machine = hspeak.Machine(on_trace=traces.append)
    main = """script, main (variable(n), subscript, more (n += twice(n + 1))
        finally(trace value(n))
        together(do(more, wait(3), more), wait), n += twice(1))
        script, twice, x ({}, return(2 * x))"""
    machine.load_string(main.format("x += 0"))
    machine.start("main")
    machine.tick()
    for body in ["x += 0 * x", "wait(2)"][-reloads:]:
        machine.reload(main.format(body))
    machine.play(99)
    assert (traces, machine.problems, machine.ticks) == (["n = 10"], [], 8)
