"""What a save holds. Its classes' and fields' names are part of the format: see docs/saving.md."""

from compat import saved
from compat.core.scripts import Origin
from hspeak.api.clock import Countdown
from hspeak.api.instances import Alarm, Errand, Placed
from hspeak.api.waiting import HostWait
from scheduler.joins import Join, JoinChildren
from scheduler.snapshot import Snapshot, Standing

_OURS: tuple[type, ...] = (
    *(Snapshot, Standing, Origin, Join, JoinChildren, Countdown, HostWait, Placed, Alarm, Errand),
)
CLASSES = {each.__name__: each for each in _OURS} | saved.CLASSES
