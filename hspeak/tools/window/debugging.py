"""A debugger whose game is seen in a window, and played by hand between stops."""

from collections.abc import Callable
from contextlib import closing

from compat.data.player import Player
from hspeak.play.setup import Setup
from hspeak.tools.debugging.debugger import FrontEnd, Leaving, StopReport
from hspeak.tools.debugging.launched import Launched
from hspeak.tools.debugging.stepping import Quit
from hspeak.tools.pictures import screen_of
from hspeak.tools.window.history import hand_over
from hspeak.tools.window.opening import SeparateWindow
from hspeak.tools.window.views import ask_about_battle, view_of


class Windowed(Launched):
    def __init__(
        self, setup: Setup, player: Callable[[], Player | None], ticks: int | None, title: str
    ) -> None:
        self._worked, self._wants_overlay = set[int](), False
        #: Of each battle so far. A replay fights the same ones.
        self._outcomes: list[str] = []
        super().__init__(setup, player, ticks)
        self._window = SeparateWindow(title)

    def run(self, front_end: FrontEnd) -> None:
        with closing(self._window):
            super().run(front_end)

    def _begin(self) -> None:
        super()._begin()
        self._screen, self._battles = screen_of(self.machine), 0
        self._screen.engine.player.fights = self._fight

    def _advance(self) -> str | None:
        """A game at rest goes on, since the player may yet do something."""
        engine = self._screen.engine
        if self._to_replay is None:
            hands = self._window.hands(engine.world.tick_length)
            if "close" in hands.commands:
                raise Leaving(Quit())
            self._wants_overlay = hands.wants_overlay
            if actions := hands.actions(engine, self._worked):
                self.change(lambda: self._screen.engine.player.add_actions(actions))
        hand_over(engine.player)
        super()._advance()
        if self._to_replay is None:
            self._show("")
        return engine.ending

    def _stop(self, stop: StopReport) -> None:
        self._show("stopped in the debugger")
        super()._stop(stop)

    def _show(self, status: str) -> None:
        self._window.show(view_of(self._screen, status, self._wants_overlay))

    def _fight(self, formation: int) -> str:
        if self._to_replay is None:
            if (outcome := ask_about_battle(self._window, self._screen, formation)) is None:
                raise Leaving(Quit())
            self._outcomes[self._battles :] = [outcome]
        self._battles += 1
        return self._outcomes[self._battles - 1]
