// Draws the marks of marks.py on a canvas.

const NONE = -1;
const POSITIONS = ["x", "y", "x2", "y2"];

function cssColor(color, theme) {
  return "#" + (theme[color] ?? color).toString(16).padStart(6, "0");
}

// However far the panel is shrunk, no text is smaller than `smallestType`, in the panel's screen pixels.
function drawPanel(canvas, panel, theme, smallestType = 0) {
  const pen = canvas.getContext("2d");
  const [left, top, right, bottom] = panel.bounds;
  const view = {
    pen,
    theme,
    panel,
    smallestType,
    x: (x) => ((x - left) / (right - left)) * panel.width,
    y: (y) => ((y - top) / (bottom - top)) * panel.height,
  };
  pen.setTransform(canvas.width / panel.width, 0, 0, canvas.height / panel.height, 0, 0);
  pen.clearRect(0, 0, panel.width, panel.height);
  for (const mark of panel.marks) {
    pen.save();
    PAINTERS[mark.kind](view, mark);
    pen.restore();
  }
}

// Calls `paint` for each item of a mark, with that item's own fields and its position on the panel.
function eachItem(view, mark, paint) {
  const columns = Object.keys(mark).filter((name) => Array.isArray(mark[name]));
  const n = columns.length ? mark[columns[0]].length : 1;
  for (let i = 0; i < n; i++) {
    const item = { ...mark };
    for (const name of columns) item[name] = mark[name][i];
    for (const name of POSITIONS) item[name] = view[name[0]](item[name]);
    view.pen.beginPath();
    paint(item);
  }
}

function finish({ pen, theme }, fill, edge, width) {
  if (fill !== NONE) {
    pen.fillStyle = cssColor(fill, theme);
    pen.fill();
  }
  if (edge !== NONE) {
    pen.strokeStyle = cssColor(edge, theme);
    pen.lineWidth = width;
    pen.stroke();
  }
}

function drawRaster({ pen, x, y }, picture, opacity) {
  const [width, height] = [x(picture.width) - x(0), y(picture.height) - y(0)];
  pen.globalAlpha = opacity;
  pen.imageSmoothingEnabled = (width * pen.getTransform().a) / picture.width < 3; // big pixels stay square
  pen.drawImage(picture, x(-0.5), y(-0.5), width, height);
  pen.globalAlpha = 1;
}

function filledRegions({ labels, fill, shape: [height, width] }) {
  const image = new ImageData(width, height);
  const words = new DataView(image.data.buffer);
  labels.forEach((label, pixel) => fill[label] >= 0 && words.setUint32(4 * pixel, fill[label] * 256 + 255));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

function cracks({ x, y }, { labels, shape: [height, width] }) {
  const path = new Path2D();
  const add = (x1, y1, x2, y2) => (path.moveTo(x(x1), y(y1)), path.lineTo(x(x2), y(y2)));
  labels.forEach((label, pixel) => {
    const [row, column] = [Math.floor(pixel / width), pixel % width];
    if (column + 1 < width && label !== labels[pixel + 1]) add(column + 0.5, row - 0.5, column + 0.5, row + 0.5);
    if (row + 1 < height && label !== labels[pixel + width]) add(column - 0.5, row + 0.5, column + 0.5, row + 0.5);
  });
  return path;
}

const PAINTERS = {
  Photo: (view, mark) => drawRaster(view, mark.photo, 1),

  Regions(view, mark) {
    if (Array.isArray(mark.fill)) drawRaster(view, (mark.picture ??= filledRegions(mark)), mark.opacity);
    if (mark.outline === NONE) return;
    mark.path ??= cracks(view, mark);
    Object.assign(view.pen, { lineCap: "square", strokeStyle: "#0006", lineWidth: 2 * mark.width }).stroke(mark.path);
    Object.assign(view.pen, { strokeStyle: cssColor(mark.outline, view.theme), lineWidth: mark.width }).stroke(mark.path);
  },

  Dots: (view, mark) =>
    eachItem(view, mark, ({ x, y, radius, fill, edge, width }) => {
      view.pen.arc(x, y, radius, 0, 2 * Math.PI);
      finish(view, fill, edge, width);
    }),

  Lines: (view, mark) =>
    eachItem(view, mark, ({ x, y, x2, y2, color, width, dashed }) => {
      view.pen.setLineDash(dashed ? [2 * width, 1.5 * width] : []);
      view.pen.moveTo(x, y);
      view.pen.lineTo(x2, y2);
      finish(view, NONE, color, width);
    }),

  Boxes: (view, mark) =>
    eachItem(view, mark, ({ x, y, x2, y2, fill, edge, width }) => {
      view.pen.rect(x, y, x2 - x, y2 - y);
      finish(view, fill, edge, width);
    }),

  Texts(view, mark) {
    const { pen, theme, panel } = view;
    const size = Math.max(mark.size, view.smallestType);
    const within = (at, margin, end) => Math.max(margin, Math.min(end - margin, at));
    pen.font = `${mark.bold ? "bold " : ""}${size}px system-ui, sans-serif`;
    pen.textAlign = "center";
    eachItem(view, mark, ({ x, y, text, color, plate, align }) => {
      if (text === "" || x < 0 || y < 0 || x > panel.width || y > panel.height) return;
      const half = pen.measureText(text).width / 2;
      x = within(x + half * { left: 1, center: 0, right: -1 }[align], half, panel.width); // never cut by an edge
      y = within(y, 0.6 * size, panel.height);
      pen.roundRect(x - half - 0.1 * size, y - 0.55 * size, 2 * half + 0.2 * size, 1.1 * size, 3);
      finish(view, plate, NONE, 0);
      pen.fillStyle = cssColor(color, theme);
      pen.fillText(text, x, y + 0.36 * size);
    });
  },
};

// A panel whose gliding marks are `fraction` of the way from where they were in the panel `before`.
function between(before, panel, fraction) {
  const earlier = before.marks.filter((mark) => mark.glide);
  const marks = panel.marks.map((mark) => {
    const old = mark.glide && earlier.shift();
    if (!old || old.kind !== mark.kind || old.x.length !== mark.x.length) return mark;
    const moved = { ...mark };
    for (const name of POSITIONS.filter((name) => Array.isArray(mark[name]))) {
      moved[name] = mark[name].map((value, i) => old[name][i] + fraction * (value - old[name][i]));
    }
    return moved;
  });
  return { ...panel, marks };
}
