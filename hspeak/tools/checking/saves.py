"""Tells a developer, before a patch is shipped, what it would do to players' saves."""

import json
from contextlib import suppress
from pathlib import Path

from compat.base.text import FileError
from hspeak.api.errors import Problem, SaveError
from hspeak.api.game import Game
from hspeak.api.hosts import PythonHost
from hspeak.api.machine import Machine
from hspeak.play.setup import Options


def problems_with(save: Path, options: Options) -> list[Problem]:
    """What `restore` would say. Any object of the host's is taken to be there still."""
    try:
        data = save.read_bytes()
    except (OSError, ValueError) as error:
        raise FileError(f"cannot read {save}: {getattr(error, 'strerror', error)}") from None
    try:
        return _machine_for(data, options).restore(data, object_for=lambda _: _AnyObject())
    except SaveError as error:
        return [Problem(error.code, str(error))]


class _AnyObject:
    pass


def _machine_for(data: bytes, options: Options) -> Machine:
    if isinstance(options.host, PythonHost):
        machine = options.host.make()
    elif _is_of_a_game(data):
        machine = Game(options.open())
    else:
        machine = Machine()
    machine.silence()
    if options.host or not isinstance(machine, Game):
        machine.load(*map(str, options.include), options.target)
    return machine


def _is_of_a_game(data: bytes) -> bool:
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        return bool(json.loads(data)["kind"] == "Game")
    return False
