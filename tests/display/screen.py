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
