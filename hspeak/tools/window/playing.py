"""Plays a game in a window, a frame at a time: pausing, stepping, hurrying and rewinding."""

from collections.abc import Sequence

from compat.core.faults import Fault
from compat.core.scripts import authors_place
from compat.core.state import Listener
from hspeak.play.run import OUT_OF_TICKS
from hspeak.tools.window.history import History
from hspeak.tools.window.views import AnyWindow, Hands, ask_about_battle, short, view_of

_CLOSED = "the window was closed"
_TICKS_FAST, _TICKS_REWOUND = 8, 3


class Playing(Listener):
    def __init__(self, history: History, window: AnyWindow, ticks: int | None) -> None:
        self._history, self._window, self._tick_limit = history, window, ticks
        self._is_paused = self._is_closed = False
        self._card: Sequence[str] = ()
        history.listen(self)
        history.ask_about_battle = self._ask_about_battle

    def frame(self) -> str | None:
        """Say why it is over, once it is."""
        history = self._history
        hands = self._window.hands(history.engine.world.tick_length)
        if self._is_closed or "close" in hands.commands:
            return history.engine.ending or _CLOSED
        if self._tick_limit is not None and history.engine.ending:
            return history.engine.ending
        if history.game.ticks == self._tick_limit:
            return OUT_OF_TICKS
        status = self._obey(hands)
        self._window.show(view_of(history.screen, status, hands.wants_overlay, self._card))
        return None

    def _obey(self, hands: Hands) -> str:
        history, commands = self._history, hands.commands
        self._is_paused ^= commands.count("pause") % 2 == 1
        self._is_paused |= "step" in commands or "step back" in commands
        if back := _TICKS_REWOUND * ("rewind" in hands.holding) + commands.count("step back"):
            self._card = ()
            history.go_back(history.game.ticks - back)
            return "rewinding"
        ticks = _TICKS_FAST if "fast-forward" in hands.holding else int(not self._is_paused)
        for _ in range(ticks + commands.count("step")):
            if history.engine.ending or history.game.ticks == self._tick_limit:
                break
            self._card = ()
            history.tick(hands)
            hands = hands._replace(struck=frozenset(), mouse=None)
            if self._card or self._is_closed:
                break
        return history.engine.ending or "paused" * self._is_paused

    def carry_on_after_edit(self, is_sound: bool) -> None:
        """An error that the replay has met is shown, as it would have been."""
        self._card = () if is_sound else ["The edit has errors, which the terminal lists."]
        self._is_paused |= not is_sound
        for fault in self._history.engine.faults.all if is_sound else ():
            self.faulted(fault)

    def faulted(self, fault: Fault) -> None:
        if not fault.is_error or self._card:
            return
        self._is_paused, place = True, authors_place(fault.calls)
        self._card = [f"Error: {fault.message}"]
        if place:
            self._card = [*self._card, short(place), *filter(None, [place.text.strip()])]

    def _ask_about_battle(self, formation: int) -> str:
        if self._is_closed:
            return "win"
        outcome = ask_about_battle(self._window, self._history.screen, formation)
        self._is_closed = outcome is None
        return outcome or "win"
