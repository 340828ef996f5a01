"""Vehicles."""

from dataclasses import dataclass


@dataclass(slots=True)
class VehicleData:
    pass
