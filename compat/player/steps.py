"""Takes the player's steps in order, looking at the game before each tick to choose a key."""

from collections.abc import Callable

from compat.core.state import Core, Event, Listener
from compat.data.keys import CONTROLS, ENTER, MENU, USE
from compat.data.player import Action, Player, Progress, Step, StepFailed
from compat.files.inputs import CHANGES, apply_change
from compat.player import menus, walking
from compat.player.prompts import Prompt, can_walk, is_held, prompt_in
from compat.rules import screens
from compat.rules.controls import PlayerControls
from compat.rules.triggers import Triggers
from compat.rules.wants import Wants
from compat.world.keys import keys_for
from compat.world.state import World

_WALKS = {
    "walk to": walking.walk_to,
    "talk to": walking.talk_to,
    "enter door": walking.enter_door,
}
#: The steps that answer each prompt. One can do so while the step before it is on its way.
ANSWERS = {
    Prompt.CHOICE: ("choose",),
    Prompt.MENU: ("pick", "close menu"),
    Prompt.TEXT: ("type",),
    Prompt.KEY: ("keys", "read on"),
}
#: What each is waiting for, if that is not control.
_AWAITED = {
    "choose": "no choice comes up",
    "pick": "no menu opens",
    "type": "nothing asks for text",
    "buy": "no shop opens",
}
#: In ticks: an hour and a half of scenes, and a minute in which the player could have walked off.
_LONGEST_WAIT, _LONGEST_WAIT_IN_CONTROL = 100_000, 1000
#: A scene that holds up a step which is only being tried, for more than this, ends it.
_LONGEST_DETOUR = 100
_TICKS_BETWEEN_LOOKS = 8


