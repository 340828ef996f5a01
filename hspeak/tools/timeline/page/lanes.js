// Draws a run's lanes. Only what is in view is drawn, so the size of the run hardly matters.

const ROW = 24;
const RULER = 20;
const NAMES = 170;
const FONT = "12px system-ui, sans-serif";
/** A click within this many pixels of a mark means that mark. */
const SNAP = 7;

/** The theme's colours are in page.css. */
let theme;
const colourOf = (colour) => (colour.startsWith("--") ? theme.getPropertyValue(colour) : colour);
const clamp = (value, lowest, highest) => Math.min(Math.max(value, lowest), highest);

const RUNNING = { label: "running, with its turn in the tick", colour: "#1f7a45" };
const RESTS = {
  wait: { label: "waiting", colour: "--waiting" },
  pause: { label: "paused", colour: "--paused" },
  hold: { label: "held", colour: "--held" },
};
/** Where several fall together, the earliest here is shown. */
const MARKS = [
  { label: "error", sign: "!", colour: "--error", kinds: ["error", "warning"] },
  { label: "won", sign: "\u2605", colour: "#1f7a45", kinds: ["win"] },
  { label: "killed or stopped", sign: "\u2715", colour: "--error", kinds: ["kill"] },
  { label: "finally", sign: "F", colour: "#0b6e8a", kinds: ["finally"] },
  { label: "dropped", sign: "\u2298", colour: "#b05a00", kinds: ["dropped-trigger", "dropped-want"] },
  { label: "start", sign: "\u25b8", colour: "--ink", kinds: ["start"] },
  { label: "want", sign: "\u25c6", colour: "#7a3fc0", kinds: ["want", "box", "queued-box"] },
  { label: "other event", sign: "\u2022", colour: "--faint", kinds: [] },
];
const MARK_RANKS = new Map(MARKS.flatMap(({ kinds }, rank) => kinds.map((kind) => [kind, rank])));
const rankOf = ({ kind }) => MARK_RANKS.get(kind) ?? MARKS.length - 1;

/** Clear a canvas, and return a pen for it that works in CSS pixels. */
function freshPen(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  theme = getComputedStyle(canvas);
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = FONT;
  pen.textBaseline = "middle";
  return pen;
}

function fill(pen, colour, x, y, width, height) {
  pen.fillStyle = colourOf(colour);
  pen.fillRect(x, y, width, height);
}

function writeWithin(pen, text, x, y, room) {
  let kept = text.slice(0, Math.max(room / 5, 0));
  const shown = () => (kept === text ? text : `${kept}\u2026`);
  while (kept && pen.measureText(shown()).width > room) kept = kept.slice(0, -2);
  pen.fillStyle = colourOf("--ink");
  if (kept) pen.fillText(shown(), x, y);
}

class Lanes {
  /** `view` is shared between runs: the first tick shown, how many, and what is chosen. */
  constructor(run, element, view) {
    this.run = run;
    this.element = element;
    this.view = view;
    [this.canvas, this.spacer] = element.children;
    this.found = run.lanes;
  }

  /** `text` is parts of names, between commas. A minus hides the lanes that have that part. */
  filter(text) {
    const fold = (name) => name.toLowerCase().replaceAll(" ", "");
    const parts = fold(text).split(",").filter((part) => part && part !== "-");
    const wanted = parts.filter((part) => part[0] !== "-");
    const hidden = parts.filter((part) => part[0] === "-").map((part) => part.slice(1));
    this.isSearching = wanted.length > 0;
    this.found = this.run.lanes.filter((lane) => {
      const has = (part) => fold(lane.name).includes(part);
      return (!wanted.length || wanted.some(has)) && !hidden.some(has);
    });
  }

  /** A real game starts a script in most ticks, so those that are out of view get no row, unless sought. */
  get shown() {
    if (this.isSearching) return this.found;
    const { first, span, lane: chosen } = this.view;
    const inView = (lane) => lane.first < first + span && lane.last + 1 > first;
    return this.found.filter((lane) => lane === chosen || inView(lane));
  }

