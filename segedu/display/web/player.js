// The controls, and the step being shown.

const THEME_NAMES = { ink: -2, muted: -3, faint: -4, paper: -5, accent: -6 };
const GLIDE_MS = 350;
const dark = matchMedia("(prefers-color-scheme: dark)");
const calm = matchMedia("(prefers-reduced-motion: reduce)");

class Player {
  constructor(film) {
    Object.assign(this, { film, last: film.frames.length - 1, timer: null, pointer: null });
    const hint = film.frames.some((frame) => frame.probe) ? ["Point at a pixel to see its distances."] : [];
    byId("notes").textContent = [...film.notes, ...hint].join(" ");
    byId("rule").textContent = film.rule;
    byId("scrubber").max = this.last;
    this.figures = buildStage(film.frames[0].rows);
    this.listen();
    this.show(0);
    this.fit();
  }

  get theme() {
    return this.film.themes[this.themeName];
  }

  get themeName() {
    return this.pageTheme ?? (dark.matches ? "dark" : "light");
  }

  listen() {
    byId("back").onclick = () => this.go(this.step - 1);
    byId("next").onclick = () => this.go(this.step + 1);
    byId("play").onclick = () => this.toggle();
    byId("scrubber").oninput = (event) => this.go(Number(event.target.value));
    byId("source").ontoggle = () => this.fit();
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("resize", () => this.fit());
    // embed.js keeps sending the theme. The width is checked too: a frame that is first laid out
    // after the player has started gets no resize event.
    addEventListener("message", ({ data: { playerTheme } }) => {
      if (!(playerTheme in this.film.themes)) return;
      const isStale = playerTheme !== this.pageTheme || byId("stage").clientWidth !== this.fittedWidth;
      this.pageTheme = playerTheme;
      if (isStale) this.fit();
    });
    dark.addEventListener("change", () => this.fit());
    this.figures.forEach(({ lastChild: canvas }, index) => {
      canvas.onpointermove = canvas.onpointerdown = (event) => this.point({ index, x: event.clientX, y: event.clientY });
      canvas.onpointerleave = (event) => event.pointerType === "touch" || this.point(null);
    });
  }

  press(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || target.matches("select") || (key === " " && target.matches("summary"))) return;
    const moves = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1, Home: -Infinity, End: Infinity };
    if (key in moves) this.go(this.step + moves[key]);
    else if (key === " ") this.toggle();
    else return;
    event.preventDefault();
  }

  go(step) {
    this.pause();
    this.show(Math.max(0, Math.min(this.last, step)));
  }

  toggle() {
    if (this.timer !== null) return this.pause();
    byId("play").textContent = "Pause";
    byId("words").ariaLive = "off"; // a screen reader could not keep up
    this.advance();
  }

  advance() {
    this.show(this.step === this.last ? 0 : this.step + 1);
    if (this.step === this.last) return this.pause();
    this.timer = setTimeout(() => this.advance(), (1000 * this.film.seconds) / byId("speed").value);
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = null;
    byId("play").textContent = "Play";
    byId("words").ariaLive = "polite";
  }

  show(step) {
    const before = Math.abs(step - this.step) === 1 && !calm.matches ? this.panels : null;
    this.step = step;
    this.frame = filledIn(this.film, this.film.frames[step]);
    this.panels = this.frame.rows.flat();
    const canGlide = this.panels.some((panel) => panel.marks.some((mark) => mark.glide));
    this.glide = before && canGlide ? { before, start: performance.now() } : null;
    byId("caption").textContent = this.frame.caption;
    byId("formula").textContent = this.frame.formula;
    byId("scrubber").value = step;
    byId("counter").textContent = `${step + 1} / ${this.last + 1}`;
    byId("back").ariaDisabled = step === 0;
    byId("next").ariaDisabled = step === this.last;
    byId("stage").classList.toggle("probed", this.frame.probe !== null);
    showCode(this.film.listings[this.frame.listing], this.frame.line);
    this.panels.forEach((panel, index) => {
      const [caption, canvas] = this.figures[index].children;
      Object.assign(canvas, { role: "img", ariaLabel: (caption.textContent = panel.title) });
    });
    this.draw();
  }

  fit() {
    document.documentElement.dataset.theme = this.themeName;
    for (const [name, color] of Object.entries(THEME_NAMES)) {
      document.documentElement.style.setProperty(`--${name}`, cssColor(color, this.theme));
    }
    reserveWords(this.film.frames);
    sizeStage(this.figures, this.frame.rows);
    showCode(this.film.listings[this.frame.listing], this.frame.line);
    this.draw();
    this.fittedWidth = byId("stage").clientWidth;
    if (isEmbedded) parent.postMessage({ playerHeight: document.body.offsetHeight }, "*");
  }

  point(pointer) {
    this.pointer = pointer;
    if (this.frame.probe) this.draw();
  }

  draw() {
    const fraction = this.glide ? Math.min(1, (performance.now() - this.glide.start) / GLIDE_MS) : 1;
    const extra = this.readOut();
    this.panels.forEach((panel, index) => {
      const now = fraction < 1 ? between(this.glide.before[index], panel, fraction * (2 - fraction)) : panel;
      const marks = panel.marks[0].kind === "Photo" ? [...now.marks, ...extra] : now.marks;
      drawPanel(this.figures[index].lastChild, { ...now, marks }, this.theme);
    });
    cancelAnimationFrame(this.request);
    if (fraction < 1) this.request = requestAnimationFrame(() => this.draw());
  }

  // Fills the readout for the pixel under the pointer, and returns the marks that go with it.
  readOut() {
    const [box, probe] = [byId("readout"), this.frame.probe];
    box.hidden = true;
    if (!probe || !this.pointer) return [];
    const { index, x, y } = this.pointer;
    const [left, top, right, bottom] = this.panels[index].bounds;
    const area = this.figures[index].lastChild.getBoundingClientRect();
    const column = Math.round(left + ((x - area.left) / area.width) * (right - left));
    const row = Math.round(top + ((y - area.top) / area.height) * (bottom - top));
    const { photo } = this.panels[0].marks[0];
    if (row < 0 || column < 0 || row >= photo.height || column >= photo.width) return [];
    const color = featuresAt(probe, this.film.lab, photo, row, column);
    const found = color ? candidates(probe, color, row, column) : [];
    fillReadout(box, probe, color, found, row, column);
    box.hidden = false;
    const beside = x + 70 + box.offsetWidth < innerWidth ? x + 70 : x - 70 - box.offsetWidth;
    box.style.left = `${Math.max(0, beside)}px`;
    box.style.top = `${Math.max(0, Math.min(y + 50, innerHeight - box.offsetHeight))}px`;
    return probeMarks(found, row, column);
  }
}

unpack(byId("film").textContent).then((film) => {
  document.documentElement.classList.toggle("embedded", isEmbedded);
  byId("fallback").remove();
  document.querySelector("main").hidden = false;
  window.player = new Player(film);
});
