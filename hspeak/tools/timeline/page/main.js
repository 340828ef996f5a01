// Holds what is chosen, and ties the mouse and the keyboard to it.

const FEWEST_TICKS_SHOWN = 8;
const MILLISECONDS_A_TICK = 55;

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

class Page {
  constructor({ runs, sources }) {
    this.view = { first: 0, span: 1, tick: 0, entry: null };
    byId("runs").replaceChildren();
    this.panels = runs.map((data) => this.addPanel(data));
    this.view.difference = this.panels[1]?.run.firstDifferenceFrom(this.panels[0].run);
    this.length = Math.max(1, ...this.panels.map(({ run }) => run.length));
    this.inspector = new Inspector(sources, (entry) => this.chooseEntry(entry));
    this.addLegend();
    this.connectControls();
    this.zoom(Infinity);
    this.choose(this.panels[0], this.panels[0].lane);
    this.panel.lanes.element.focus();
    new ResizeObserver(() => this.refresh()).observe(document.body);
  }

  addPanel(data) {
    const section = byId("run").content.firstElementChild.cloneNode(true);
    byId("runs").append(section);
    const [heading, area, figure] = section.children;
    const { mode, ending, scenery, film } = data;
    const [map, screen] = [new MapView(scenery, figure), new ScreenView(film, figure.querySelector(".screen"))];
    const run = new Run(data, (number, tick) => map.nameOfNpc(number, tick));
    const size = `${counted(run.scripts, "script")} in ${counted(run.length, "tick")}`;
    heading.textContent = `${mode[0].toUpperCase()}${mode.slice(1)} mode: ${size}; ${ending}`;
    area.ariaLabel = `The scripts in ${mode} mode. Use the arrow keys.`;
    const lanes = new Lanes(run, area, this.view);
    const panel = { run, lanes, map, screen, lane: run.lanes[1] ?? run.lanes[0] };
    // A click brings the focus first, and the lanes must not scroll away from under it.
    area.onfocus = () => this.choose(panel, panel.lane, null, false);
    area.onscroll = () => lanes.draw();
    area.addEventListener("wheel", (event) => this.wheel(event, lanes), { passive: false });
    lanes.canvas.onclick = (event) => {
      const { lane = panel.lane, tick = this.view.tick, entry } = lanes.markUnder(event) ?? lanes.under(event);
      this.seek(tick);
      this.choose(panel, lane, entry);
    };
    lanes.canvas.onmousemove = (event) => (lanes.canvas.title = lanes.wordsUnder(event));
    return panel;
  }

  addLegend() {
    for (const { label, sign, colour } of [RUNNING, ...Object.values(RESTS), ...MARKS]) {
      const sample = element("b", "", sign ?? "\xa0");
      sample.style[sign ? "color" : "background"] = colour.startsWith("--") ? `var(${colour})` : colour;
      byId("legend").append(element("span", "", sample, label), " ");
    }
  }

  connectControls() {
    for (const input of [byId("slider"), byId("tick")]) {
      input.max = this.length - 1;
      input.oninput = () => input.value && this.seek(Math.round(input.valueAsNumber));
    }
    byId("play").onclick = () => this.togglePlaying();
    byId("zoom-in").onclick = () => this.zoom(0.5);
    byId("zoom-out").onclick = () => this.zoom(2);
    byId("fit").onclick = () => this.zoom(Infinity);
    byId("filter").oninput = ({ target }) => {
      for (const { lanes } of this.panels) lanes.filter(target.value);
      this.refresh();
    };
    byId("speed").onchange = () => this.timer && this.startTimer();
    const isDark = matchMedia("(prefers-color-scheme: dark)").matches;
    document.documentElement.classList.toggle("dark", isDark);
    byId("theme").onclick = () => {
      document.documentElement.classList.toggle("dark");
      this.refresh();
    };
    const errors = this.panels.reduce((sum, { run }) => sum + run.errors.ticks.length, 0);
    const offer = (id, isOffered, textContent, onclick) =>
      Object.assign(byId(id), { hidden: !isOffered, textContent, onclick });
    offer("errors", errors, `${counted(errors, "problem")}`, () => this.nextError());
    const { difference } = this.view;
    offer("difference", difference >= 0, `They part in tick ${difference}`, () => this.seek(difference));
    document.onkeydown = (event) => this.press(event);
    document.onmouseover = ({ target }) => {
      const isClipped = target.scrollWidth > target.clientWidth || target.scrollHeight > target.clientHeight;
      if (target.matches("h1, h2, figcaption, #place")) target.title = isClipped ? target.textContent : "";
    };
  }

