// One editor with its buttons and its output. All text is put in as text, never as HTML.
import make from "crelt";
import { makeEditor } from "./editor.js";
import * as python from "./python.js";

export const button = (text, onclick) => make("button", { type: "button", onclick }, text);

export class Cell {
  #hint = 0;
  #isBusy = false;
  #picture; // the student's own, which stays in this tab's memory

  // `page` has the `shelf`, the names of the `samples`, `cellsDownTo`, `download` and `refresh`.
  constructor({ index, key, isExercise }, starter, page) {
    Object.assign(this, { index, key, starter, page });
    const onChange = () => {
      page.shelf.save(key, this.editor.text);
      this.box.dataset.verdict = "";
      page.refresh();
    };
    const text = page.shelf.news(key) ?? starter;
    this.editor = makeEditor({ text, label: `Code of ${key}`, onChange, onRun: () => this.run() });
    this.starters = [button(isExercise ? "Check" : "Run", () => this.run())];
    if (isExercise) this.starters.push(button("Hint", () => this.run(this.#hint + 1)));
    this.stopper = Object.assign(button("Stop", () => python.stop()), { disabled: true });
    this.status = make("span", { class: "status", role: "status" });
    this.warning = make("p", { class: "warning", role: "alert" });
    this.output = make("div", { class: "result", "aria-live": "polite" });
    const others = [button("Start again", () => this.replace(starter)), button("Download", page.download)];
    this.box = make(
      "div",
      { class: "live", "data-key": key },
      this.editor.element,
      make("div", { class: "tools" }, this.starters, this.stopper, isExercise ? null : this.#chooser()),
      this.warning,
      this.output,
    );
    this.box.querySelector(".tools").append(this.status, make("span", { class: "others" }, others));
  }

  replace(text) {
    const old = this.editor.text;
    if (old !== text && old !== this.starter) this.page.shelf.setAside(this.key, old);
    this.editor.text = text;
    this.output.replaceChildren();
  }

  run(hint = 0) {
    if (this.#isBusy) return;
    const chosen = this.photos?.value;
    const photo = chosen === "own" ? this.#picture : chosen;
    const cells = this.page.cellsDownTo(this.index);
    this.output.replaceChildren();
    this.#setBusy(true, "Waiting…");
    python.run({ cells, starter: this.starter, hint, photo }, ({ status, text, picture, done }) => {
      if (status) this.status.textContent = status;
      if (text) this.#last("pre").append(text);
      if (picture) this.#last("div").append(figureOf(picture));
      if (!done) return;
      if (hint && done.hints) this.#hint = Math.min(hint, done.hints);
      this.#setBusy(false, "");
      if (cells.at(-1).source === this.editor.text) this.box.dataset.verdict = done.verdict;
    });
  }

  #setBusy(isBusy, status) {
    this.#isBusy = isBusy;
    for (const each of this.starters) each.ariaDisabled = isBusy; // `disabled` would drop the keyboard's focus
    this.stopper.disabled = !isBusy;
    this.status.textContent = status;
    this.box.dataset.verdict = "";
  }

  // Text goes on in the last block of text, and pictures in the last row.
  #last(tag) {
    if (this.output.lastChild?.localName !== tag) this.output.append(make(tag));
    return this.output.lastChild;
  }

  #chooser() {
    const samples = this.page.samples.map((name) => make("option", name));
    const own = make("option", { value: "own", hidden: "" });
    this.photos = make("select", { "aria-label": "Photo" }, make("option", { value: "" }, "The lesson's photo"));
    this.photos.append(...samples, own);
    const open = async ([file]) => {
      try {
        this.#picture = await createImageBitmap(file);
      } catch {
        return this.output.replaceChildren(make("pre", `This browser cannot read ${file.name}. Try a JPEG or PNG.`));
      }
      Object.assign(own, { textContent: file.name, hidden: false, selected: true });
      this.run();
    };
    return [this.photos, fileButton("Your own picture…", "image/*", open)];
  }
}

export function fileButton(text, accept, open) {
  const input = make("input", { type: "file", accept, hidden: "" });
  input.onchange = async () => {
    if (input.files.length) await open(input.files);
    input.value = ""; // so that the same file can be chosen again
  };
  return [button(text, () => input.click()), input];
}

function figureOf({ title, width, bytes }) {
  const data = new ImageData(new Uint8ClampedArray(bytes), width);
  const canvas = make("canvas", { width, height: data.height, role: "img", "aria-label": title });
  canvas.getContext("2d").putImageData(data, 0, 0);
  return make("figure", make("figcaption", title), canvas);
}
