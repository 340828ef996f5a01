"""Heroes, and what they can own."""

from dataclasses import dataclass


@dataclass(slots=True)
class PartyData:
    pass
