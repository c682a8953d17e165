"""A saved player, open in the browser."""

# The canvas's color, and the place on the page, of a point given in a panel's own coordinates.
LOCATE = """([index, x, y]) => {
  const canvas = document.querySelectorAll("canvas")[index], box = canvas.getBoundingClientRect();
  const [left, top, right, bottom] = player.panels[index].bounds;
  const [u, v] = [(x - left) / (right - left), (y - top) / (bottom - top)];
  const color = [...canvas.getContext("2d").getImageData(u * canvas.width, v * canvas.height, 1, 1).data];
  return { color: color.slice(0, 3), x: box.left + u * box.width, y: box.top + v * box.height };
}"""


class Screen:
    def __init__(self, page):
        self.page = page

    def next(self):
        self.page.keyboard.press("ArrowRight")

    def text(self, selector):
        return self.page.text_content(selector)

    def marks(self, kind, panel=0):
        drawn = (
            "([i, kind]) => JSON.parse(JSON.stringify(player.panels[i].marks.filter(m => m.kind === kind)))"
        )
        return self.page.evaluate(drawn, [panel, kind])

    def locate(self, x, y, panel=0):
        return self.page.evaluate(LOCATE, [panel, float(x), float(y)])

    def table_row(self, name, panel=0):
        texts = [mark["text"] for mark in self.marks("Texts", panel)]
        return texts[texts.index(name) + 1]


# Notes where each text lands on each canvas, in the page's pixels.
SPY = """{
  const Pen = CanvasRenderingContext2D.prototype, { fillText, clearRect } = Pen;
  Pen.clearRect = function (...area) { this.canvas.texts = []; clearRect.apply(this, area); };
  Pen.fillText = function (text, x, y) {
    const zoom = this.getTransform().a / devicePixelRatio, ink = this.measureText(text);
    this.canvas.texts.push({ text, size: zoom * parseFloat(this.font.match(/[\\d.]+px/)),
      left: zoom * (x - ink.actualBoundingBoxLeft), right: zoom * (x + ink.actualBoundingBoxRight),
      top: zoom * (y - ink.actualBoundingBoxAscent), bottom: zoom * (y + ink.actualBoundingBoxDescent) });
    fillText.call(this, text, x, y);
  };
}"""

# The texts within `part` that are under `least` pixels or cut off, and those that collide in a diagram.
ILLEGIBLE = """(part, least) => {
  const faults = [], width = document.documentElement.clientWidth;
  const texts = document.createTreeWalker(part, NodeFilter.SHOW_TEXT), range = new Range();
  for (let node; (node = texts.nextNode()); ) {
    const owner = node.parentElement;
    if (!node.data.trim() || !owner.checkVisibility({ visibilityProperty: true })) continue;
    if (owner.closest("mjx-assistive-mml")) continue;
    if (parseFloat(getComputedStyle(owner).fontSize) < least - 0.05) faults.push(`tiny: ${node.data}`);
    range.selectNode(node);
    const box = range.getBoundingClientRect();
    const frame = (owner.closest("figure, pre") ?? document.body).getBoundingClientRect();
    if (box.left < Math.max(0, frame.left) - 1 || box.right > Math.min(width, frame.right) + 1)
      faults.push(`cut: ${node.data}`);
  }
  const line = part.querySelector(".running"), code = line?.parentNode.getBoundingClientRect();
  if (line?.checkVisibility()) {
    const { top, bottom } = line.getBoundingClientRect();
    if (top < code.top - 1 || bottom > code.bottom + 1) faults.push("cut: the marked line");
  }
  part.querySelectorAll("canvas").forEach((canvas, index) => {
    const box = canvas.getBoundingClientRect(), frame = canvas.closest("figure").getBoundingClientRect();
    const hasGrid = player.panels[index].marks.some((mark) => mark.kind === "Boxes");
    canvas.texts.forEach((a, i) => {
      if (a.size < least - 0.2) faults.push(`tiny: ${a.text}`);
      const [left, right] = [box.left + a.left, box.left + a.right];
      if (left < frame.left - 1 || right > frame.right + 1 || a.top < -1 || a.bottom > box.height + 1)
        faults.push(`cut: ${a.text}`);
      for (const b of hasGrid ? canvas.texts.slice(0, i) : [])
        if (a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1)
          faults.push(`collision: ${a.text} and ${b.text}`);
    });
  });
  return faults;
}"""

# The same at each of about a dozen steps of a player.
ILLEGIBLE_STEPS = f"""(least) => [...new Set(player.film.frames.flatMap((_, step, all) =>
  step % Math.ceil(all.length / 12) && step < player.last ? []
    : (player.show(step), ({ILLEGIBLE})(document.querySelector("main"), least))))]"""
