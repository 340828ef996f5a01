"""What a profile has measured. Times are in nanoseconds."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple


class Spot(NamedTuple):
    """One of the author's lines."""

    script: str
    file: str
    line: int
    text: str


class Stack(NamedTuple):
    #: The author's, outermost first. The library's time counts as their callers'.
    scripts: tuple[str, ...]
    spot: Spot | None
    #: The one that the line is calling, if it is.
    command: str


class Tick(NamedTuple):
    time: int
    number: int
    slowest: Stack


@dataclass
class Figures:
    ticks: int = 0
    times: Counter[Stack] = field(default_factory=Counter)
    script_calls: Counter[str] = field(default_factory=Counter)
    line_runs: Counter[Spot] = field(default_factory=Counter)
    command_calls: Counter[str] = field(default_factory=Counter)
    worst: list[Tick] = field(default_factory=list)