  get tickWidth() {
    return (this.canvas.clientWidth - NAMES) / this.view.span;
  }

  xOf(tick) {
    return NAMES + (tick - this.view.first) * this.scale;
  }

  /** The lane and tick under a mouse event. Either may be undefined. */
  under({ offsetX, offsetY }) {
    const row = Math.floor((offsetY - RULER + this.element.scrollTop) / ROW);
    const tick = Math.floor(this.view.first + (offsetX - NAMES) / this.tickWidth);
    return {
      lane: offsetY < RULER ? undefined : this.shown[row],
      tick: offsetX < NAMES ? undefined : tick,
    };
  }

  /** The mark under a mouse event: its lane, tick and entry. When ticks are wide, there is no need. */
  markUnder(event) {
    const { lane, tick } = this.under(event);
    if (tick === undefined || this.scale > SNAP) return undefined;
    const { ticks, values } = lane?.marks ?? this.run.errors;
    const distance = (at) => Math.abs(this.xOf(ticks[at]) + 2 - event.offsetX);
    let best;
    let at = (lane?.marks ?? this.run.errors).before(tick - (SNAP + 2) / this.scale);
    for (; ticks[at] <= tick + SNAP / this.scale; at++) {
      const isBetter = () => (rankOf(values[at]) - rankOf(values[best]) || distance(at) - distance(best)) < 0;
      if (distance(at) <= SNAP && (best === undefined || isBetter())) best = at;
    }
    const isOnARow = lane || event.offsetY < RULER;
    return isOnARow && best !== undefined ? { lane: values[best].lane, tick: ticks[best], entry: values[best] } : undefined;
  }

  /** In full, what may have been clipped under a mouse event. */
  wordsUnder(event) {
    const { lane, tick, entry } = this.markUnder(event) ?? this.under(event);
    const told = entry ?? (lane && tick !== undefined ? lane.restAt(tick) : null);
    return told ? `${lane.name}: ${this.run.wordsOf(told, tick)}` : (lane?.name ?? "");
  }

  reveal(lane) {
    const top = this.shown.indexOf(lane) * ROW;
    const lowest = top + RULER + ROW - this.element.clientHeight;
    if (top >= 0) this.element.scrollTop = Math.min(Math.max(this.element.scrollTop, lowest), top);
  }

  draw() {
    const { clientHeight: height, clientWidth: width } = this.element;
    const shown = this.shown;
    this.spacer.style.height = `${Math.max(RULER + shown.length * ROW - height, 0)}px`;
    this.scale = this.tickWidth;
    const pen = freshPen(this.canvas);
    const scrolled = this.element.scrollTop;
    const firstRow = Math.floor(scrolled / ROW);
    const rows = shown.slice(firstRow, firstRow + height / ROW + 2);
    rows.forEach((lane, row) => {
      const y = RULER + (firstRow + row) * ROW - scrolled;
      const background = lane === this.view.lane ? "--chosen" : lane.depth ? "--page" : "--paper";
      fill(pen, background, 0, y, width, ROW);
      this.drawLane(pen, lane, y);
      fill(pen, background, 0, y, NAMES, ROW);
      // A script's branches are within its lane, so no line parts them from it.
      if (!shown[firstRow + row + 1]?.depth) fill(pen, "--line", 0, y + ROW - 1, width, 1);
      const indent = 6 + Math.min(lane.depth, 8) * 12;
      for (let x = 10; x < indent; x += 12) fill(pen, "#8b93a1", x, y, 1, ROW);
      const label = lane.depth ? `branch ${lane.address}` : lane.name;
      writeWithin(pen, label, indent, y + ROW / 2, NAMES - indent - 4);
    });
    this.drawRuler(pen, width);
    const x = this.xOf(this.view.tick);
    if (x > NAMES - 1) {
      fill(pen, "#1a5fd022", x, 0, this.scale, height);
      fill(pen, "#1a5fd0", x, 0, 1, height);
    }
  }

