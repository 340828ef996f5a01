"""The standard library's constants."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path


@cache
def constants() -> Mapping[str, int]:
    return {name: int(value) for name, value in read_table(Path(__file__).with_suffix(".tsv"))}


def read_table(path: Path) -> list[list[str]]:
    """The rows of one of our own tables, less its heading."""
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[1:]]
