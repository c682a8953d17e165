// Loads Python, and has session.py run each request. Photos are decoded here, since Python has no Pillow.
import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import lock from "pyodide/pyodide-lock.json";

const OWN_SIDE = 400; // pixels; a picture from load_image is shrunk to this, as plain Python is slow
const here = (name) => new URL(name, location.href).href;

// Python must not be older than the site. And not every server knows the type of WebAssembly.
const plainFetch = fetch;
globalThis.fetch = async (url) => {
  const response = await plainFetch(url, { cache: "no-cache" }).catch(() => undefined);
  if (!response?.ok) postMessage({ failure: `${url} did not load.` }); // Pyodide itself would wait forever
  const headers = { "Content-Type": "application/wasm" };
  return String(url).endsWith(".wasm") ? new Response(response.body, { headers }) : response;
};
const download = async (name) => (await fetch(here(name))).arrayBuffer();

async function load() {
  const lockFileContents = { info: lock.info, packages: {} };
  const [python, ...archives] = await Promise.all([
    loadPyodide({ indexURL: here("."), packageBaseUrl: here("."), lockFileContents, createPyodideModule }),
    download("numpy.zip"),
    download("segedu.zip"),
  ]);
  // WebKit ends a worker only when it next runs JavaScript. Looking at this buffer makes Python do so often.
  python.setInterruptBuffer(new Uint8Array(1));
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  for (const archive of archives) python.unpackArchive(archive, "zip", { extractDir });
  return { python, session: python.pyimport("segedu.course.site.session") };
}

async function loadSamples(python) {
  const names = [...python.pyimport("segedu").SAMPLES];
  const decode = async (name) => {
    const file = new Blob([await download(`photos/${name}.png`)]);
    return [name, await createImageBitmap(file, { colorSpaceConversion: "none" })];
  };
  return new Map(await Promise.all(names.map(decode)));
}

// The middle of a picture, scaled to cover width × height, on white.
function pixelsOf(bitmap, width = bitmap.width, height = bitmap.height) {
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  const zoom = Math.max(width / bitmap.width, height / bitmap.height);
  const [across, up] = [zoom * bitmap.width, zoom * bitmap.height];
  Object.assign(context, { fillStyle: "white", imageSmoothingQuality: "high" }).fillRect(0, 0, width, height);
  context.drawImage(bitmap, (width - across) / 2, (height - up) / 2, across, up);
  return context.getImageData(0, 0, width, height);
}

function shrunk({ width, height }) {
  const zoom = Math.min(1, OWN_SIDE / Math.max(width, height));
  return [Math.ceil(zoom * width), Math.ceil(zoom * height)];
}

let loaded, samples;

// `photo` is a sample's name, a decoded picture of the student's, or nothing.
async function answer({ id, cells, starter, hint, photo }) {
  const send = (message) => postMessage({ id, ...message });
  if (!loaded) send({ status: "Loading Python. This takes a few seconds, once." });
  const { python, session } = (loaded ??= await load());
  send({ status: "Running…" });
  const run = session.Run(python.toPy(cells), starter, hint);
  if (run.uses_photos) samples ??= await loadSamples(python);
  const choice = samples?.get(photo) ?? photo;
  const done = run.go({
    write: (text) => text && send({ text }),
    draw: (title, width, bytes) => send({ picture: { title, width, bytes: bytes.toJs() } }),
    decode: (name) => pixelsOf(samples.get(name)),
    decodeChoice: (...size) => pixelsOf(choice, ...(size.length ? size : shrunk(choice))),
    hasChoice: Boolean(choice),
  });
  send({ done: done.toJs({ dict_converter: Object.fromEntries }) });
  run.destroy();
}

let queue = Promise.resolve();
onmessage = ({ data }) => {
  queue = queue.then(() => answer(data)).catch((error) => postMessage({ failure: String(error) }));
};