class Stepper(Listener):
    def __init__(
        self,
        core: Core,
        world: World,
        triggers: Triggers,
        wants: Wants,
        player: Player,
        is_still: Callable[[], bool],
    ) -> None:
        """`is_still` says whether nothing more can happen unless the player acts."""
        self._core, self._world, self._player = core, world, player
        self._triggers, self._wants, self._is_still = triggers, wants, is_still
        core.listen(self)

    def prompt(self) -> Prompt | None:
        return prompt_in(self._core, self._world, self._triggers, self._wants, self._player)

    def act(self) -> None:
        """A tick is about to run."""
        player, now = self._player, self._core.ticks
        while player.timed_steps and player.timed_steps[0][0] <= now:
            tick, step = player.timed_steps[0]
            if step.verb in CHANGES:
                self._change(player.timed_steps.popleft()[1])
            elif step.verb in screens.SCREENS.values() and self._is_in_plain_menu():
                self._open_screen(step)
            elif tick < now:
                player.timed_steps.popleft()
                screens.fail(self._core, step, f"nothing asked for this in tick {tick}")
            else:
                break
        if not player.takes_steps:
            return
        prompt = self.prompt()
        self._take_timed_keys(prompt)
        if is_held(self._world, self._triggers, self._wants):
            player.held_in = now
        head = player.steps[0].step if player.steps else None
        if now < player.keys_free_from or (head and head.verb == "keys" and head.at_once):
            return
        key = self._next_key(prompt) if head else None
        # A choice that `read on` has come to is for the next step to answer.
        has_come_to_it = prompt is Prompt.CHOICE and head and head.verb == "read on"
        if key is None and self._reads_on(prompt) and not has_come_to_it:
            key = USE
        if key is not None:
            self._press(CONTROLS[key][0])

    def _take_timed_keys(self, prompt: Prompt | None) -> None:
        """These take no time of their own, so several can be done in one tick."""
        player, now = self._player, self._core.ticks
        while player.steps:
            step = player.steps[0].step
            if step.verb in CHANGES:
                self._change(step)
            elif step.verb != "keys":
                return
            elif now >= player.free_from + step.numbers[0] if step.at_once else self._is_up(prompt):
                player.add_actions(it._replace(tick=now + it.tick) for it in step.actions)
                last = now + max(1, *(it.tick for it in step.actions))
                player.keys_free_from = max(player.keys_free_from, last)
            else:
                return
            player.steps.popleft()
            player.free_from = now

    def _is_up(self, prompt: Prompt | None) -> bool:
        """Whether a key that is pressed now goes to something other than a box."""
        is_free = self._core.ticks >= self._player.keys_free_from
        return is_free and prompt not in (None, Prompt.BOX)

    def _change(self, step: Step) -> None:
        core, player = self._core, self._player
        if step.verb == "seed":
            core.random.seed(*step.numbers)
        else:
            apply_change(player, step)
        if player.order_changes:
            player.order_changes.link(core.scripts.named)
        if step.verb != "battle":
            player.remember((core.ticks, step))

    def _press(self, *keys: int) -> None:
        now = self._core.ticks
        deeds = ((now, "press"), (now + 1, "release"))
        self._player.add_actions(Action(*deed, (key,)) for deed in deeds for key in keys)

    def _reads_on(self, prompt: Prompt | None) -> bool:
        player = self._player
        if prompt is Prompt.CHOICE:
            return not player.waits_at_choices
        return prompt is Prompt.BOX and not player.advances(False)

    # One step

    def _next_key(self, prompt: Prompt | None) -> int | None:
        self._bring_answer_forward(prompt)
        progress = self._player.steps[0]
        if progress.step.verb == "keys" and self._is_up(prompt):
            self._take_timed_keys(prompt)
            return None
        try:
            if self._can_go_on(progress, prompt):
                progress.begun = progress.begun or (self._core.ticks, self._world.map_id)
                progress.waited = 0
                key = self._go_on(progress, prompt)
            else:
                key = self._wait_for_game(progress, prompt)
            if progress.tries > progress.most_tries:
                raise StepFailed(_never_done(progress.step))
        except StepFailed as failure:
            self._finish()
            screens.fail(self._core, progress.step, str(failure))
            return None
        return key

    def _bring_answer_forward(self, prompt: Prompt | None) -> None:
        steps, core, world = self._player.steps, self._core, self._world
        if prompt not in ANSWERS or len(steps) < 2 or not self.is_interrupted(prompt):
            return
        answer = steps[1].step
        if answer.verb not in ANSWERS[prompt] or answer.at_once:
            return
        # It may be meant for a later question.
        if answer.verb == "choose":
            names = menus.choices_in(world)
        elif answer.verb == "pick":
            names = {at: name for at, (_, name) in menus.items_in(core, world).items()}
        if answer.verb in ("choose", "pick") and screens.number_named(answer.what, names) is None:
            return
        if steps[0].step.verb == "wait":
            steps.popleft()
        else:
            steps[0], steps[1] = steps[1], steps[0]

    def is_interrupted(self, prompt: Prompt | None) -> bool:
        """Whether the game is asking for something that the step under way will not give."""
        progress = self._player.steps[0]
        step = progress.step
        if step.verb == "wait":
            return bool(progress.begun) and prompt is Prompt.CHOICE and not step.at_once
        return bool(progress.begun) and prompt in ANSWERS and step.verb in _WALKS

    def _can_go_on(self, progress: Progress, prompt: Prompt | None) -> bool:
        verb, world = progress.step.verb, self._world
        is_ready = progress.step.at_once or prompt is Prompt.CONTROL
        if verb in _WALKS:
            is_free = can_walk(world) and prompt is not Prompt.MENU
            is_free = is_free and not world.heroes.leader.moving
            return is_free and (is_ready or bool(progress.begun))
        if verb == "wait":
            return (
                is_ready or bool(progress.begun) or prompt not in (None, Prompt.BOX, Prompt.CHOICE)
            )
        if verb == "choose":
            return prompt is Prompt.CHOICE
        if verb == "type":
            return bool(world.media.takes_text) and prompt in (Prompt.TEXT, Prompt.CONTROL)
        if verb == "read on":
            return prompt not in (None, Prompt.BOX)
        if verb in ("keys", "buy"):
            return False
        return prompt is Prompt.MENU or (is_ready and verb != "pick")

    def _go_on(self, progress: Progress, prompt: Prompt | None) -> int | None:
        core, world, step = self._core, self._world, progress.step
        assert progress.begun is not None
        began, map = progress.begun
        if step.verb in _WALKS:
            if world.map_id != map:
                goal = walking.goal_of(step)
                raise StepFailed(f"cannot reach {goal}: the party was taken to map {world.map_id}")
            if step.verb == "walk to" and world.heroes.leader.tile == step.numbers:
                return self._finish()
            return _WALKS[step.verb](world, progress)
        if step.verb == "wait":
            return self._finish() if core.ticks + 1 >= began + step.numbers[0] else None
        if step.verb == "type":
            return self._type(progress)
        progress.tries += 1
        if step.verb == "read on":
            is_over = prompt is not Prompt.KEY or progress.tries >= progress.most_tries
            return self._finish() if is_over else USE
        if step.verb == "choose":
            return menus.choose(world, step.what)
        if step.verb == "pick":
            progress.most_tries = 100 + len(world.menus.stack[-1].items)
            return menus.pick(core, world, step.what)
        if step.verb == "open menu":
            self._finish()
            return None if prompt is Prompt.MENU else MENU
        if step.verb == "close menu":
            key = menus.close(world) if prompt is Prompt.MENU else None
            self._finish()
            return key
        if prompt is not Prompt.MENU:
            progress.tries += 30
            return MENU
        if self._is_in_plain_menu():
            return self._open_screen(step)
        return menus.towards_screen(world, step.verb) or menus.close(world)

    def _is_in_plain_menu(self) -> bool:
        """A game.toml cannot list the built-in items, so its main menu is taken to have them."""
        stack = self._world.menus.stack
        return bool(stack) and stack[-1].id == 0 and not self._world.data.lists_built_in_items

    def _open_screen(self, step: Step) -> int | None:
        self._core.part(PlayerControls).open_screen(self._world.menus.stack[-1], step.verb)
        return None

    def _type(self, progress: Progress) -> int | None:
        """A key in every other tick, and then Enter."""
        text = progress.step.what
        at, rests = divmod(progress.tries, 2)
        progress.tries, progress.most_tries = progress.tries + 1, 2 * len(text) + 2
        if untyped := [each for each in text if not keys_for(each)]:
            raise StepFailed(f"there is no key for `{untyped[0]}`")
        if not rests:
            self._press(*(keys_for(text[at]) if at < len(text) else [ENTER]))
        return self._finish() if at == len(text) else None

    def _wait_for_game(self, progress: Progress, prompt: Prompt | None) -> int | None:
        step, world = progress.step, self._world
        if prompt is Prompt.MENU and step.verb in _WALKS:
            progress.tries += 5
            return menus.close(world)
        if prompt is Prompt.CHOICE and self._player.waits_at_choices:
            raise StepFailed(f"a choice comes first: {screens.listed(menus.choices_in(world))}")
        progress.waited += 1
        progress.waited_in_control += prompt not in (None, Prompt.BOX, Prompt.CHOICE)
        is_settling = prompt is None and can_walk(world)
        is_over = progress.waited % _TICKS_BETWEEN_LOOKS == 0 and not is_settling
        is_over = is_over and (self._is_still() or (step.optional and prompt is Prompt.CONTROL))
        is_long = progress.waited_in_control > _LONGEST_WAIT_IN_CONTROL
        is_long |= step.optional and bool(progress.begun) and progress.waited > _LONGEST_DETOUR
        if is_over or is_long or progress.waited > _LONGEST_WAIT:
            raise StepFailed(_stuck(step, prompt))
        return None

    def _finish(self) -> int | None:
        self._player.steps.popleft()
        self._player.free_from = self._core.ticks + 1
        return None

    def happened(self, event: Event) -> None:
        """A step that sets something off is done at once, so that the next can answer that."""
        steps = self._player.steps
        if not (steps and steps[0].begun and self._core.scheduler.current is None):
            return
        progress = steps[0]
        match progress.step.verb, event.kind:
            case ("choose", "choice") | ("pick", "menu-item"):
                self._finish()
            case "talk to", "npc-used":
                meant = walking.npcs_meant(self._world, progress.step)
                if any(npc.reference == event.details["reference"] for npc in meant):
                    self._finish()
            case "walk to" | "enter door", "map":
                if progress.stride and progress.stride[1] in progress.goals:
                    self._finish()

    def game_ended(self) -> None:
        for progress in self._player.steps:
            if not (
                progress.step.optional or progress.step.at_once or progress.step.verb == "wait"
            ):
                screens.fail(self._core, progress.step, "the game has ended before this step")
                return


def _never_done(step: Step) -> str:
    if step.verb in _WALKS:
        return f"cannot reach {walking.goal_of(step)}"
    if step.verb in screens.SCREENS.values():
        return f"the main menu has no way to {step.verb.split(' slot')[0].removesuffix(' in')} here"
    return f'cannot {step.verb} "{step.what}": the cursor does not get there'


def _stuck(step: Step, prompt: Prompt | None) -> str:
    if step.verb in _AWAITED:
        return f'cannot {step.verb} "{step.what}": {_AWAITED[step.verb]}'
    reasons: dict[Prompt | None, str] = {
        Prompt.KEY: ": a script is waiting for a key, so `press` one, or `read on`",
        Prompt.TEXT: ": a script is waiting for you to `type` something",
    }
    return f"the player never gets control{reasons.get(prompt, '')}"
