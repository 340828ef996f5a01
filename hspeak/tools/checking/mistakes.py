"""The warnings that only `hspeak check` and an editor give, since they would fail a compile."""

from hspeak.language.compiler import recursion
from hspeak.language.compiler.garbage import collection_paused
from hspeak.language.compiler.program import Program
from hspeak.language.compiler.symbols import ScriptSymbol
from hspeak.language.scripts import is_authors
from hspeak.language.syntax.diagnostics import Diagnostic, is_silenced
from hspeak.play.mode import is_multitasking
from hspeak.play.setup import Options
from hspeak.tools.checking.arguments import wrong_arguments
from hspeak.tools.checking.calls import block_of
from hspeak.tools.checking.missing import missing_scripts, missing_things
from hspeak.tools.checking.starting import KnownGame, Starts
from hspeak.tools.checking.suspending import never_resumed
from hspeak.tools.checking.walkers import Walks
from hspeak.tools.shipping.outputs import check_for_engine


def check(options: Options) -> list[Diagnostic]:
    """All that compiling or lowering for the engine would say, and the classic mistakes."""
    project = options.open()
    program = project.compile()
    if options.host:
        return program.diagnostics
    game = KnownGame(project.data) if options.has_game else None
    multitasking = is_multitasking(program, project.data, options.multitasking)
    with collection_paused():
        found = Checker(program, game, multitasking).everything()
    found = check_for_engine(options, project, program).diagnostics + found
    order = {source: at for at, source in enumerate(program.sources)}
    return sorted(found, key=lambda it: (order.get(it.span.source, len(order)), it.span.line))


class Checker:
    """For one program. It builds the body of no other script until it has a suspicion."""

    def __init__(
        self, program: Program, game: KnownGame | None, multitasking: bool = False
    ) -> None:
        """`game` can be kept from one program to the next."""
        self._program, self._starts = program, Starts(program, game)
        self._walks = Walks(self._starts, multitasking)
        errors = (each.span for each in program.diagnostics if each.is_error)
        self._faulty = {(span.source, span.line) for span in errors}

    def script(self, script: ScriptSymbol) -> list[Diagnostic]:
        """Those in one of the author's scripts, but not in its subscripts."""
        with recursion.unlimited():
            found = list(wrong_arguments(script, self._program.scope))
            # A number in the wrong place is no box or map that the author meant.
            missing = missing_things(script, self._starts)
            lines = {each.span.line for each in found}
            found += (each for each in missing if each.span.line not in lines)
            # The flow of a script with an error in it is partly a guess.
            if not self._has_error(script):
                found += [*never_resumed(script, self._starts), *self._walks.wrong_waits(script)]
        return self._kept(found)

    def game(self) -> list[Diagnostic]:
        """Those in the game's own triggers. After an error, any script might seem to be missing."""
        return self._kept(list(missing_scripts(self._starts))) if self._program.ok else []

    def everything(self) -> list[Diagnostic]:
        return [found for script in self.scripts() for found in self.script(script)] + self.game()

    def scripts(self) -> list[ScriptSymbol]:
        """A compiled script has no source to mend, and a variant shares that of its original."""
        scripts = filter(is_authors, self._program.scripts)
        return [each for each in scripts if each.builder and not each.original]

    def _has_error(self, script: ScriptSymbol) -> bool:
        tokens = block_of(script).tokens if self._faulty else ()
        return any((each.source, each.line) in self._faulty for each in tokens)

    def _kept(self, found: list[Diagnostic]) -> list[Diagnostic]:
        kept = (it for it in found if (it.span.source, it.span.line) not in self._faulty)
        return sorted((it for it in kept if not is_silenced(it)), key=lambda it: it.span.start)
