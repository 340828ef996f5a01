// Replays the map from above: its walls and doors, who stands where, and the open text box.

const TILE = 20;
/** A map too big to fit with tiles of this many pixels scrolls with the camera. */
const SMALLEST_TILE = 12;
const LARGEST_TILE = 32;
/** One step in each direction. A wall is bit `1 << direction`. */
const STEPS = [[0, -1], [1, 0], [0, 1], [-1, 0]];
const ALL_WALLS = 15;
const WALL = "#566072";

/** Along one axis, which of a map's `tiles` to show if there is `room` for so many. */
function windowOn(tiles, chosen, camera, room) {
  const middle = chosen ?? (tiles < room ? tiles / 2 : clamp(camera, room / 2, tiles - room / 2));
  const start = middle - room / 2;
  return { middle, start, first: Math.max(Math.floor(start), 0), end: Math.min(start + room, tiles) };
}

class MapView {
  stays = new Series();
  boxes = new Series();

  views = new Series();
  /** Where the reader has dragged it to, in tiles, and the size of tile that they have zoomed to. */
  chosen = {};

  constructor({ stays, boxes, tracks, views }, figure) {
    [this.caption, this.canvas, this.box] = figure.querySelectorAll("figcaption, .map, .box");
    for (let at = 0; at < views.length; at += 5) {
      this.views.add(views[at], views.slice(at + 1, at + 5).map((pixels) => pixels / TILE));
    }
    this.connectMouse();
    for (const stay of stays) this.stays.add(stay.tick, stay);
    for (const [tick, text] of boxes) this.boxes.add(tick, text);
    this.walkers = Object.entries(tracks).map(([key, track]) => {
      const [sort, slot, ...label] = key.split(" ");
      const offsets = new Series();
      for (let at = 0; at < track.length; at += 4) offsets.add(track[at], at);
      const isHero = sort === "hero";
      return { isHero, slot: Number(slot), leads: isHero && slot === "0", label: label.join(" "), track, offsets };
    });
    this.walkers.sort((one, other) => one.isHero + one.leads - other.isHero - other.leads);
  }

  connectMouse() {
    const choose = (chosen) => {
      this.chosen = chosen;
      this.draw(this.tick);
    };
    this.canvas.onpointerdown = ({ pointerId }) => this.canvas.setPointerCapture(pointerId);
    this.canvas.onpointermove = ({ buttons, movementX, movementY }) => {
      if (!buttons || !this.shown) return;
      const { x, y, size } = this.shown;
      choose({ size, x: x - movementX / size, y: y - movementY / size });
    };
    this.canvas.ondblclick = () => choose({});
    this.canvas.onwheel = (event) => {
      event.preventDefault();
      const size = this.shown && this.shown.size * (event.deltaY > 0 ? 0.8 : 1.25);
      if (size) choose({ ...this.chosen, size: clamp(size, 2, 4 * LARGEST_TILE) });
    };
  }

  nameOfNpc(number, tick) {
    if (number >= 0) return this.stays.at(tick)?.npcs[number];
    const npc = this.presentAt(tick).find(({ isHero, slot }) => !isHero && slot === ~number);
    return /^\d+$/.test(npc?.label) ? undefined : npc?.label;
  }

  /** Who is on the map as `tick` ends, and where in tiles. */
  presentAt(tick) {
    return this.walkers.flatMap((walker) => {
      const at = walker.offsets.at(tick);
      if (at === undefined) return [];
      const [x, y, direction] = walker.track.slice(at + 1, at + 4);
      return direction < 0 ? [] : [{ ...walker, x: x / TILE, y: y / TILE, direction }];
    });
  }

  draw(tick) {
    const stay = this.stays.at(tick);
    this.tick = tick;
    if (!stay) return;
    const present = this.presentAt(tick);
    const leader = present.find((walker) => walker.leads);
    const where = (walker) => `${Math.floor(walker.x)},${Math.floor(walker.y)}`;
    this.caption.textContent = `Hero at ${where(leader)} on ${stay.name}`;
    const npcs = present.filter((walker) => !walker.isHero);
    const described = npcs.map((npc) => `NPC ${npc.label} at ${where(npc)}`);
    this.canvas.ariaLabel = described.join("; ") || "No NPCs";
    const text = this.boxes.at(tick) ?? null;
    this.box.hidden = text === null;
    this.box.textContent = text;
    this.paint(stay, this.wallsAt(stay, tick), present, this.views.at(tick));
  }

  paint(stay, walls, present, [left, top, viewWidth, viewHeight]) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const fitting = Math.floor(Math.min(width / stay.width, height / stay.height));
    const size = this.chosen.size ?? clamp(fitting, SMALLEST_TILE, LARGEST_TILE);
    const across = windowOn(stay.width, this.chosen.x, left + viewWidth / 2, width / size);
    const down = windowOn(stay.height, this.chosen.y, top + viewHeight / 2, height / size);
    this.shown = { x: across.middle, y: down.middle, size };
    const pen = freshPen(this.canvas);
    pen.translate(-Math.round(across.start * size), -Math.round(down.start * size));
    fill(pen, "#eef2e6", 0, 0, stay.width * size, stay.height * size);
    for (const [x, y] of stay.doors) fill(pen, "#e0b06a", x * size, y * size, size, size);
    for (let y = down.first; y < down.end; y++) {
      for (let x = across.first; x < across.end; x++) {
        this.drawWalls(pen, walls[y * stay.width + x], x * size, y * size, size);
      }
    }
    for (const walker of present) this.drawWalker(pen, walker, size);
    Object.assign(pen, { strokeStyle: "#1a5fd0", lineWidth: 1 });
    pen.strokeRect(left * size, top * size, viewWidth * size, viewHeight * size);
  }

  wallsAt(stay, tick) {
    const walls = bytesOf(stay.walls);
    for (const [when, offset, value] of stay.edits) if (when <= tick) walls[offset] = value;
    return walls;
  }

  drawWalls(pen, bits, x, y, size) {
    if ((bits & ALL_WALLS) === ALL_WALLS) return fill(pen, WALL, x, y, size, size);
    if (bits & 1) fill(pen, WALL, x, y, size, 2);
    if (bits & 2) fill(pen, WALL, x + size - 2, y, 2, size);
    if (bits & 4) fill(pen, WALL, x, y + size - 2, size, 2);
    if (bits & 8) fill(pen, WALL, x, y, 2, size);
  }

  drawWalker(pen, { isHero, label, x, y, direction }, size) {
    const [middleX, middleY] = [(x + 0.5) * size, (y + 0.5) * size];
    const [stepX, stepY] = STEPS[direction & 3];
    const disc = (colour, offset, radius) => {
      pen.fillStyle = colour;
      pen.beginPath();
      pen.arc(middleX + stepX * offset, middleY + stepY * offset, radius, 0, 2 * Math.PI);
      pen.fill();
    };
    disc(isHero ? "#1a5fd0" : "#c8552b", 0, size * 0.42);
    disc("#fff", size * 0.24, size * 0.11);
    pen.textAlign = "center";
    pen.strokeStyle = "#fff";
    pen.lineWidth = 3;
    pen.strokeText(label, middleX, middleY - size / 2 - 5);
    pen.fillStyle = "#1d2430";
    pen.fillText(label, middleX, middleY - size / 2 - 5);
  }
}
