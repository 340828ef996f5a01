"""The window itself: the game's screen, with the overlay over it and the scripts beside it."""

import pygame

from compat.base.arithmetic import clamp
from compat.base.text import printable
from hspeak.tools.window.controls import Controls
from hspeak.tools.window.views import Hands, View

_PANEL, _MARGIN = 320, 8
_SIZE = 960 + _PANEL, 600
_BACKGROUND, _INK, _FAINT, _CARD = "#14171f", "#e8ebf2", "#98a2b6", "#2a1830"
_MARKS = {"wall": "#ff4040", "zone": "#40c0ff", "door": "#ffc040", "npc": "#ffffff"}
#: Where in its tile each kind's label goes, so that none hides another.
_LABELS = {"zone": "bottomleft", "door": "midleft", "npc": "topleft"}
_KEYS = "F1 panel   F2 overlay   F3 rewind   F4 fast\nF5 pause   F6 tick back   F7 tick on"
_LONGEST_TEXT = 400


class Window:
    def __init__(self, title: str, can_rewind: bool) -> None:
        pygame.display.init()
        pygame.font.init()
        self._surface = pygame.display.set_mode(_SIZE, pygame.RESIZABLE)
        pygame.display.set_caption(f"{printable(title)}: hspeak")
        self._font, self._clock = pygame.font.Font(None, 19), pygame.time.Clock()
        self._keys = _KEYS if can_rewind else "F1 panel   F2 overlay"
        self._controls = Controls(self._on_screen)
        self._view: View | None = None
        self._area, self._scale = self._surface.get_rect(), 1.0

    def close(self) -> None:
        pygame.quit()

    def hands(self, milliseconds: int) -> Hands:
        self._clock.tick(1000 / milliseconds)
        self.keep_alive()
        return self._controls.take()

    def keep_alive(self) -> None:
        events = pygame.event.get()
        for event in events:
            self._controls.follow(event)
        changes = pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED, pygame.KEYDOWN
        if self._view and any(event.type in changes for event in events):
            self.show(self._view)

    def show(self, view: View) -> None:
        self._view, self._controls.is_asking = view, bool(view.card)
        surface, size, has_panel = self._surface, view.picture.size, "panel" in self._controls.shown
        room = pygame.Rect(
            0, 0, max(surface.get_width() - _PANEL * has_panel, 1), surface.get_height()
        )
        fit = min(room.width / size[0], room.height / size[1])
        # Whole pixels keep the art sharp.
        self._scale = scale = int(fit) or fit
        self._area = pygame.Rect(0, 0, size[0] * scale, size[1] * scale)
        self._area.center = room.center
        picture = pygame.image.frombytes(view.picture.convert("RGB").tobytes(), size, "RGB")
        surface.fill(_BACKGROUND)
        surface.blit(pygame.transform.scale(picture.convert(), self._area.size), self._area)
        self._draw_marks(view)
        if view.card:
            self._draw_card(view, room)
        if has_panel:
            self._draw_panel(view, room.right + _MARGIN)
        pygame.display.flip()

    def _on_screen(self, at: tuple[int, int]) -> tuple[int, int]:
        area = self._area
        x, y = clamp(at[0] - area.x, 0, area.width - 1), clamp(at[1] - area.y, 0, area.height - 1)
        return int(x / self._scale), int(y / self._scale)

    def _text(
        self, text: str, colour: str, width: int = 0, behind: str | None = None
    ) -> pygame.Surface:
        text = "\n".join(map(printable, text[:_LONGEST_TEXT].split("\n")))
        return self._font.render(text, True, colour, behind, width)

    def _draw_marks(self, view: View) -> None:
        self._surface.set_clip(self._area)
        for kind, area, label in view.marks:
            box = pygame.Rect([self._scale * each for each in area]).move(self._area.topleft)
            pygame.draw.rect(self._surface, _MARKS[kind], box, 0 if kind == "wall" else 1)
            if label:
                text, corner = self._text(label, _MARKS[kind], 0, _BACKGROUND), _LABELS[kind]
                self._surface.blit(text, text.get_rect(**{corner: getattr(box, corner)}))
        self._surface.set_clip(None)

    def _draw_card(self, view: View, room: pygame.Rect) -> None:
        text = self._text("\n\n".join(view.card), _INK, max(room.width * 2 // 3, 50))
        box = text.get_rect(center=room.center)
        pygame.draw.rect(self._surface, _CARD, box.inflate(40, 40), border_radius=6)
        self._surface.blit(text, box)

    def _draw_panel(self, view: View, x: int) -> None:
        width, y = _PANEL - 2 * _MARGIN, _MARGIN
        keys = self._text(self._keys, _FAINT, width)
        bottom = self._surface.get_height() - keys.get_height() - _MARGIN
        for heading, doing in [(view.status, ""), *view.scripts]:
            if y > bottom:
                break
            y = self._surface.blit(self._text(heading, _INK, width), (x, y)).bottom
            y = self._surface.blit(self._text(doing, _FAINT, width), (x, y)).bottom + _MARGIN
        self._surface.fill(_BACKGROUND, (x, bottom - _MARGIN, width, self._surface.get_height()))
        self._surface.blit(keys, (x, bottom))
