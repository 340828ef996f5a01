"""As much of the engine as a generated program can reach, and its tick (docs/engine.md).

The two modes are subclasses. Each command is a method, `do_` and its name. One that waits yields
waits as `threads.py` has them.
"""

from typing import NamedTuple

from tests.properties.model.evaluator import CONSTANTS, Evaluator, is_tidying
from tests.properties.model.threads import sleep
from tests.properties.tree import WORD_OF_SUSPENSIONS, WORD_OF_THE_BITS

BOX, DOOR, BATTLE, TELEPORT, USE_NPC, LOAD = range(6)
TICKS_TO_REVEAL, TICKS_TO_WALK = 8, 5
#: What can be suspended, with the masks of those that general word 44 shows.
TRIGGERS, PLAYER, ENEMIES = "triggers", 2, 64


class Raised(NamedTuple):
    script: str
    arguments: tuple = ()
    checked: bool = True
    #: For an autorun script.
    map: int | None = None
    urgent: bool = False


class World:
    def __init__(self, program):
        self.program = program
        self.evaluator = Evaluator(program, self)
        self.traces, self.events = [], []
        self.tick = self.errors = 0
        self.automatic = program.presses is None
        self.outcomes = list(program.battles)
        self.queue, self.timers, self.walks = [], {}, {}
        self.map, self.box, self.box_age, self.boxes_opened = 0, None, 0, 0
        #: The box whose conditionals are in force, even if it ran a script instead of showing.
        self.loaded_box = None
        self.key = self.cancel = self.won = self.dying = self.over = False
        self.in_script = False
        #: The map and globals in each slot, and the arguments of the first `reset game`.
        self.saves, self.restart = {}, None

    def bit(self, number):
        return self.program.bits.get(number, number in (34, 111))

    def play(self):
        self.begin(Raised("main"))
        while self.tick < self.program.ticks and not self.over:
            self.step()
            self.tick += 1
        return self

    def begin(self, raised, map=0, globals=()):
        """Drop whatever was going on, and begin a new or a saved game."""
        self.drop_scripts()
        self.queue, self.timers, self.box, self.loaded_box, self.map = [], {}, None, None, map
        self.won = self.dying = False
        self.evaluator.globals.update(dict.fromkeys(self.evaluator.globals, 0) | dict(globals))
        self.heroes = 0
        self.do_add_hero(0)
        self.trigger(raised)
        self.enter_map()

    def step(self):
        self.key = not self.automatic and self.tick in self.program.presses
        self.cancel = not self.automatic and self.tick in self.program.cancels
        if (self.key or self.cancel) and not self.top_waits_for_key():
            self.trigger(Raised(self.program.maps[self.map].on_keypress, (0,)))
        self.queue.sort(key=lambda raised: raised.urgent)
        while self.queue:
            self.join(self.queue.pop(0))
        self.in_script = True
        self.run_scripts()
        self.in_script = False
        self.serve_wants()
        for id, (count, script) in sorted(self.timers.items()):
            self.timers[id] = count - 1, script
            if count == 0:
                self.trigger(Raised(script, (id,), checked=False))
        if self.box and self.box_age >= TICKS_TO_REVEAL and self.key_is_pressed():
            self.advance_box()
        self.walks = {npc: ticks - 1 for npc, ticks in self.walks.items() if ticks > 1}
        if slot := self.slot_to_load():
            self.begin(Raised(self.program.load_game, (slot - 1,)), *self.saves[slot])
        if self.dying:
            self.dying, self.box, self.loaded_box = False, None, None
            self.over |= not self.trigger(Raised(self.program.game_over, checked=False))
        self.box_age += 1
        if self.restart is not None:
            self.begin(Raised("main", self.restart))
            self.restart, self.over = None, False

    def trigger(self, raised):
        if raised.script is None or self.is_suspended(TRIGGERS):
            return False
        (self.join if self.in_script else self.queue.append)(raised)
        return True

    def key_is_pressed(self):
        return self.key or self.automatic

    def cancel_is_pressed(self):
        return self.cancel or self.automatic

    def top_waits_for_key(self):
        return self.top_waits_for(self.key_is_pressed) or self.top_waits_for(self.cancel_is_pressed)

    def use_up_keys(self):
        self.key = self.cancel = False

    def note(self, kind, number):
        self.events.append((self.tick, kind, number))

    def move_to(self, map):
        self.map = map

    def enter_map(self):
        self.note("map", self.map)
        self.walks = {}
        self.trigger(Raised(self.program.maps[self.map].autorun, (7,), map=self.map))

    def open_box(self, number):
        self.loaded_box = number
        if not self.trigger(Raised(self.program.boxes[number - 1].instead_script)):
            self.note("box", number)
            self.box, self.box_age = number, 0
            self.boxes_opened += 1

    def advance_box(self):
        after = self.program.boxes[self.loaded_box - 1].after if self.loaded_box else None
        if isinstance(after, int):
            self.open_box(after)
            return
        self.close_box()
        self.trigger(Raised(after))

    def close_box(self):
        if self.box:
            self.note("box-closed", self.box)
        self.box = self.loaded_box = None
        self.use_up_keys()

    def carry_out(self, kind, subject):
        if kind == BOX:
            self.open_box(subject)
        elif kind == TELEPORT or (kind == DOOR and subject == 0):
            self.move_to(subject if kind == TELEPORT else 1 - self.map)
            self.enter_map()
        elif kind == BATTLE:
            self.note("battle", subject)
            outcome = self.outcomes.pop(0) if self.outcomes else "win"
            self.won = outcome == "win"
            self.use_up_keys()
            self.dying |= outcome == "lose"
            script = self.program.maps[self.map].after_battle
            self.trigger(Raised(script, (int(self.won),), checked=False))
        elif kind == USE_NPC:
            npc = self.program.maps[self.map].npcs[subject]
            self.trigger(Raised(npc.script, (5, -1 - subject)))
            if npc.box:
                self.open_box(npc.box)

    def command(self, name, arguments):
        may_wait = not is_tidying(self.calls_in_progress())
        outcome = getattr(self, f"do_{name.replace(' ', '_')}")(*arguments)
        if hasattr(outcome, "send"):
            outcome = (yield from outcome) if may_wait else self.without_waiting(outcome)
        self.command_ended()
        # The command may have started a script, or stopped its caller.
        yield None
        return int(outcome or 0)

    def without_waiting(self, command):
        try:
            next(command)
        except StopIteration as stop:
            return stop.value
        command.close()
        self.errors += 1

    def command_ended(self):
        pass

    def do_say(self, at, value):
        self.traces.append((self.tick, f"at = {at}, value = {value}"))

    def do_wait(self, ticks):
        if ticks > 0:
            yield sleep(ticks)

    def do_wait_for_key(self, key):
        yield self.key_is_pressed if key == CONSTANTS["use key"] else self.cancel_is_pressed

    def do_set_timer(self, id, count, _speed, script):
        self.timers[id] = count, script

    def do_pause_script_triggers(self):
        self.suspend(TRIGGERS)

    def do_resume_script_triggers(self):
        self.resume(TRIGGERS)

    def do_suspend_player(self):
        self.suspend(PLAYER)

    def do_resume_player(self):
        self.resume(PLAYER)

    def do_suspend_random_enemies(self):
        self.suspend(ENEMIES)

    def do_resume_random_enemies(self):
        self.resume(ENEMIES)

    def do_read_general(self, word):
        assert word == WORD_OF_SUSPENSIONS
        return sum(filter(self.is_suspended, (PLAYER, ENEMIES)))

    def do_advance_text_box(self):
        self.advance_box()

    def do_current_map(self):
        return self.map

    def do_walk_npc(self, npc, _direction, _tiles):
        self.walks[npc] = TICKS_TO_WALK

    def do_wait_for_npc(self, npc):
        map = self.map
        yield lambda: npc not in self.walks or self.map != map

    def do_use_door(self, door):
        return self.ask(DOOR, door)

    def do_fight_formation(self, formation):
        return self.ask(BATTLE, formation)

    def do_teleport_to_map(self, map, _x, _y):
        return self.ask(TELEPORT, map)

    def do_use_npc(self, npc):
        return self.ask(USE_NPC, npc)

    def do_save_in_slot(self, slot):
        self.saves[slot] = self.map, dict(self.evaluator.globals)

    def do_load_from_slot(self, slot):
        return self.ask(LOAD, slot) if slot in self.saves else 0

    def do_reset_game(self, *arguments):
        self.restart = arguments if self.restart is None else self.restart
        yield lambda: False

    def do_game_over(self):
        self.over = True
        yield lambda: False

    def do_write_general(self, word, value):
        """The two bits are read only when a game begins, and are not saved."""
        for thing in () if word == WORD_OF_THE_BITS else (PLAYER, ENEMIES):
            (self.set_flag if value & thing else self.clear_flag)(thing)

    def do_add_hero(self, id):
        slot, self.heroes = self.heroes, self.heroes + 1
        raised = Raised(self.program.add_hero, (slot, id), checked=False, urgent=True)
        loses_result = raised.script and self.would_bury_caller(raised.script)
        return 0 if self.trigger(raised) and loses_result else slot
