"""Sprite sets and slice collections."""

from dataclasses import dataclass


@dataclass(slots=True)
class SliceData:
    pass
