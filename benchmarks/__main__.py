"""Times hspeak beside its baselines, checks every result, and prints a Markdown table."""

import platform
from argparse import ArgumentParser
from pathlib import Path

from benchmarks import (
    drawing,
    editing,
    embedding,
    hosts,
    scaling,
    scripts,
    soak,
    starting,
    threads,
    values,
)

GROUPS = {
    "scripts": scripts.scripts,
    "hosts": hosts.hosts,
    "values": values.values,
    "switching": threads.switching,
    "memory": threads.memory,
    "sleepers": threads.sleepers,
    "operations": threads.operations,
    "ticks": scripts.ticks,
    "start-up": starting.start_up,
    "embedding": embedding.embedding,
    "scaling": scaling.scaling,
    "migrating": starting.migrating,
    "timelines": drawing.timelines,
    "editing": editing.editing,
    "soak": soak.tools,
}


def main() -> None:
    parser = ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("--only", action="append", choices=[*GROUPS, "none"], help="run only this group")
    add("--game", type=Path, action="append", default=[], help="also play this .rpg or .rpgdir")
    add("--jade", type=Path, metavar="FILE", help="also compile and edit Sword of Jade's jade.hss")
    add("--lower", type=Path, nargs=2, metavar=("SOURCE", "GAME"), help="also lower this game")
    options = parser.parse_args()
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}\n")
    print("| Work | hspeak | Beside | Ratio or figure | Target |\n|---|---|---|---|---|")
    for name, group in GROUPS.items():
        if name in (options.only or GROUPS):
            group()
    for game in options.game:
        scripts.real_game(game)
        drawing.real_game(game)
    if options.lower:
        starting.lowering(*options.lower)
    if options.jade:
        starting.sword_of_jade(options.jade)
        editing.editing(options.jade)


if __name__ == "__main__":
    main()
