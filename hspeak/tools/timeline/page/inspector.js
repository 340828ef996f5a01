// Says in words what happens in the chosen tick, and shows the chosen script's source.

const MOST_HAPPENINGS = 200;
const LINES_AROUND = 30;

const byId = (id) => document.getElementById(id);

/** The place of a pause or a resume is that of the script which did it. */
const isOwnPlace = (entry) => entry?.place && !["pause", "resume"].includes(entry.kind);

/** Children that are strings become text, never markup. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function scrollToMiddle(container, child) {
  container.scrollTop = child ? child.offsetTop - (container.clientHeight - child.offsetHeight) / 2 : 0;
}

class Inspector {
  /** `choose` is called with an entry that has been clicked. */
  constructor(sources, choose) {
    this.sources = new Map(sources.map(([file, text]) => [file, text.trimEnd().split("\n")]));
    this.choose = choose;
  }

  show({ run, lane, tick, entry }) {
    const entries = run.entriesIn(tick);
    if (run !== this.run || tick !== this.tick || !entry) this.list(entries, lane, run, tick);
    for (const [button, listed] of this.buttons) {
      button.classList.toggle("chosen", entry ? listed === entry : listed.lane === lane);
    }
    const own = entries.filter((each) => each.lane === lane);
    const telling = own.find((each) => each.kind === "error") ?? own.findLast(isOwnPlace);
    const shown = entry ?? telling ?? [lane.restAt(tick)].find(isOwnPlace);
    byId("status").textContent = `${lane.name}: ${entry?.text ?? this.state(run, lane, tick, own)}`;
    // A script that has finished is no longer at its last wait.
    const ending = lane.endedIn(tick) <= tick ? lane.lives.at(tick) : null;
    const last = ending ?? lane.waits.at(tick - 1);
    this.showSource(shown?.place ?? last?.place ?? (ending ? null : lane.start?.place));
  }

  state(run, lane, tick, own) {
    if (tick >= run.length) return "this run is over";
    if (tick < lane.first) return `starts in tick ${lane.first}`;
    if (lane.endedIn(tick) < tick && !own.length) return `ended in tick ${lane.endedIn(tick)}`;
    const rest = lane.restAt(tick);
    const wait = lane.waits.at(tick);
    const news = own.filter((each) => each.kind !== "hold" && each.kind !== "release");
    const entries = news.length ? news.slice(-5) : [rest, wait !== rest && wait].filter(Boolean);
    return entries.map((each) => run.wordsOf(each, tick)).join("; ") || "nothing in this tick";
  }

  list(entries, lane, run, tick, most = MOST_HAPPENINGS) {
    [this.run, this.tick] = [run, tick];
    const title = `Tick ${tick} in ${run.data.mode} mode`;
    byId("happenings-title").textContent = `${title}: ${entries.length ? "in order" : "no events"}`;
    // In a crowded tick, keep to the stretch around the chosen script.
    const focus = entries.findIndex((entry) => entry.lane === lane);
    const last = Math.min(Math.max(focus + most / 2, most), entries.length);
    const first = Math.max(last - most, 0);
    this.buttons = entries.slice(first, last).map((entry) => {
      const turn = entry.kind === "turn" ? `${entry.lane.turns.at(tick)}.` : "";
      const cells = [turn, entry.lane.name, run.wordsOf(entry, tick)].map((text) => element("span", "", text));
      const button = element("button", entry.kind === "error" ? "error" : "", ...cells);
      button.onclick = () => this.choose(entry);
      return [button, entry];
    });
    const items = this.buttons.map(([button]) => element("li", "", button));
    const leftOut = (count, when) => {
      const button = element("button", "more", `Show ${count} ${when} events`);
      button.onclick = () => this.list(entries, lane, run, tick, entries.length);
      return count ? [element("li", "", button)] : [];
    };
    const list = byId("happenings");
    list.replaceChildren(...leftOut(first, "earlier"), ...items, ...leftOut(entries.length - last, "later"));
    scrollToMiddle(list, items[focus - first]);
  }

  showSource(place) {
    if (place === this.place) return;
    this.place = place;
    const lines = place && this.sources.get(place.file);
    const source = byId("source");
    if (!lines) {
      byId("place").textContent = place ? `In ${place.script}, whose source is not in this page` : "";
      return source.replaceChildren();
    }
    byId("place").textContent = `${place.file}:${place.line}, in ${place.script}`;
    const first = Math.max(place.line - LINES_AROUND, 1);
    const rows = lines.slice(first - 1, place.line + LINES_AROUND).map((text, index) => {
      const number = first + index;
      return element("div", number === place.line ? "here" : "", element("span", "", number), text);
    });
    source.replaceChildren(...rows);
    scrollToMiddle(source, rows[place.line - first]);
  }
}
