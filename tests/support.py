"""Plays scripts for tests."""

import tempfile
from dataclasses import replace
from pathlib import Path

from compat.commands.table import commands
from compat.core.state import Listener
from compat.files.inputs import parse_input
from hspeak.api.game import Game
from hspeak.play.project import open_project
from hspeak.play.setup import Setup
from hspeak.reports.diagnostics import as_lines
from hspeak.targets.python.image import Image


class Played(Listener):
    """All that a run left behind."""

    def __init__(self):
        #: Each traced line, with its tick.
        self.timed = []
        self.events = []
        self.faults = []

    def attached(self, core):
        self.game = core

    def traced(self, text):
        self.timed.append((self.game.ticks, text))

    def happened(self, event):
        self.events.append(event)

    def faulted(self, fault):
        self.faults.append(fault)

    @property
    def traces(self):
        return [text for _, text in self.timed]

    def told(self, *kinds):
        """The tick and text of each event of these kinds."""
        return [(event.tick, event.text) for event in self.events if event.kind in kinds]


def setup_of(data, program, image=None, **rest):
    return Setup(replace(data, is_stand_in=False), image or Image(program, commands()), **rest)


def run_project(project, **options):
    return run_compiled(project.data, project.compile(), **options)


def run_compiled(
    data, program, *, keys=None, ticks=2000, legacy=None, faults=False, listeners=(), **setup
):
    """`keys` is the text of an input file. Unless `faults` is true, any fault fails the test.

    A source with no game is played in a new one, which is in multitasking mode.
    """
    errors = [line for each in program.diagnostics if each.is_error for line in as_lines(each)]
    assert program.ok, "\n".join(errors)
    run = Played()
    player = None if keys is None else parse_input(keys, "keys")
    multitasking = None if legacy is None else not legacy
    setup = setup_of(data, program, multitasking=multitasking, **setup)
    run.ending = Game.from_setup(setup, player, run, *listeners).play(ticks)
    assert faults or not run.faults, [(each.message, *map(str, each.calls)) for each in run.faults]
    return run


def project_of(source, toml=None):
    with tempfile.TemporaryDirectory() as folder:
        main = Path(folder, "main.hss")
        main.write_text(source, encoding="utf-8")
        if toml is not None:
            Path(folder, "game.toml").write_text(toml, encoding="utf-8")
        return open_project(str(main) if toml is None else folder)


def run(source, toml=None, *, data=None, **options):
    """Play `source` in the world of `toml`, or in the blank one after `data(GameData)` edits it."""
    project = project_of(source, toml)
    if data:
        data(project.data)
    return run_project(project, **options)


def run_body(body, toml=None, *, rest="", **options):
    """Play `body` as the new-game script, with the scripts of `rest` beside it."""
    return run(f"plotscript, main, begin\n{body}\nend\n{rest}", toml, **options)