  press(event) {
    const { key, target } = event;
    if (target.matches("#filter, #tick, #speed")) {
      if (key === "Enter") this.moveLane(0);
      return;
    }
    const belongsToTarget = target.matches(key === " " ? "button" : "#slider, #source") && !/^\S$/.test(key);
    if (belongsToTarget || event.ctrlKey || event.metaKey || event.altKey) return;
    const { tick, lane } = this.view;
    const stride = event.shiftKey ? 10 : 1;
    const action = {
      arrowleft: () => this.seek(tick - stride),
      arrowright: () => this.seek(tick + stride),
      arrowup: () => this.moveLane(-stride),
      arrowdown: () => this.moveLane(stride),
      pageup: () => this.moveLane(-20),
      pagedown: () => this.moveLane(20),
      home: () => this.seek(0),
      end: () => this.seek(this.length),
      n: () => this.seek(lane.beyond(tick, 1) ?? tick),
      p: () => this.seek(lane.beyond(tick, -1) ?? tick),
      e: () => this.nextError(),
      d: () => this.seek(this.view.difference ?? tick),
      "+": () => this.zoom(0.5),
      "=": () => this.zoom(0.5),
      "-": () => this.zoom(2),
      0: () => this.zoom(Infinity),
      " ": () => this.togglePlaying(),
      "/": () => byId("filter").select(),
    }[key.toLowerCase()];
    if (action) {
      event.preventDefault();
      action();
    }
  }

  wheel(event, lanes) {
    const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (event.ctrlKey) this.zoom(event.deltaY > 0 ? 1.25 : 0.8, lanes.under(event).tick);
    else if (sideways) this.scrollTo(this.view.first + (event.deltaX || event.deltaY) / lanes.tickWidth);
    else return;
    event.preventDefault();
  }

  choose(panel, lane, entry = null, reveals = true) {
    this.panel = panel;
    panel.lane = lane;
    Object.assign(this.view, { run: panel.run, lane, entry });
    if (reveals) panel.lanes.reveal(lane);
    this.refresh();
  }

  chooseEntry(entry) {
    this.choose(this.panel, entry.lane, entry);
  }

  moveLane(rows) {
    const { lanes, lane } = this.panel;
    lanes.element.focus();
    const row = clamp(lanes.shown.indexOf(lane) + rows, 0, lanes.shown.length - 1);
    const found = lanes.shown[row] ?? lane;
    const { first, span } = this.view;
    if (found.first >= first + span || found.last < first - 1) this.seek(found.first);
    this.choose(this.panel, found);
  }

  nextError() {
    const hasErrors = ({ run }) => run.errors.ticks.length;
    this.panel = [this.panel, ...this.panels].find(hasErrors) ?? this.panel;
    const { errors } = this.panel.run;
    const current = errors.values.indexOf(this.view.entry);
    const next = (current < 0 ? errors.before(this.view.tick) : current + 1) % errors.ticks.length;
    if (errors.ticks.length) {
      this.seek(errors.ticks[next]);
      this.chooseEntry(errors.values[next]);
    }
  }

  seek(wanted) {
    const { first, span } = this.view;
    const tick = clamp(wanted, 0, this.length - 1);
    Object.assign(this.view, { tick, entry: null });
    this.scrollTo(tick < first || tick + 1 > first + span ? tick - span / 2 : first);
  }

  /** Show `factor` times as many ticks, keeping `anchor` where it is. */
  zoom(factor, anchor = this.view.tick) {
    const { first, span } = this.view;
    this.view.span = Math.max(Math.min(span * factor, this.length), FEWEST_TICKS_SHOWN);
    const across = clamp((anchor + 0.5 - first) / span, 0.1, 0.9);
    this.scrollTo(anchor + 0.5 - across * this.view.span);
  }

  scrollTo(first) {
    this.view.first = Math.max(Math.min(first, this.length - this.view.span), 0);
    this.refresh();
  }

  togglePlaying() {
    if (this.timer) {
      this.timer = clearInterval(this.timer);
    } else {
      if (this.view.tick === this.length - 1) this.seek(0);
      this.startTimer();
    }
    byId("play").textContent = this.timer ? "Pause" : "Play";
  }

  startTimer() {
    const speed = Number(byId("speed").value);
    const atEnd = () => this.view.tick === this.length - 1;
    const step = () => (atEnd() ? this.togglePlaying() : this.seek(this.view.tick + Math.ceil(speed)));
    clearInterval(this.timer);
    this.timer = setInterval(step, MILLISECONDS_A_TICK / Math.min(speed, 1));
  }

  refresh() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      byId("slider").value = byId("tick").value = this.view.tick;
      for (const { lanes, map, screen } of this.panels) {
        screen.draw(this.view.tick);
        lanes.draw();
        map.draw(this.view.tick);
      }
      this.inspector.show(this.view);
    });
  }
}

inflated(byId("data").textContent, "gzip").json().then((data) => new Page(data));
