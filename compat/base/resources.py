"""Reads the files that come with our packages, which may be in a zip or a frozen game."""

from importlib.resources.abc import Traversable


def read_table(file: Traversable) -> list[list[str]]:
    """The rows of a table, less its heading."""
    return [line.split("\t") for line in file.read_text("utf-8").splitlines()[1:]]


def files_in(folder: Traversable, ending: str) -> list[Traversable]:
    return sorted((each for each in folder.iterdir() if each.name.endswith(ending)), key=str)
