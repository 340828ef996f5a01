"""Drawing the screen, and writing a timeline."""

import tempfile
from pathlib import Path
from statistics import median

from benchmarks.measuring import HSPEAK, milliseconds, process_time, row, set_up, start, timed
from benchmarks.scripts import walking_and_talking

_CROWD = "plotscript, main, i (for (i, 1, 1000) do (new script(while (true) do (wait({})))))"


def real_game(path: Path) -> None:
    keys = walking_and_talking(2000)
    game, _ = start(set_up(path), keys)
    ticks, frames = [], []
    while game.ticks < 2000 and not game.ending:
        ticks.append(timed(game.advance))
        frames.append(timed(game.picture))
    frame, beside = median(frames), f"its tick, {milliseconds(median(ticks))}"
    row(f"Drawing a frame of {path.stem}: ms", milliseconds(frame), beside, 1000 * frame, 8)
    with tempfile.TemporaryDirectory() as folder:
        page, played = Path(folder, "run.html"), Path(folder, "keys.input")
        played.write_text(keys)
        options = "--ticks", 2000, "--input", played, "-o", page
        process_time([*HSPEAK, "timeline", path, *options], None)
        size = page.stat().st_size / 1e6
    row("Its timeline of 2,000 ticks: MB", f"{size:.1f} MB", "", size, 20)


def timelines() -> None:
    for every in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            (source := Path(folder, "crowd.hss")).write_text(_CROWD.format(every))
            options = source, "--ticks", 10_000, "--quiet"
            ours = process_time([*HSPEAK, "timeline", *options, "-o", Path(folder, "a.html")], "")
            beside = f"`run`, {milliseconds(process_time([*HSPEAK, 'run', *options], ''))}"
        name = f"A timeline of 10,000 ticks, with 1,000 scripts in `wait({every})`: seconds"
        row(name, milliseconds(ours), beside, ours, 10)
