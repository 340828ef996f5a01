import os
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from hspeak import CompileError, Game, LoadError, Machine, UsageError

LOOP = "script, main (while (true) do (step, new script(step), run script by id(@step), wait))\n"


def test_running_scripts_carry_on_and_their_new_calls_use_the_new_code(make, lines):
    machine = make(f"global variable(1, gold)\n{LOOP}script, step (trace value(1))")
    machine.globals["gold"] = 5
    machine.start("main")
    machine.tick()
    with pytest.raises(CompileError):
        machine.reload("script, main (oops)")
    machine.reload(
        "global variable(2, gold)\nscript, first ()\nscript, step, n = 0 (trace value(gold), wait)"
    )
    for _ in range(2):
        machine.tick()
    assert lines == ["1 = 1"] * 3 + ["gold = 5"] * 3
    assert machine.problems == []


def test_loading_can_be_repeated_and_undone(make):
    machine = make("script, one (return(1))")
    name = machine.load_string("script, two (return(one + 1))")
    with pytest.raises(CompileError, match="one"):
        machine.unload("<string 1>")
    script = machine.start("two")
    machine.unload(name)
    machine.tick()
    assert script.result == 2
    with pytest.raises(UsageError):
        machine.start("two")


def test_text_can_be_named_by_a_path(make, tmp_path):
    machine, path = make(), tmp_path / "level.hss"
    assert machine.load_string("script, one ()", path) == str(path)
    machine.reload("script, two ()", path)
    assert list(machine.scripts) == ["two"]


def test_reloading_reads_only_what_has_changed_and_reports_a_mistake_once(make, tmp_path):
    def write(name, text, stamps=iter(range(1, 99))):  # noqa: B008
        (tmp_path / name).write_text(text)
        os.utime(tmp_path / name, (0, next(stamps)))

    def value():
        script = machine.start("main")
        machine.tick()
        return script.result

    machine = make()
    write("main.hss", "include, part.hss\nscript, main (return(n))")
    write("part.hss", "define constant(1, n)")
    write("other.hss", "")
    machine.load(tmp_path / "main.hss")
    machine.load(tmp_path / "other.hss")
    assert not machine.reload()
    write("part.hss", "define constant(m, n)")
    with pytest.raises(CompileError):
        machine.reload()
    assert (machine.reload(), value()) == (False, 1)
    write("part.hss", "define constant(2, n)")
    assert (machine.reload(), value()) == (True, 2)
    with pytest.raises(LoadError, match="no file called"):
        machine.load(tmp_path / "missing.hss")


def test_a_file_that_is_replaced_by_one_of_the_same_time_and_size_is_reloaded(make, tmp_path):
    for name in "ab":
        (tmp_path / name).write_text(f"script, {name} ()")
        os.utime(tmp_path / name, (0, 0))
    machine = make()
    machine.load(tmp_path / "a")
    (tmp_path / "b").replace(tmp_path / "a")
    assert (machine.reload(), list(machine.scripts)) == (True, ["b"])


@pytest.mark.parametrize("name", ["../secret.hss", "link.hss", "{secret}"])
def test_includes_can_be_confined(make, tmp_path, name):
    secret, folder = tmp_path / "secret.hss", tmp_path / "mods"
    secret.write_text("script, secret ()")
    folder.mkdir()
    (folder / "fine.hss").write_text("script, fine ()")
    if name == "link.hss" and os.name != "nt":
        (folder / name).symlink_to(secret)
    machine = make("include, fine.hss", include_folder=folder)
    with pytest.raises(CompileError, match="inside the folder"):
        machine.load_string(f"include, {name.format(secret=secret)}")
    assert list(machine.scripts) == ["fine"]


@pytest.mark.parametrize("name", ["../secret.hss", "link.hss", "{secret}", "secret.hss"])
def test_by_default_a_file_includes_only_from_its_folder(make, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    secret, main = tmp_path / "secret.hss", tmp_path / "mod" / "main.hss"
    secret.write_text("hunter2")
    (main.parent / "parts").mkdir(parents=True)
    (main.parent / "parts" / "a.hss").write_text(f"include, {name.format(secret=secret)}")
    if os.name != "nt":
        (main.parent / "link.hss").symlink_to(secret)
    main.write_text("include, parts/a.hss")
    for load in (lambda: make().load(main), lambda: Game("mod/main.hss").tick()):
        with pytest.raises(CompileError, match=r"a\.hss:1.*inside the folder") as caught:
            load()
        assert "hunter2" not in str(caught.value)


def test_include_folder_adds_to_a_file_s_own(make, tmp_path):
    for folder, text in ("own", "include, own.hss\ninclude, more.hss"), ("more", ""):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / f"{folder}.hss").write_text(f"script, {folder} ()")
        (tmp_path / folder / "main.hss").write_text(text)
    machine = make(include_folder=tmp_path / "more")
    machine.load(tmp_path / "own" / "main.hss")
    assert list(machine.scripts) == ["own", "more"]


