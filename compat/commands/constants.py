"""The standard library's constants."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path


@cache
def constants() -> Mapping[str, int]:
    return {name: int(value) for name, value in read_table("constants.tsv")}


def read_table(name: str) -> list[list[str]]:
    """The rows of one of this package's tables, less its heading."""
    text = Path(__file__).with_name(name).read_text(encoding="utf-8")
    return [line.split("\t") for line in text.splitlines()[1:]]
