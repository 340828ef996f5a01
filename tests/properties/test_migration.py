"""Any legacy program, migrated, plays as it did."""

from hypothesis import given, settings

from compat.files.inputs import parse_input
from hspeak.language.compiler.program import compile_program
from hspeak.play.project import Project, open_project
from hspeak.tools.migration.comparison import Comparer
from hspeak.tools.migration.rewrite import rewrite
from tests.compiler.support import LIBRARY
from tests.properties.programs import play, programs, story
from tests.support import run_compiled, setup_of


class QuickProject(Project):
    def compile(self):
        return compile_program(self.sources, LIBRARY)


@settings(max_examples=settings().max_examples // 2)
@given(programs(threads=False, blocking="none", bits=(10, 34, 110)))
def test_a_migrated_program_compares_equal(tmp_path_factory, program):
    folder = tmp_path_factory.mktemp("game")
    # As plain scripts, they are found only through the game's triggers and their ids.
    (folder / "main.hss").write_text(program.source.replace("plotscript, s", "script, s"))
    (folder / "game.toml").write_text(program.toml)
    opened = open_project(str(folder))
    project = QuickProject(opened.data, opened.scripts)
    migrated = rewrite(project, project.compile()).program

    player = None if program.keys is None else parse_input(program.keys, "keys")
    both = Comparer(setup_of(project.data, migrated), program.ticks).begin(player)
    while both.ticks < program.ticks and both.advance():
        pass
    assert both.parting is None

    options = {"keys": program.keys, "ticks": program.ticks, "faults": True}
    after = run_compiled(project.data, migrated, **options)
    assert after.game.multitasking
    assert story(after) == story(play(program, legacy=True))
