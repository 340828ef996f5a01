"""The things on the screen, and the commands by which scripts move them."""

from dataclasses import dataclass
from typing import Any

from hspeak import Done, Machine, WaitCommand


@dataclass(eq=False)
class Actor:
    id: int
    kind: str
    x: float
    y: float
    speech: str = ""
    lit: bool = True
    broken: bool = False


class Stage:
    """Each public method is a command."""

    def __init__(self, machine: Machine) -> None:
        self.actors: dict[int, Actor] = {}
        self.last_id = 0
        self._machine = machine

    def spawn(self, kind: str, x: int, y: int) -> Actor:
        self.last_id += 1
        actor = self.actors[self.last_id] = Actor(self.last_id, kind, x, y)
        return actor

    def remove(self, actor: Actor) -> None:
        self.actors.pop(actor.id, None)

    def how_many(self, kind: str) -> int:
        return sum(actor.kind == kind for actor in self.actors.values())

    def light(self, actor: Actor, on: bool) -> None:
        actor.lit = on

    def shatter(self, actor: Actor) -> None:
        actor.broken, actor.lit = True, False

    @WaitCommand
    def glide(
        self, actor: Actor, x: int, y: int, seconds: float, *, state: dict[str, Any]
    ) -> Done | None:
        """Gives whether the actor got there."""
        if actor.id not in self.actors:
            return Done(False)
        left, dt = state.get("left", seconds), self._machine.dt
        part = dt / left if left > dt else 1
        actor.x, actor.y = actor.x + (x - actor.x) * part, actor.y + (y - actor.y) * part
        state["left"] = left - dt
        return Done(True) if part == 1 else None

    @WaitCommand
    def say(self, actor: Actor, text: str, seconds: float, *, state: dict[str, Any]) -> bool:
        state["shown"] = state.get("shown", 0) + self._machine.dt
        actor.speech = text if state["shown"] < seconds else ""
        return not actor.speech

    @say.on_kill
    def _fall_silent(self, actor: Actor, text: str, seconds: float) -> None:
        actor.speech = ""
