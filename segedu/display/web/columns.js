// Unpacks what packing.py packed.

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const film = await new Response(stream).json();
  film.photos = await Promise.all(film.photos.map(loadPhoto));
  return film;
}

function loadPhoto(url) {
  return new Promise((resolve, reject) => {
    const photo = Object.assign(new Image(), { onload: () => resolve(photo), onerror: reject, src: url });
  });
}

// A column is a whole array, or a list of changes to an earlier column.
function columnOf(film, index) {
  const edits = [];
  let column = film.columns[index];
  for (; !Array.isArray(column); column = film.columns[column.base]) edits.push(column);
  const values = edits.length ? column.slice() : column;
  for (const { gaps, values: changed } of edits.reverse()) {
    for (let i = 0, at = 0; i < gaps.length; i++) values[(at += gaps[i])] = changed[i];
  }
  return values;
}

// A copy of a frame, or of any part of one, with its columns filled in.
function filledIn(film, part) {
  if (part === null || typeof part !== "object") return part;
  if (Array.isArray(part)) return part.map((item) => filledIn(film, item));
  if ("column" in part) return columnOf(film, part.column);
  const copy = Object.fromEntries(Object.entries(part).map(([name, item]) => [name, filledIn(film, item)]));
  if (copy.linked) copy.labels = rootsOf(copy.labels);
  if (copy.groups) copy.labels = copy.labels.map((label) => copy.groups[label] ?? label);
  if (copy.kind === "Photo") copy.photo = film.photos[copy.photo];
  return copy;
}

function rootsOf(offsets) {
  return offsets.map((_, pixel) => {
    while (offsets[pixel]) pixel += offsets[pixel];
    return pixel;
  });
}
