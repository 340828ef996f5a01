"""The API for Python games. Import it from `hspeak`."""

from compat.base.errors import ScriptError as ScriptError
from hspeak.api.errors import CompileError as CompileError
from hspeak.api.errors import Error as Error
from hspeak.api.errors import LoadError as LoadError
from hspeak.api.errors import Problem as Problem
from hspeak.api.errors import SaveError as SaveError
from hspeak.api.errors import UsageError as UsageError
from hspeak.api.game import Game as Game
from hspeak.api.handles import Instance as Instance
from hspeak.api.handles import Script as Script
from hspeak.api.machine import Machine as Machine
from hspeak.api.placing import Setting as Setting
from hspeak.api.variables import Globals as Globals
from hspeak.api.variables import Strings as Strings
from hspeak.api.waiting import Done as Done
from hspeak.api.waiting import WaitCommand as WaitCommand
from scheduler.limits import Limits as Limits
