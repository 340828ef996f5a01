"""Scripts are held to the engine that they are written for."""

from pathlib import Path

import pytest

from compat.commands.releases import Release, first_release
from compat.files.lumps import open_lumps
from hspeak.language.library import PRELUDE
from tests.cli.fixture import hspeak as hspeak

ON = "define constant(true, multitasking)\n"
WRITERS = [("-k", "a.hss"), ("check", "a.hss"), ("lower", "--threads", "a.hss", "-o", "b.hss")]


def main(body):
    return f"plotscript, main, begin\n{body}\nend\n"


def highest_command():
    return int(open_lumps(Path("a.hs"))["hs"].split()[-1])


@pytest.mark.parametrize(
    ("id", "release"),
    [
        *((690, "FUFLUNS"), (691, "GORGONZOLA"), (702, "GORGONZOLA"), (703, "HRODVITNIR")),
        *((726, "HRODVITNIR"), (727, "ICHORESCENT"), (775, "ICHORESCENT"), (776, "NIGHTLY")),
        (770, "NIGHTLY"),
    ],
)
def test_where_the_releases_end(id, release):
    assert first_release(id) is Release[release]


@pytest.mark.parametrize("command", WRITERS, ids=["compile", "check", "lower"])
def test_a_command_of_no_release_needs_a_nightly(hspeak, command):
    status, *said = hspeak(*command, a_hss=main("trace value(hero is locked(0))"))
    assert (status, [path.name for path in Path().iterdir()]) == (1, ["a.hss"])
    assert "`hero is locked` first came in a nightly build" in "".join(said)
    assert hspeak(*command, "--engine", "Nightly").status == 0
    assert hspeak("run", "a.hss").out == "hero is locked(0) = 0\n"


@pytest.mark.parametrize(
    ("body", "engine", "says", "enough"),
    [
        ("find extra(0, 1)", "Hróðvitnir", "`find extra` first came in Ichorescent", "ichorescent"),
        ("create npc(0, 0, 0, 0, 1)", "FUFLUNS", "argument 5 of `create npc`", "hrodvitnir"),
        ("global npc(0)", "gorgonzola", "`global npc` needs argument 4 of `npc ref", "hrodvitnir"),
        ("run script by id(@global npc, 0)", "gorgonzola", "came in Hrodvitnir", "hrodvitnir"),
        ("wait for key(use key)", "etheldreme", "`use key` first came in Fufluns", "fufluns"),
    ],
)
def test_what_an_older_release_lacks(hspeak, body, engine, says, enough):
    refused = hspeak("check", "a.hss", "--engine", engine, a_hss=main(body))
    assert (refused.status, says in refused.err, "a.hss:2:" in refused.err) == (1, True, True)
    assert hspeak("check", "a.hss", "--engine", enough).status == 0


@pytest.mark.parametrize("release", [each for each in Release if each is not Release.NIGHTLY])
def test_no_unused_library_script_brings_in_a_newer_command(hspeak, release):
    assert hspeak("-k", "a.hss", "--engine", release.name, a_hss=main("create npc(0)")).status == 0
    assert 500 < highest_command() <= release


@pytest.mark.parametrize("command", WRITERS, ids=["compile", "check", "lower"])
def test_lowering_needs_ichorescent(hspeak, command):
    status, *said = hspeak(*command, "--engine", "hrodvitnir", a_hss=ON + main("wait"))
    assert (status, "".join(said).count("first came in Ichorescent")) == (1, 1)


def test_a_library_tells_its_engine(hspeak):
    commands = "define function(1, wait, 1, 1, 702, last released, 0, 710, from a nightly, 0)"
    library = (PRELUDE / "language.hss").read_text() + commands
    arguments = "-kyw", "a.hss", "--plotscr", "old.hsd"
    assert hspeak(*arguments, a_hss=main("from a nightly, noop"), old_hsd=library).status == 0
    refused = hspeak(*arguments, a_hss="define function(711, later, 0)\n" + main("later"))
    assert (refused.status, "first came in Hrodvitnir" in refused.out) == (1, True)
    assert hspeak(*arguments, "--engine", "hrodvitnir").status == 0


def test_an_unknown_release_is_a_wrong_call(hspeak):
    refused = hspeak("check", "a.hss", "--engine", "ichor")
    assert (refused.status, "ichorescent, nightly" in refused.err) == (2, True)
