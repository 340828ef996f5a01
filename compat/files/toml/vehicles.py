"""The tables for vehicles."""

from compat.files.toml.references import References
from compat.files.toml.table import Table


def read_vehicles(root: Table, references: References) -> None:
    """Fill in `references.data`."""
