"""The level's machine, which needs no screen. From this folder:

hspeak test --host host.py
hspeak timeline level.hss --host host.py --start level --ticks 900
"""

from collections.abc import Callable

from stage import Stage

import hspeak


def machine_and_stage(
    on_problem: Callable[[hspeak.Problem], object] | None = None,
) -> tuple[hspeak.Machine, Stage]:
    machine = hspeak.Machine(on_problem=on_problem)
    machine.add_library(stage := Stage(machine))
    machine.declare_move("shoot a raider", lambda: shoot_a_raider(stage))
    return machine, stage


def shoot_a_raider(stage: Stage) -> None:
    for raider in [each for each in stage.actors.values() if each.kind == "raider"][:1]:
        stage.remove(raider)


def make_machine() -> hspeak.Machine:
    """What `--host` calls."""
    return machine_and_stage()[0]
