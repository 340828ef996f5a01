"""The API for Python games. Import it from `hspeak`."""

from compat.errors import ScriptError as ScriptError
from hspeak.embedding.errors import CompileError as CompileError
from hspeak.embedding.errors import Error as Error
from hspeak.embedding.errors import LoadError as LoadError
from hspeak.embedding.errors import Problem as Problem
from hspeak.embedding.errors import SaveError as SaveError
from hspeak.embedding.errors import UsageError as UsageError
from hspeak.embedding.game import Game as Game
from hspeak.embedding.handles import Instance as Instance
from hspeak.embedding.handles import Script as Script
from hspeak.embedding.machine import Machine as Machine
from hspeak.embedding.placing import Setting as Setting
from hspeak.embedding.variables import Globals as Globals
from hspeak.embedding.variables import Strings as Strings
from hspeak.embedding.waiting import Done as Done
from hspeak.embedding.waiting import WaitCommand as WaitCommand
from scheduler.limits import Limits as Limits
