// The readout under the pointer: one pixel's distance to each center that could claim it.
// `labOf` and `candidates` repeat the reference's arithmetic, and a test holds them to it.

const MOST_CANDIDATES = 5; // where every center sees every pixel

function labOf(rgb, shares) {
  const light = rgb.map((v) => (v / 255 <= 0.04045 ? v / 255 / 12.92 : ((v / 255 + 0.055) / 1.055) ** 2.4));
  const curve = (t) => (t > 216 / 24389 ? Math.cbrt(t) : (841 / 108) * t + 4 / 29);
  const [x, y, z] = shares.map(([r, g, b]) => curve(r * light[0] + g * light[1] + b * light[2]));
  return [116 * y - 16, 500 * (x - y), 200 * (y - z)];
}

function colorAt(photo, row, column) {
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  pen.drawImage(photo, -column, -row);
  return [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)];
}

// What the algorithm compares at a pixel, or null outside the mask.
function featuresAt({ pixels, reach }, lab, photo, row, column) {
  const pixel = row * photo.width + column;
  if (pixels.mask && !pixels.mask[pixel]) return null;
  if (pixels.colors) return pixels.colors.map((values) => values[pixel]);
  const onGrid = (value) => (reach === null ? value : Math.round(value * lab.steps) / lab.steps);
  return labOf(colorAt(photo, row, column), lab.shares).map(onGrid);
}

// Nearest first.
function candidates(probe, color, row, column) {
  const found = probe.color_weight.flatMap((weight, index) => {
    const [y, x, ...own] = probe.centers.map((values) => values[index]);
    if (!weight || Math.max(Math.abs(y - row), Math.abs(x - column)) > (probe.reach ?? Infinity)) return [];
    const [dc, ds] = [Math.hypot(...own.map((value, i) => value - color[i])), Math.hypot(y - row, x - column)];
    return [{ index, x, y, dc, ds, m: weight ** -0.5, d: Math.sqrt(weight * dc * dc + probe.space_weight * ds * ds) }];
  });
  return found.sort((a, b) => a.d - b.d).slice(0, probe.reach === null ? MOST_CANDIDATES : undefined);
}

function probeMarks(found, row, column) {
  const [x, y] = [found.map((center) => center.x), found.map((center) => center.y)];
  const color = found.map((_, rank) => (rank ? 0xffffff : 0x1fe5ff));
  const spokes = { kind: "Lines", x, y, x2: column, y2: row };
  const text = found.map((center) => String(center.index));
  return [
    { ...spokes, color: 0, width: 4 },
    { ...spokes, color, width: 2 },
    { kind: "Dots", x: column, y: row, radius: 3, fill: 0xffffff, edge: 0, width: 1 },
    { kind: "Texts", x, y, text, size: LETTER, color: 0, plate: color, align: "center", bold: true },
  ];
}

// With every number that it takes to work D out by hand. In SLICO, each center has an m of its own.
function fillReadout(box, probe, color, found, row, column) {
  const table = element("table");
  const addRow = (tag, cells) => table.appendChild(element("tr")).append(...cells.map((cell) => element(tag, cell)));
  const brief = (value) => Number(value.toPrecision(4));
  const weights = new Set(probe.color_weight.filter(Boolean)), [weight] = weights, isOwn = weights.size > 1;
  addRow("th", ["center", `${probe.pixels.name} dc`, "space ds", ...(isOwn ? ["m"] : []), "D"]);
  for (const { index, dc, ds, m, d } of found) {
    addRow("td", [index, ...[dc, ds, ...(isOwn ? [m] : []), d].map((value) => value.toFixed(2))]);
  }
  table.rows[1]?.classList.add("nearest");
  const lines = probe.reach === null
    ? ["D² = (ratio · dc)² + ds²", `ratio = ${brief(weight ** 0.5)}`]
    : ["D² = (dc / m)² + (ds / S)²", `${isOwn ? "" : `m = ${brief(weight ** -0.5)}, `}S = ${brief(probe.reach)}`];
  const why = color ? "No center's window reaches this pixel." : "This pixel is outside the mask.";
  const body = found.length ? table : element("p", why);
  box.replaceChildren(element("b", `Row ${row}, column ${column}`), ...lines.map((line) => element("p", line)), body);
}

// Beside the pixel at (x, y) if there is room, and otherwise under or over it.
function placeReadout(box, x, y) {
  const [width, height, away] = [box.offsetWidth, box.offsetHeight, 60];
  const left = [x + away, x - away - width].find((at) => at >= 0 && at + width <= root.clientWidth);
  const top = left !== undefined || y + away + height <= innerHeight || y < away + height ? y + away : y - away - height;
  box.style.left = `${left ?? Math.max(0, (root.clientWidth - width) / 2)}px`;
  box.style.top = `${Math.max(0, Math.min(top, innerHeight - height))}px`;
}
