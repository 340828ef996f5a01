"""The tables for menus."""

from compat.files.toml.references import References
from compat.files.toml.table import Table


def read_menus(root: Table, references: References) -> None:
    """Fill in `references.data`."""
