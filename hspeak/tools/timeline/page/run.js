// One recorded run, indexed so that any question about a lane and a tick is a binary search.

const THE_GAME = 0;
/** These say how scripts were run, or why something did not happen. A player sees none of them. */
const UNSEEN = new Set(
  `turn wait hold release pause resume start end kill win finally want
   dropped-trigger dropped-want queued-box asked-box`.split(/\s+/),
);

function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

function inflated(base64, format) {
  return new Response(new Blob([bytesOf(base64)]).stream().pipeThrough(new DecompressionStream(format)));
}

/** Values that each hold from a tick onwards. Several may share a tick. */
class Series {
  ticks = [];
  values = [];

  add(tick, value) {
    this.ticks.push(tick);
    this.values.push(value);
  }

  /** How many there are before `tick`. */
  before(tick) {
    let low = 0;
    let high = this.ticks.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.ticks[middle] < tick) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The value as `tick` ends. */
  at(tick) {
    return this.values[this.before(tick + 1) - 1];
  }

  /** The first value from tick `from` up to, but not including, `to`. */
  firstIn(from, to) {
    const index = this.before(from);
    return this.ticks[index] < to ? this.values[index] : undefined;
  }

  /** The nearest tick with a value, after `tick` or (if `direction` is -1) before it. */
  beyond(tick, direction) {
    return this.ticks[direction > 0 ? this.before(tick + 1) : this.before(tick) - 1];
  }
}

/** What one script did; or in a row within its lane, each of its branches with one number. */
class Lane {
  start = null;
  first = 0;
  last = Infinity;
  /** Its place in the order of each tick in which it ran, counting from 1. */
  turns = new Series();
  waits = new Series();
  pauses = new Series();
  holds = new Series();
  /** The holds and releases that last beyond their ticks. */
  lastingHolds = new Series();
  marks = new Series();
  /** Its starts and ends. */
  lives = new Series();

  /** `numbers` is its handle, followed by those of the branch. */
  constructor(numbers, script) {
    this.handle = numbers[0];
    this.depth = numbers.length - 1;
    this.address = numbers.join(".");
    this.name = this.handle === THE_GAME ? "the game" : `${script} #${this.address}`;
  }

  add(tick, entry) {
    const kind = entry.kind;
    if (kind === "wait") return this.waits.add(tick, entry);
    if (kind === "hold" || kind === "release") return this.addHold(tick, entry);
    if (kind === "pause" || kind === "resume") this.pauses.add(tick, entry);
    if (kind === "start") this.begin(tick, entry);
    if (kind === "end" || kind === "kill") {
      this.last = tick;
      this.lives.add(tick, entry);
    }
    this.marks.add(tick, entry);
  }

  addHold(tick, entry) {
    const { ticks, values } = this.lastingHolds;
    this.holds.add(tick, entry);
    if (ticks.at(-1) !== tick) this.lastingHolds.add(tick, entry);
    else if (values.at(-1).kind !== entry.kind) for (const list of [ticks, values]) list.pop();
  }

  begin(tick, entry) {
    if (!this.start) [this.start, this.first] = [entry, tick];
    this.last = Infinity;
    // It takes over nothing from an earlier branch in the same row.
    for (const series of [this.lives, this.waits, this.pauses, this.holds]) series.add(tick, entry);
  }

  /** The tick in which it ended, if it is not alive as `tick` ends. */
  endedIn(tick) {
    const latest = this.lives.before(tick + 1) - 1;
    return this.lives.values[latest]?.kind === "start" ? undefined : this.lives.ticks[latest];
  }

  /** The entry that explains why it is not running as `tick` ends, if it is alive then. */
  restAt(tick) {
    if (tick < this.first || this.endedIn(tick) <= tick) return null;
    const hold = this.holds.at(tick);
    if (hold?.kind === "hold") return hold;
    const pause = this.pauses.at(tick);
    return pause?.kind === "pause" ? pause : (this.waits.at(tick) ?? null);
  }

  /** The nearest tick in which something happens to it. */
  beyond(tick, direction) {
    const found = [this.turns, this.marks, this.lastingHolds]
      .map((series) => series.beyond(tick, direction))
      .filter((each) => each !== undefined);
    return found.length ? (direction > 0 ? Math.min : Math.max)(...found) : undefined;
  }
}

class Run {
  errors = new Series();

  /** `nameOfNpc` takes a number or a reference, and a tick. */
  constructor(data, nameOfNpc) {
    this.data = data;
    this.nameOfNpc = nameOfNpc;
    this.length = data.ticks.length;
    const names = Object.entries({ [THE_GAME]: "", ...data.names });
    this.scripts = names.length - 1;
    this.lanes = [
      ...names.map(([handle, script]) => new Lane([Number(handle)], script)),
      ...data.branches.map((numbers) => new Lane(numbers, data.names[numbers[0]])),
    ].sort((one, other) => one.handle - other.handle);
    const byAddress = new Map(this.lanes.map((lane) => [lane.address, lane]));
    const places = data.places.map((at) => at && { script: at[0], file: at[1], line: at[2] });
    this.entries = data.entries.map(([kind, address, text, place]) => {
      return { kind, lane: byAddress.get(address), text, place: places[place] };
    });
    for (let tick = 0; tick < this.length; tick++) {
      let turn = 0;
      for (const entry of this.entriesIn(tick)) {
        if (entry.kind === "turn") entry.lane.turns.add(tick, ++turn);
        else entry.lane.add(tick, entry);
        if (entry.kind === "error" || entry.kind === "warning") this.errors.add(tick, entry);
      }
    }
  }

  /** The first tick in which a player could tell the two apart, if there is one. */
  firstDifferenceFrom(other) {
    const seen = (run, tick) => run.entriesIn(tick).filter(({ kind }) => !UNSEEN.has(kind));
    const words = (run, tick) => JSON.stringify(seen(run, tick).map(({ text }) => text));
    for (let tick = 0; tick < Math.max(this.length, other.length); tick++) {
      if (words(this, tick) !== words(other, tick)) return tick;
    }
  }

  /** An entry's text, with the name of any NPC that had one in that tick. */
  wordsOf(entry, tick) {
    return entry.text.replace(/^(waiting for )NPC (-?\d+)/, (whole, lead, number) => {
      const name = this.nameOfNpc(Number(number), tick);
      return name ? lead + name : whole;
    });
  }

  entriesIn(tick) {
    return (this.data.patterns[this.data.ticks[tick]] ?? []).map((id) => this.entries[id]);
  }
}
