"""The commands by which scripts work with instances."""

from collections.abc import Iterator
from contextlib import contextmanager

from compat.base.errors import ScriptError
from hspeak.api.clock import in_units
from hspeak.api.instances import PULSE, Instances, Placed
from scheduler.limits import LimitError

_MOST_TIMERS = 10_000
#: Looking for one instance's handler, in loop passes.
_OFFER_COST = 20


class Messages:
    def __init__(self, instances: Instances) -> None:
        self._instances, self._clock = instances, instances.clock

    def this_instance(self) -> int:
        errand = self._instances.current
        return errand.placed.handle if errand else 0

    def message_sender(self) -> int:
        errand = self._instances.current
        return errand.sender if errand else 0

    def instance_exists(self, instance: int) -> bool:
        return instance in self._instances.placed

    def remove_instance(self, instance: int) -> None:
        self._instances.remove(self._instances.find(instance))

    def send_message(self, instance: int, message: str, *arguments: int) -> int:
        with self._sending(1):
            thread = self._instances.send(self._instances.find(instance), message, arguments)
        return thread.handle if thread else 0

    def broadcast_message(self, message: str, *arguments: int) -> int:
        with self._sending(len(self._instances.placed)):
            return len(self._instances.broadcast(message, arguments))

    def set_pulse(self, seconds: float = 0) -> None:
        placed, period = self._own(), in_units(seconds)
        placed.alarms.pop(PULSE, None)
        if period > 0:
            self._instances.set_alarm(placed, PULSE, self._clock.now + period, period)

    def start_timer(self, seconds: float, id: int = 0) -> None:
        placed = self._own()
        if id not in placed.alarms and len(placed.alarms) >= _MOST_TIMERS:
            raise ScriptError(f"an instance cannot have more than {_MOST_TIMERS:,} timers")
        self._instances.set_alarm(placed, id, self._clock.now + in_units(seconds))

    def cancel_timer(self, id: int = 0) -> None:
        self._own().alarms.pop(id, None)

    def _own(self) -> Placed:
        if errand := self._instances.current:
            return errand.placed
        raise ScriptError("only a placed script has timers and a pulse")

    @contextmanager
    def _sending(self, recipients: int) -> Iterator[None]:
        self._instances.run.scheduler.budget.charge(_OFFER_COST * recipients)
        try:
            yield
        except LimitError as error:
            raise ScriptError(f"a handler was not started: {error}") from None
