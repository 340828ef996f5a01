"""A compiled program, being played in a game."""

from dataclasses import dataclass

from compat.commands.table import commands
from compat.core.events import Listener
from compat.data.game import GameData
from compat.engine import Engine, Scene
from compat.input.player import Player
from compat.rules.rest import is_at_rest
from hspeak.language.compiler.program import Program
from hspeak.targets.python.image import Image
from hspeak.targets.python.linker import Linker
from scheduler.limits import Limits

#: Loop passes and calls in one turn, for a game that has the process to itself.
BUDGET = 100_000_000
OUT_OF_TICKS = "the tick limit was reached"


@dataclass(slots=True)
class Setup:
    """Everything that decides a run, apart from the player."""

    data: GameData
    program: Program
    scene: Scene | None = None
    #: Overrides the source's `multitasking` constant, which overrides the game's own bit.
    multitasking: bool | None = None
    seed: int = 1
    strict: bool = False
    real_clock: bool = False
    limits: Limits = Limits(budget=BUDGET)  # noqa: RUF009
    #: The code that earlier runs have generated.
    image: Image | None = None


def begin(setup: Setup, player: Player | None = None, *listeners: Listener) -> Engine:
    """With no `player`, boxes and key waits advance by themselves."""
    game = Engine(
        setup.data,
        multitasking=setup.program.wants_multitasking(setup.multitasking),
        player=player or Player(automatic=True),
        seed=setup.seed,
        limits=setup.limits,
    )
    game.strict, game.real_clock = setup.strict, setup.real_clock
    for listener in listeners:
        game.listen(listener)
    if setup.image is None or setup.image.program is not setup.program:
        setup.image = Image(setup.program, commands())
    game.begin(Linker(setup.image, game), setup.scene)
    return game


def play(game: Engine, ticks: int | None = None) -> str:
    """Run until the game is over, at rest or `ticks` old, and say which."""
    while ticks is None or game.ticks < ticks:
        if ending := advance(game):
            return ending
    return OUT_OF_TICKS


def advance(game: Engine) -> str | None:
    """Run one tick. If the game is then over or at rest, say which."""
    game.tick()
    if game.ending or not is_at_rest(game, _is_lowered_and_idle(game)):
        return game.ending
    if not game.world.menus.allow_gameplay:
        return "a menu has paused the game, and there is no input left to close it"
    return "nothing is left that could run a script"


def _is_lowered_and_idle(game: Engine) -> bool:
    scripts = game.scripts
    if game.multitasking or not (isinstance(scripts, Linker) and scripts.image.is_lowered):
        return False
    from hspeak.targets.lowering.host import attend

    return attend(game)
