"""Brings the body of an older save up to date, one version at a time."""

from collections.abc import Callable
from typing import Any

from hspeak.api.loading import Loader
from hspeak.api.saving.migrations import version_1
from hspeak.api.saving.migrations.version_1_calls import former_routine
from hspeak.language.compiler.program import Program

__all__ = ["MIGRATIONS", "brought_up_to_date", "former_routine"]

#: From version 1 to 2, from 2 to 3, and so on. Each is given the body, a function that takes a
#: body's `pins` and compiles the machine's scripts with them, and what has loaded those.
MIGRATIONS: list[Callable[[Any, Callable[[Any], Program], Loader], Any]] = [version_1.migrate]


def brought_up_to_date(
    body: Any, version: int, program_for: Callable[[Any], Program], loader: Loader
) -> Any:
    for migrate in MIGRATIONS[version - 1 :]:
        body = migrate(body, program_for, loader)
    return body
