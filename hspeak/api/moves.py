"""What a Python game's player can do, so that input files and searches can do it too."""

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING

from compat.base.text import FileError, fold, nearest
from hspeak.api.errors import UsageError
from hspeak.play.run import Feature, Run

if TYPE_CHECKING:
    from compat.data.player import OrderChanges, Player


class Moves(Feature):
    def __init__(self, run: Run) -> None:
        self._run = run
        #: Their spellings and their functions, by their folded names.
        self.names: dict[str, str] = {}
        self._functions: dict[str, Callable[[], object]] = {}
        self._to_come: deque[tuple[int, str]] = deque()
        self._order: OrderChanges | None = None

    def declare(self, name: str, function: Callable[[], object]) -> None:
        if not fold(name) or "#" in name or not name.isprintable():
            raise UsageError("bad-name", f"{name!r} cannot be written in an input file")
        if fold(name) in self.names:
            raise UsageError("name-taken", f"the move `{name}` has been declared already")
        self.names[fold(name)], self._functions[fold(name)] = name, function

    def follow(self, player: "Player") -> None:
        """An engine does the rest of what a player does."""
        for _, name in player.moves:
            if fold(name) not in self.names:
                meant = nearest(fold(name), self.names)
                hint = (
                    f"did you mean `{self.names[meant]}`?" if meant else "`declare_move` adds one"
                )
                raise FileError(f"there is no move called `{name[:60]}`: {hint}")
        if self._run.engine is None:
            if player.actions or player.outcomes or player.steps or player.timed_steps:
                raise FileError("a Python game has no keys or battles: use lines like `10 do jump`")
            self._order = player.order_changes or self._order
        self._to_come = deque(sorted([*self._to_come, *player.moves], key=lambda each: each[0]))

    @property
    def busy(self) -> bool:
        return bool(self._to_come)

    def begin_tick(self, seconds: float) -> None:
        core = self._run.core
        while self._to_come and self._to_come[0][0] <= core.ticks:
            key = fold(self._to_come.popleft()[1])
            core.note("move", "the player does `{move}`", move=self.names[key])
            try:
                self._functions[key]()
            except Exception as error:
                message = f"the move `{self.names[key]}` raised {type(error).__name__}: {error}"
                core.faults.report("command-raised", message, [], cause=error)
        if self._order:
            self._order.reorder(core.scheduler, core.ticks)
