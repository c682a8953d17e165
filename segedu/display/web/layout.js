// Builds the page's parts, and sizes them to the window.

const GAP = 12;
const LETTER = 18; // the type in a panel at its natural size, as in marks.py
const SQUEEZE = 0.9; // a panel can be this much smaller than its type would like, before words collide
const PHONE = 640, SLIDE_HEIGHT = 690;
const isEmbedded = window.parent !== window;
const root = document.documentElement;
const isOnSlide = () => root.classList.contains("on-slide");
const smallestType = () => (isOnSlide() ? 18 : 12);
const sum = (values) => values.reduce((a, b) => a + b, 0);
const byId = (id) => document.getElementById(id);

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function buildStage(rows) {
  return rows.flatMap((panels) => {
    const row = byId("stage").appendChild(element("div", "", "row"));
    return panels.map(() => {
      const figure = row.appendChild(element("figure"));
      figure.append(element("figcaption"), element("div", "", "window"));
      figure.lastChild.append(element("canvas"));
      return figure;
    });
  });
}

// Room for the longest of each part's texts, so that the buttons stay put under the pointer.
function reserve(part, texts) {
  const shown = part.textContent;
  const longest = [...new Set(texts)].sort((a, b) => b.length - a.length).slice(0, 8);
  part.style.minHeight = "";
  part.style.minHeight = `${Math.max(...longest.map((text) => ((part.textContent = text), part.offsetHeight))) + 1}px`;
  part.textContent = shown;
}

// Whether there is no room for this panel, but it has a narrow form to show instead.
function isCramped(panel) {
  const room = document.querySelector("main").clientWidth - 2 * GAP;
  return panel.narrow !== null && (SQUEEZE * panel.width * smallestType()) / LETTER > room;
}

const shaped = (panel) => (isCramped(panel) ? panel.narrow : panel);

// Sizes the panels for a page of at most `height`, as far as they stay legible.
// Returns their scale, or 0 if a row does not fit across.
function sizeStage(figures, frames, height) {
  const rows = frames[0].rows.map((row) => row.map(shaped));
  const room = byId("stage").clientWidth - 1, least = (SQUEEZE * smallestType()) / LETTER;
  const across = Math.min(...rows.map((row) => (room - (GAP + 1) * (row.length - 1)) / sum(row.map((panel) => panel.width))));
  const tall = sum(rows.map((row) => Math.max(...row.map((panel) => panel.height))));
  const apply = (scale, photoScale = scale) => {
    rows.flat().forEach((panel, index) => {
      const figure = figures[index], isPhoto = ["Photo", "Regions"].includes(panel.marks[0].kind);
      const wanted = (isPhoto ? photoScale : scale) * panel.width;
      const width = Math.max(Math.min(room, wanted), panel.focus === null ? 0 : least * panel.width);
      figure.style.width = `${Math.min(room, width)}px`;
      figure.querySelector("canvas").style.cssText = `width: ${width}px; height: ${(width * panel.height) / panel.width}px`;
      reserve(figure.firstChild, frames.map((frame) => shaped(frame.rows.flat()[index]).title));
    });
    for (const row of byId("stage").children) { // panels that stand side by side start level
      const titles = [...row.querySelectorAll("figcaption")].filter((title) => title.offsetTop === row.offsetTop);
      const highest = Math.max(...titles.map((title) => title.offsetHeight));
      for (const title of titles) title.style.minHeight = `${highest}px`;
    }
    return scale;
  };
  for (const name of ["caption", "formula"]) reserve(byId(name), frames.map((frame) => frame[name]));
  if (innerWidth <= PHONE) return apply(0.9, 1.5); // the panels stand one under another
  if (across < least) {
    apply(Math.max(least, 0.8)); // the rows wrap
    return 0;
  }
  if (height === Infinity) return apply(Math.min(across, rows[0][0].height > rows[0][0].width ? 1.4 : 1.1));
  let scale = apply(across);
  for (let round = 0; round < 3; round++) { // more than once, as titles may wrap on the way
    const last = root.classList.contains("beside") ? byId("stage") : document.querySelector("main");
    const excess = last.offsetTop + last.offsetHeight + (last.id ? 8 : 1) - height;
    if (excess > 0) scale = apply(Math.max(least, scale - excess / tall));
  }
  return scale;
}

// The words go under the pictures, or beside them if that leaves tall pictures more room. Returns the height.
function arrange(figures, frames, height) {
  const attempt = (isBeside) => {
    root.classList.toggle("beside", isBeside);
    const scale = sizeStage(figures, frames, height);
    return { scale, height: document.body.offsetHeight };
  };
  if (height === Infinity || innerWidth < 1000) return attempt(false).height;
  const [beside, under] = [attempt(true), attempt(false)];
  const isBetter = under.height > height ? beside.height < under.height : beside.height <= height && beside.scale > 1.05 * under.scale;
  return beside.scale && isBetter ? attempt(true).height : under.height;
}

// Gives a canvas as many pixels as it covers, and scrolls one that is too wide to its panel's focus.
function prepareCanvas(canvas, panel) {
  const [width, height] = [canvas.style.width, canvas.style.height].map(parseFloat);
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const [left, , right] = panel.bounds, box = canvas.parentNode;
  if (panel.focus !== null) box.scrollLeft = (width * (panel.focus - left)) / (right - left) - box.clientWidth / 2;
}

function showCode(listing, running) {
  const code = byId("code");
  byId("file").textContent = listing.file;
  const lines = listing.lines.map((pieces, index) => {
    const line = element("div", "", listing.first + index === running ? "running" : "");
    line.dataset.number = listing.first + index;
    line.style.setProperty("--indent", `${pieces[0]?.[1].match(/^ */)[0].length ?? 0}ch`);
    line.append(...pieces.map(([kind, text]) => element("span", text, kind)));
    return line;
  });
  const scrolled = code.scrollTop;
  code.replaceChildren(...lines);
  const line = code.querySelector(".running");
  if (!line) return;
  const isInView = line.offsetTop >= scrolled && line.offsetTop + line.offsetHeight <= scrolled + code.clientHeight;
  const row = parseFloat(getComputedStyle(code).lineHeight); // whole rows, so that none is cut in half
  const nAbove = Math.max(0, Math.floor((code.clientHeight - line.offsetHeight) / 2 / row + 0.1));
  code.scrollTop = isInView ? scrolled : line.offsetTop - nAbove * row;
}
