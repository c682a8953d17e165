// The controls, and the step being shown.

const THEME_NAMES = { ink: -2, muted: -3, faint: -4, paper: -5, accent: -6 };
const GLIDE_MS = 350;
const STEPS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1, Home: -Infinity, End: Infinity };
const NUDGES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const tell = (message) => isEmbedded && parent.postMessage(message, "*");
const dark = matchMedia("(prefers-color-scheme: dark)");
const calm = matchMedia("(prefers-reduced-motion: reduce)");

class Player {
  constructor(film) {
    Object.assign(this, { film, last: film.frames.length - 1, timer: null, pointer: null });
    byId("hint").hidden = !film.frames.some((frame) => frame.probe);
    byId("notes").textContent = film.notes.join(" ");
    byId("rule").textContent = film.rule;
    byId("scrubber").max = this.last;
    this.figures = buildStage(film.frames[0].rows);
    this.canvases = [...document.querySelectorAll("canvas")];
    this.step = 0;
    this.listen();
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
    addEventListener("message", ({ source, data }) => isEmbedded && source === parent && this.obey(data));
    dark.addEventListener("change", () => this.fit());
    // A mouse carries the readout with it. A tap leaves it standing, until the next tap off the pictures.
    this.canvases.forEach((canvas, index) => {
      canvas.onpointermove = (event) => event.pointerType === "touch" || this.point(this.pixelAt(event, index));
      canvas.onpointerup = (event) => this.point(this.pixelAt(event, index));
      canvas.onpointerleave = (event) => event.pointerType === "touch" || this.point(null);
    });
    document.onpointerup = ({ target }) => target.matches("canvas, nav *") || this.point(null);
    byId("close").onclick = () => this.point(null);
  }

  // embed.js keeps sending the theme, and a deck of slides sends the step and whether to show code.
  // The width is checked too: a frame that is first laid out after the player has started gets no resize event.
  obey({ playerTheme, playerSlide }) {
    const look = () => [isOnSlide(), root.classList.contains("with-code"), this.pageTheme].join(), before = look();
    if (playerTheme in this.film.themes) this.pageTheme = playerTheme;
    if (playerSlide) {
      root.classList.add("on-slide");
      root.classList.toggle("with-code", playerSlide.withCode);
    }
    if (Number.isInteger(playerSlide?.step)) {
      this.pause();
      this.show(playerSlide.step);
    }
    if (before !== look() || innerWidth !== this.fittedWidth) this.fit();
  }

  // The player's keys mean the same whichever control has the focus.
  press(event) {
    const { key, shiftKey } = event;
    const isCommand = event.ctrlKey || event.metaKey || event.altKey, isPlain = !isCommand && !shiftKey;
    const isClicker = isOnSlide() && key.startsWith("Page"); // the deck steps the player, and then moves on
    if (isPlain && key in STEPS && !isClicker) this.go(this.step + STEPS[key]);
    else if (isPlain && key === " ") this.toggle();
    else if (shiftKey && !isCommand && key in NUDGES && this.frame.probe) this.nudge(...NUDGES[key]);
    else if (key === "Escape" && !byId("readout").hidden) this.point(null);
    else return isEmbedded && this.passOn(event, isCommand);
    event.preventDefault();
  }

  // Any other key belongs to the notebook or the deck, unless it works a control or copies text here.
  passOn(event, isCommand) {
    const { key, code, keyCode, shiftKey, ctrlKey, metaKey, altKey, target } = event;
    const isForControl = key === "Enter" ? "button, summary, select" : key.startsWith("Arrow") && "select, pre, input";
    if (["Tab", "Shift", "Control", "Meta", "Alt"].includes(key) || (isCommand && ["a", "c"].includes(key))) return;
    if (!isCommand && !shiftKey && isForControl && target.matches(isForControl)) return;
    if (key === "Enter" || key.startsWith("Page") || (isCommand && key === "s")) event.preventDefault();
    tell({ playerKey: { key, code, keyCode, shiftKey, ctrlKey, metaKey, altKey } });
  }

  go(step) {
    this.pause();
    this.show(Math.max(0, Math.min(this.last, step)));
    tell({ playerStep: this.step });
  }

  toggle() {
    if (this.timer !== null) return this.pause();
    byId("play").textContent = "Pause";
    byId("words").ariaLive = "off"; // a screen reader could not keep up
    this.advance();
  }

