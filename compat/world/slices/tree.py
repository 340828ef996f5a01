"""Slices, and the handles by which scripts know them."""

from dataclasses import dataclass


@dataclass(slots=True)
class SliceTree:
    pass
