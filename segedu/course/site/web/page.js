// Gives a lesson's page its editors, and moves the work to and from a notebook file.
import make from "crelt";
import { Cell, button, fileButton } from "./cell.js";
import { Shelf } from "./shelf.js";

const ABOUT =
  "You can do the exercises on this page. Your work is saved in this browser as you type, and neither it " +
  "nor your pictures are sent anywhere. Shift+Enter checks a cell; Esc and then Tab leaves it.";
const NOT_SAVED = "This browser's storage is full or turned off, so your work is not being saved. Download it.";

function start({ file, shelf: shelfName, samples, live, notebook }) {
  const shelf = new Shelf(shelfName, file);
  const page = { shelf, samples, cellsDownTo, download, refresh };
  const cells = live.map((each) => new Cell(each, notebook.cells[each.index].source, page));
  const cellAt = (index) => cells.find((cell) => cell.index === index);
  const others = () => shelf.others(cells.map((cell) => cell.key));
  const [aside, message] = [make("details"), make("p", { class: "warning", role: "alert" })];
  let downloaded;

  function cellsDownTo(last) {
    return notebook.cells.slice(0, last + 1).flatMap(({ cell_type, source }, index) => {
      const cell = cellAt(index);
      return cell ? { key: cell.key, source: cell.editor.text } : cell_type === "code" ? { source } : [];
    });
  }

  // What was set aside goes into raw cells, which are neither run nor graded.
  function asNotebook() {
    const own = notebook.cells.map((each, index) => {
      const cell = cellAt(index);
      return cell ? { ...each, source: cell.editor.text, metadata: { ...each.metadata, segedu: cell.key } } : each;
    });
    const raw = others().map(([name, text], n) => {
      const id = notebook.nbformat_minor >= 5 ? `set-aside-${n}` : undefined;
      return { cell_type: "raw", id, metadata: {}, source: `# ${name}\n${text}` };
    });
    return JSON.stringify({ ...notebook, cells: [...own, ...raw] }, null, 1);
  }

  function download() {
    downloaded = asNotebook();
    const href = URL.createObjectURL(new Blob([downloaded], { type: "application/x-ipynb+json" }));
    make("a", { href, download: file }).click();
  }

  async function open([chosen]) {
    let found = [];
    try {
      const theirs = JSON.parse(await chosen.text()).cells;
      const pairs = cells.map((cell) => [cell, theirs.find((each) => each.metadata?.segedu === cell.key)]);
      found = pairs.filter(([, each]) => each).map(([cell, each]) => [cell, [each.source].flat().join("")]);
    } catch {}
    for (const [cell, text] of found) if (text !== cell.starter) cell.replace(text);
    message.textContent = found.length ? "" : `${chosen.name} is not a notebook downloaded from this page.`;
  }

  function refresh() {
    for (const cell of cells) {
      const warning = shelf.unsaved.has(cell.key) ? NOT_SAVED : "";
      if (cell.warning.textContent !== warning) cell.warning.textContent = warning;
    }
    const entries = others();
    const shown = entries.map(([name, text]) => {
      const discard = button("Delete", () => (shelf.discard(name), refresh()));
      return make("div", make("div", { class: "tools" }, name, discard), make("pre", text));
    });
    aside.replaceChildren(make("summary", `Earlier work of yours that is in no cell (${entries.length})`), ...shown);
    aside.hidden = !entries.length;
  }

  function followOtherTabs() {
    for (const cell of cells) cell.editor.text = shelf.news(cell.key) ?? cell.editor.text;
    refresh();
  }

  for (const cell of cells) document.querySelector(`.tag_live-${cell.index}`).replaceWith(cell.box);
  const tools = [button("Download the notebook", download), fileButton("Open a download…", ".ipynb", open)];
  const about = document.getElementById("about-editors");
  about.replaceChildren(make("p", ABOUT), make("div", { class: "tools" }, tools), message, aside);
  if (!shelf.works) message.textContent = NOT_SAVED;
  refresh();
  for (const event of ["storage", "pageshow", "focus"]) addEventListener(event, followOtherTabs);
  addEventListener("beforeunload", (event) => {
    if (shelf.isAtRisk && downloaded !== asNotebook()) event.preventDefault();
  });
}

// From disk, a browser starts no worker. The page then stays as it is, with its note on how to serve it.
if (location.protocol !== "file:") start(JSON.parse(document.getElementById("lesson").textContent));
