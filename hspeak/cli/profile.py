"""`hspeak profile`: where the time goes."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from compat.files.atomic import write_atomically
from hspeak.api.hosts import launch
from hspeak.cli.options import add_run_arguments, check_ticks, count, options_of, prepare
from hspeak.play.setup import OptionError, Options
from hspeak.reports.account import fault_lines, stopped_line, tally_lines
from hspeak.reports.console import FAILED, INTERRUPTED, SUCCEEDED, show, tell
from hspeak.reports.diagnostics import errors_in
from hspeak.reports.progress import progress
from hspeak.tools.overwriting import make_way
from hspeak.tools.profile import nodes
from hspeak.tools.profile.profiler import Profile
from hspeak.tools.profile.reporting import SPEEDSCOPE_MARK, as_speedscope
from hspeak.tools.shipping.outputs import as_the_engine_runs_it

#: Most real games never come to rest.
USUAL_TICKS = 2000


def add_arguments(parser: ArgumentParser) -> None:
    add_run_arguments(parser)
    parser.set_defaults(ticks=USUAL_TICKS)
    add = parser.add_argument
    add("-o", "--output", type=Path, metavar="FILE", help="also write a .json for speedscope")
    add("--rows", type=count, default=10, metavar="N", help="rows in each table (default: 10)")


def main(given: Namespace) -> int:
    check_ticks(given)
    if given.output and given.output.suffix.lower() != ".json":
        raise OptionError("--output: the file's name must end in .json")
    if (setup := prepare(options := options_of(given))) is None:
        return FAILED
    profile, status = Profile(), SUCCEEDED
    machine = launch(replace(setup, image=profile.timed(setup.image)), options.player())
    profile.follow(machine)
    try:
        with progress(lambda: f"Tick {machine.ticks:,}"):
            ending = machine.play(given.ticks)
    except KeyboardInterrupt:
        ending, status = "interrupted", INTERRUPTED
    core = machine.run.core
    tell(*(line for each in core.faults.all for line in fault_lines(each)), *tally_lines(core))
    tell(*[stopped_line(core, ending)] * (not options.quiet))
    show(*profile.table(given.rows).split("\n"))
    if given.output:
        make_way(given.output, SPEEDSCOPE_MARK, options, (it.name for it in setup.program.sources))
        write_atomically(given.output, as_speedscope(profile.figures))
    if not (options.host or status):
        _show_nodes(options, core.multitasking, machine.ticks, given.rows)
    return status or (FAILED if core.faults.has_errors else SUCCEEDED)


def _show_nodes(options: Options, multitasking: bool, ticks: int, rows: int) -> None:
    """They are counted in a second run, of the game as it would be shipped."""
    project = options.open()
    with progress(lambda: "Counting the engine's nodes"):
        program = as_the_engine_runs_it(project, multitasking)
        if not program.ok:
            reason = errors_in(program)[0].message
            return tell(
                f"The engine's nodes are not counted, since it could not run this: {reason}"
            )
        files = {each.name for each in project.compile_with_cache().sources if not each.library}
        counts = nodes.count_nodes(options.set_up(project.data, program), options.player(), ticks)
        lines = list(nodes.as_table(counts, files, rows))
    return show("", *lines)
