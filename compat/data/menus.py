"""Menus."""

from dataclasses import dataclass


@dataclass(slots=True)
class MenuData:
    pass