  drawRuler(pen, width) {
    fill(pen, "--page", 0, 0, width, RULER);
    writeWithin(pen, "tick", 6, RULER / 2, NAMES);
    const power = 10 ** Math.floor(Math.log10(Math.max(50 / this.scale, 1)));
    const step = power * [1, 2, 5, 10].find((times) => times * power * this.scale >= 50);
    const { first, span } = this.view;
    for (let tick = Math.ceil(first / step) * step; tick < first + span; tick += step) {
      fill(pen, "#8b93a1", this.xOf(tick), 4, 1, RULER - 4);
      writeWithin(pen, String(tick), this.xOf(tick) + 4, RULER / 2, 70);
    }
    for (const [from, to] of this.cells(3, 0, Infinity)) {
      const x = Math.max(this.xOf(from), NAMES);
      if (this.run.errors.firstIn(from, to)) fill(pen, "--error", x, 0, 3, RULER);
    }
    const parting = this.xOf(this.view.difference);
    if (parting >= NAMES) fill(pen, "--difference", parting, 0, 2, this.canvas.clientHeight);
  }

  /** The stretches of ticks in view, each at least `pixels` wide, that lie within these bounds. */
  *cells(pixels, lowest, highest) {
    const size = Math.ceil(pixels / this.scale);
    const end = Math.min(this.view.first + this.view.span, this.run.length, highest + 1);
    const start = Math.floor(Math.max(this.view.first, lowest) / size) * size;
    for (let from = start; from < end; from += size) yield [from, Math.min(from + size, end)];
  }

  drawLane(pen, lane, y) {
    const bars = [];
    const turns = [];
    for (const [from, to] of this.cells(3, lane.first, lane.last)) {
      const rest = lane.restAt(to - 1);
      const turn = lane.turns.firstIn(from, to);
      const bar = bars.at(-1);
      if (turn) turns.push([from, turn]);
      if (bar?.rest === rest && !turn) bar.to = to;
      else bars.push({ rest, from, to, afterTurn: Boolean(turn) });
    }
    const turnWidth = Math.min(Math.max(this.scale * 0.6, 2), 26);
    for (const { rest, from, to, afterTurn } of bars.filter((bar) => bar.rest)) {
      const left = Math.max(this.xOf(from) + (afterTurn ? turnWidth : 0), NAMES);
      const width = this.xOf(to) - left;
      fill(pen, (RESTS[rest.kind] ?? RESTS.wait).colour, left, y + 9, width, ROW - 11);
      const words = (width > 36 ? this.run.wordsOf(rest, from) : "").replace(/^(is|waiting for|waiting) /, "");
      writeWithin(pen, words, left + 4, y + 16, width - 6);
    }
    pen.textAlign = "center";
    for (const [from, turn] of turns) {
      fill(pen, RUNNING.colour, this.xOf(from), y + 9, turnWidth, ROW - 11);
      pen.fillStyle = "#fff";
      if (turnWidth >= 7 * String(turn).length) {
        pen.fillText(turn, this.xOf(from) + turnWidth / 2, y + 16);
      }
    }
    pen.textAlign = "left";
    this.drawMarks(pen, lane.marks, y);
  }

  drawMarks(pen, marks, y) {
    for (const [from, to] of this.cells(9, marks.ticks[0], marks.ticks.at(-1))) {
      const found = new Map();
      for (let at = marks.before(from); marks.ticks[at] < to; at++) {
        found.set(rankOf(marks.values[at]), marks.ticks[at]);
      }
      const ranks = [...found.keys()].sort().slice(0, Math.max(this.scale / 9, 1));
      ranks.forEach((rank, place) => {
        pen.fillStyle = colourOf(MARKS[rank].colour);
        pen.fillText(MARKS[rank].sign, this.xOf(found.get(rank)) + place * 9, y + 5);
      });
    }
  }
}
