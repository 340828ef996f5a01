"""The tables for party."""

from compat.files.toml.references import References
from compat.files.toml.table import Table


def read_party(root: Table, references: References) -> None:
    """Fill in `references.data`."""
