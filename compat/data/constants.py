"""The standard library's constants."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from compat.base.resources import read_table


@cache
def constants() -> Mapping[str, int]:
    return {name: int(value) for name, value in read_table(files(__package__) / "constants.tsv")}
