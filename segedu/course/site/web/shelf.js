// Saved work, in localStorage. Each cell has an entry of its own, so tabs overwrite nothing of each other's.
// Text that is about to be replaced without the student typing over it is set aside, in a further entry.
export class Shelf {
  #known = new Map(); // each cell's text, as this tab last read or wrote it
  #homeless = new Map(); // what was set aside while nothing could be stored
  unsaved = new Set();

  constructor(name, file) {
    this.prefix = `segedu/${name}/`;
    this.file = file;
  }

  #get(key) {
    try {
      const entry = JSON.parse(localStorage.getItem(this.prefix + key));
      return typeof entry?.text === "string" ? entry : undefined;
    } catch {
      return undefined;
    }
  }

  #put(key, text) {
    try {
      localStorage.setItem(this.prefix + key, JSON.stringify({ file: this.file, text }));
      return true;
    } catch {
      return false; // it is full, or turned off
    }
  }

  get works() {
    const works = this.#put("?", "");
    this.discard("?");
    return works;
  }

  // The cell's saved text, if another tab or an earlier visit has left one that this tab has not seen.
  news(key) {
    const text = this.#get(key)?.text;
    if (text === undefined || text === this.#known.get(key) || this.unsaved.has(key)) return undefined;
    this.#known.set(key, text);
    return text;
  }

  get isAtRisk() {
    return this.unsaved.size + this.#homeless.size > 0;
  }

  save(key, text) {
    if (text === this.#known.get(key) && !this.unsaved.has(key)) return; // it has just come from another tab
    const stored = this.#get(key)?.text;
    if (stored !== undefined && stored !== text && stored !== this.#known.get(key)) this.setAside(key, stored);
    const isSaved = stored === text || this.#put(key, text);
    this.#known.set(key, isSaved ? text : stored);
    this.unsaved[isSaved ? "delete" : "add"](key);
  }

  setAside(key, text) {
    const name = `${key}, set aside on ${new Date().toLocaleString()}`;
    let free = name;
    for (let n = 2; this.#get(free) || this.#homeless.has(free); n++) free = `${name} (${n})`;
    if (!this.#put(free, text)) this.#homeless.set(free, text);
  }

  // This page's work that is in none of these cells, as pairs of a name and a text.
  others(keys) {
    let names = [];
    try {
      names = Object.keys(localStorage).filter((name) => name.startsWith(this.prefix));
    } catch {}
    const stored = names
      .map((name) => name.slice(this.prefix.length))
      .filter((key) => !keys.includes(key) && this.#get(key)?.file === this.file)
      .map((key) => [key, this.#get(key).text]);
    return [...stored, ...this.#homeless].sort();
  }

  discard(key) {
    this.#homeless.delete(key);
    try {
      localStorage.removeItem(this.prefix + key);
    } catch {}
  }
}