@pytest.mark.parametrize("kind", [Machine, Game])
def test_text_includes_nothing_but_the_library(make, tmp_path, monkeypatch, kind):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "part.hss").write_text("")
    machine = make("include, plotscr.hsd\ninclude, scancode.hsi", kind)
    for name in (None, tmp_path / "main.hss"):
        with pytest.raises(CompileError, match="needs an `include_folder`"):
            machine.load_string("include, part.hss", name)


def test_a_game_includes_from_all_of_its_folder(tmp_path):
    (tmp_path / "source").mkdir()
    (tmp_path / "game.toml").write_text('scripts = "source/main.hss"')
    (tmp_path / "source" / "main.hss").write_text("include, ../part.hss")
    (tmp_path / "part.hss").write_text("script, part ()")
    assert list(Game(tmp_path).scripts) == ["part"]


@pytest.mark.parametrize("scripts", ["../secret.hss", "{}/secret.hss", "main.hss", ""])
def test_a_game_cannot_name_a_source_outside_its_folder(tmp_path, scripts):
    (folder := tmp_path / "mods").mkdir()
    (tmp_path / "secret.hss").write_text("script, secret ()")
    if scripts in ("main.hss", ""):
        (folder / "main.hss").symlink_to(tmp_path / "secret.hss")
    (folder / "game.toml").write_text(f"scripts = '{scripts.format(tmp_path)}'")
    for game in (folder, folder / "game.toml"):
        with pytest.raises(LoadError, match="outside the game's folder"):
            Game(game)
        assert list(Game(game, include_folder=tmp_path).scripts) == ["secret"]


def test_a_game_s_own_source_is_confined_too(tmp_path):
    (folder := tmp_path / "mods").mkdir()
    (tmp_path / "secret.hss").write_text("script, secret ()")
    (folder / "main.hss").write_text("include, ../secret.hss\nplotscript, main ()")
    with pytest.raises(CompileError, match="inside the folder"):
        Game(folder / "main.hss", include_folder=folder).tick()


@pytest.mark.parametrize("folder", [None, "."])
def test_relative_paths_outlast_a_change_of_directory(make, tmp_path, monkeypatch, folder):
    (tmp_path / "main.hss").write_text("include, part.hss")
    (tmp_path / "part.hss").write_text("script, old ()")
    monkeypatch.chdir(tmp_path)
    machine = make(include_folder=folder)
    machine.load("main.hss")
    monkeypatch.chdir(tmp_path.parent)
    assert not machine.reload()
    (tmp_path / "part.hss").write_text("script, newer (read array([], 0))")
    assert machine.reload()
    machine.start("newer")
    machine.tick()
    assert machine.problems[0].file == "part.hss"


def test_a_download_s_includes_come_from_its_server_alone(make, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    (tmp_path / "main.hss").write_text("include, part.hss")
    (tmp_path / "part.hss").write_text("script, part ()")
    (tmp_path / "bad.hss").write_text(f'include, "{(tmp_path / "part.hss").as_uri()}"')
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        machine, url = make(), f"http://127.0.0.1:{server.server_port}"
        machine.load(f"{url}/main.hss")
        with pytest.raises(CompileError, match="not on the same server"):
            machine.load(f"{url}/bad.hss")
        server.shutdown()
    # What was downloaded is kept, so later compiles need no server.
    machine.load_string("script, more (part)")
    assert list(machine.scripts) == ["part", "more"]


def test_old_code_follows_globals_that_are_renumbered(make):
    loop = "script, a (while (true) do (gold += 1, gone += 1, wait))"
    machine = make(f"global variable(1, gold, 2, lives, 3, gone)\n{loop}")
    machine.globals["lives"] = 3
    machine.start("a")
    for numbers in ("2, gold, 1, lives", "1, gold, 3, lives", "7, gold, 1, lives"):
        machine.tick()
        machine.reload(f"global variable({numbers})")
    assert dict(machine.globals) == {"gold": 3, "lives": 3}


@pytest.mark.parametrize("parameters", ["a, b, c = 7", "c = 7, a = 8, b = 9", "a, c = 7, b = 9"])
def test_old_callers_fit_new_parameters(make, parameters):
    machine = make("script, main (wait, return(f(1, 2)))\nscript, f, a, b ()")
    script = machine.start("main")
    machine.tick()
    machine.reload(f"script, f, {parameters} (return(100 * a + 10 * b + c))")
    machine.tick()
    assert script.result == 127


def test_an_include_that_was_missing_is_noticed_when_it_is_made(make, tmp_path):
    machine, main = make(), tmp_path / "main.hss"
    main.write_text("")
    machine.load(main)
    main.write_text("include, more.hss")
    with pytest.raises(CompileError):
        machine.reload()
    assert not machine.reload()
    (tmp_path / "more.hss").write_text("script, more ()")
    assert machine.reload()
    assert list(machine.scripts) == ["more"]


def test_a_script_cannot_take_the_number_of_a_host_s_global(make):
    machine = make()
    machine.declare_global("gold")
    with pytest.raises(CompileError, match="global 50000 is already `gold`"):
        machine.load_string("global variable(50000, mine)")