  advance() {
    this.show(this.step === this.last ? 0 : this.step + 1);
    tell({ playerStep: this.step });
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
    this.panels = this.frame.rows.flat().map(shaped);
    const canGlide = this.panels.some((panel) => panel.marks.some((mark) => mark.glide));
    this.glide = before && canGlide ? { before, start: performance.now() } : null;
    byId("caption").textContent = this.frame.caption;
    byId("formula").textContent = this.frame.formula;
    byId("scrubber").value = step;
    byId("counter").textContent = `${step + 1} / ${this.last + 1}`;
    byId("back").ariaDisabled = step === 0;
    byId("next").ariaDisabled = step === this.last;
    document.querySelector("main").classList.toggle("probed", this.frame.probe !== null);
    showCode(this.film.listings[this.frame.listing], this.frame.line);
    this.panels.forEach((panel, index) => {
      this.figures[index].firstChild.textContent = panel.title;
      prepareCanvas(Object.assign(this.canvases[index], { role: "img", ariaLabel: panel.title }), panel);
    });
    this.draw();
  }

  fit() {
    root.dataset.theme = this.themeName;
    for (const [name, color] of Object.entries(THEME_NAMES)) {
      root.style.setProperty(`--${name}`, cssColor(color, this.theme));
    }
    const heightWithin = (height) => arrange(this.figures, this.film.frames, height);
    const range = isOnSlide() ? [heightWithin(0), heightWithin(SLIDE_HEIGHT)] : null; // a deck chooses between them
    const height = heightWithin(isEmbedded && !isOnSlide() ? Infinity : innerHeight);
    this.show(this.step);
    this.fittedWidth = innerWidth;
    tell({ playerHeight: range?.[1] ?? height, playerRange: innerWidth ? range : null, playerLast: this.last });
  }

  // Where on the page a picture has its pixel (0, 0), and how large a pixel is.
  axesOf(index) {
    const [left, top, right, bottom] = this.panels[index].bounds;
    const area = this.canvases[index].getBoundingClientRect(), zoom = area.width / (right - left);
    return { zoom, x: area.left - zoom * left, y: area.top - (area.height / (bottom - top)) * top };
  }

  pixelAt({ clientX, clientY, pointerType }, index) {
    const { zoom, x, y } = this.axesOf(index);
    const [row, column] = [clientY - y, clientX - x].map((offset) => Math.round(offset / zoom) + 0);
    return { index, row, column, stays: pointerType === "touch" };
  }

  nudge(down, across) {
    const { width, height } = this.panels[0].marks[0].photo;
    const { row, column } = this.pointer ?? { row: (height >> 1) - down, column: (width >> 1) - across };
    const inside = (value, end) => Math.max(0, Math.min(end - 1, value));
    this.point({ index: 0, row: inside(row + down, height), column: inside(column + across, width), stays: true });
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
      const canvas = this.canvases[index], scale = parseFloat(canvas.style.width) / panel.width;
      drawPanel(canvas, { ...now, marks }, this.theme, smallestType() / scale);
    });
    cancelAnimationFrame(this.request);
    if (fraction < 1) this.request = requestAnimationFrame(() => this.draw());
  }

  // Fills the readout for the pixel under the pointer, and returns the marks that go with it.
  readOut() {
    const [box, probe] = [byId("readout"), this.frame.probe];
    box.hidden = true;
    if (!probe || !this.pointer) return [];
    const { index, row, column, stays } = this.pointer;
    const { photo } = this.panels[0].marks[0];
    if (row < 0 || column < 0 || row >= photo.height || column >= photo.width) return [];
    const color = featuresAt(probe, this.film.lab, photo, row, column);
    const found = color ? candidates(probe, color, row, column) : [];
    fillReadout(byId("distances"), probe, color, found, row, column);
    box.hidden = false;
    box.classList.toggle("stays", stays);
    const { zoom, x, y } = this.axesOf(index);
    placeReadout(box, x + zoom * column, y + zoom * row);
    return probeMarks(found, row, column);
  }
}

unpack(byId("film").textContent).then((film) => {
  root.classList.toggle("embedded", isEmbedded);
  byId("fallback").remove();
  document.querySelector("main").hidden = false;
  window.player = new Player(film);
});
