// The page's side of the worker in which Python runs. It starts at the first request.
const WORKER = new URL("worker.js", document.currentScript.src);
WORKER.search = new URL(document.currentScript.src).search;

const waiting = new Map(); // a listener for each request that is not done
let worker;
let count = 0;

// `listener` gets {status}, {text} and {picture} as they come, and at last {done}.
export function run(request, listener) {
  worker ??= start();
  waiting.set(++count, listener);
  worker.postMessage({ id: count, ...request });
}

// Ending the worker is the one way to stop any code without special headers from the server.
// A new one loads while the student mends their code.
export function stop() {
  end("Stopped. Your work is as you left it.");
  run({ cells: [{ source: "" }], starter: "", hint: 0 }, () => {});
}

function end(reason) {
  worker?.terminate();
  worker = undefined;
  for (const listener of waiting.values()) listener({ text: `\n${reason}`, done: { verdict: "stopped" } });
  waiting.clear();
}

function start() {
  const started = new Worker(WORKER, { type: "module" });
  const fail = (why) => end(`Python could not go on: ${why}\nYour work is as you left it. Try again.`);
  started.onerror = (event) => fail(event.message ?? "its script did not load. Is the server still there?");
  started.onmessage = ({ data }) => {
    if (started !== worker) return;
    if (data.failure) return fail(data.failure);
    waiting.get(data.id)?.(data);
    if (data.done) waiting.delete(data.id);
  };
  return started;
}
