"""Roadside: click to shoot. F5 saves, and F9 restores.

Changes to level.hss take effect at once, even in the middle of a scene, and a save outlasts them.
With --listen, an editor can attach to port 5680 and debug the scripts as you play.
"""

import sys
from copy import deepcopy
from pathlib import Path

import pygame
from host import machine_and_stage
from stage import Actor

import hspeak

LEVEL = Path(__file__).with_name("level.hss")
SIZE = 640, 360
SIGNS = ((110, 300, 1), (320, 900, 2), (530, 150, 3))
HELP = "Click to shoot    F5 save    F9 restore"


class Roadside:
    def __init__(self, level: Path = LEVEL) -> None:
        self.screen = pygame.display.set_mode(SIZE)
        self.font = pygame.font.Font(None, 22)
        self.notice = HELP
        self.saved: tuple[str, dict[int, Actor], int] | None = None
        self.machine, self.stage = machine_and_stage(on_problem=self.show)
        self.machine.load(level)
        self.signs = {}
        for x, flicker, toughness in SIGNS:
            lamp = self.stage.spawn("sign", x, 110)
            self.signs[lamp.id] = self.machine.place(
                "neon sign", lamp=lamp, flicker=flicker, toughness=toughness
            )
        self.machine.start("level")

    def show(self, news: object) -> None:
        self.notice = str(news).splitlines()[0][-80:]

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEBUTTONDOWN:
            self.shoot(event.pos)
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_F5:
            data = self.machine.save(key_of=lambda actor: actor.id)
            self.saved = data, deepcopy(self.stage.actors), self.stage.last_id
            self.show("Saved")
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_F9 and self.saved:
            self.show("Restored")
            data, self.stage.actors, self.stage.last_id = deepcopy(self.saved)
            self.machine.restore(data, object_for=self.stage.actors.get, restart=True)

    def shoot(self, spot: tuple[int, int]) -> None:
        for actor in list(self.stage.actors.values()):
            if abs(actor.x - spot[0]) < 36 and abs(actor.y - spot[1]) < 20:
                if actor.kind == "sign":
                    self.signs[actor.id].send("damaged", 1)
                elif actor.kind == "raider":
                    self.stage.remove(actor)

    def update(self, dt: float) -> None:
        try:
            if self.machine.reload(move_running=True):
                self.show("Reloaded")
        except hspeak.Error as error:
            self.show(error)
        before = dict(self.stage.actors)
        self.machine.update(dt)
        for id in before.keys() - self.stage.actors.keys():
            self.machine.release(before[id])

    def draw(self) -> None:
        self.screen.fill("#141a2e")
        pygame.draw.rect(self.screen, "#2b2f3d", (0, 225, 640, 70))
        for actor in self.stage.actors.values():
            self.draw_actor(actor, pygame.Vector2(actor.x, actor.y))
        self.write(f"Wave {self.machine.globals['wave']}", (50, 20), "white")
        self.write(self.notice, (320, 340), "#9aa3c0")

    def draw_actor(self, actor: Actor, at: pygame.Vector2) -> None:
        if actor.kind == "sign":
            colour = "#ff5fa2" if actor.lit else "#4a4458"
            pygame.draw.line(self.screen, "#4a4458", (at.x, at.y + 18), (at.x, 225), 4)
            pygame.draw.rect(self.screen, colour, (at.x - 36, at.y - 18, 72, 36), 3, 8)
            self.write("M  T L" if actor.broken else "MOTEL", at, colour)
        else:
            colour = "#ff8a3d" if actor.kind == "raider" else "#6fd3ff"
            pygame.draw.circle(self.screen, colour, at, 14)
            self.write(actor.speech, (at.x, at.y - 40), "white")

    def write(self, text: str, centre: pygame.typing.Point, colour: str) -> None:
        image = self.font.render(text, True, colour)
        self.screen.blit(image, image.get_rect(center=centre))


def main() -> None:
    pygame.init()
    pygame.display.set_caption("Roadside")
    game, clock = Roadside(), pygame.Clock()
    if "--listen" in sys.argv:
        game.machine.listen(5680)
    while not pygame.event.peek(pygame.QUIT):
        for event in pygame.event.get(exclude=pygame.QUIT):
            game.handle(event)
        # Dragging the window stalls a frame, in which nobody should glide across the screen.
        game.update(min(clock.tick(60) / 1000, 0.1))
        game.draw()
        pygame.display.flip()
    game.machine.close()


if __name__ == "__main__":
    main()
