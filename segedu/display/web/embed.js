// Runs in the notebook's own page. The player gets a sandboxed frame, which keeps its styles apart,
// and the filmstrip stays until the player has started.
function embed(page) {
  const holders = document.querySelectorAll(".segedu-player:not(:has(iframe))");
  const holder = document.currentScript?.closest(".segedu-player") ?? holders[0];
  if (!holder) return;
  holder.querySelector("iframe")?.remove(); // left by an earlier run of this script
  const filmstrip = holder.querySelector("img");
  const frame = Object.assign(document.createElement("iframe"), { title: filmstrip.alt, srcdoc: page });
  frame.setAttribute("sandbox", "allow-scripts");
  frame.style.cssText = "display: block; width: 100%; height: 1px; border: 0";

  // Light text means a dark page. No event tells of a new theme in every viewer, so look twice a second.
  let timer;
  const followTheme = () => {
    clearTimeout(timer);
    if (!holder.isConnected) return;
    const [red, green, blue] = getComputedStyle(holder).color.match(/[\d.]+/g).map(Number);
    frame.contentWindow?.postMessage({ playerTheme: red + green + blue > 384 ? "dark" : "light" }, "*");
    timer = setTimeout(followTheme, 500);
  };

  // A key that the player has no use for is pressed again on its cell, or on its slide.
  const pressOutside = (key) => {
    const cell = holder.closest(".jp-Cell") ?? holder;
    frame.blur();
    cell.focus({ preventScroll: true });
    for (const type of ["keydown", "keyup"]) {
      cell.dispatchEvent(new KeyboardEvent(type, { ...key, bubbles: true, cancelable: true }));
    }
  };

  addEventListener("message", ({ source, data }) => {
    if (source !== frame.contentWindow) return;
    if (data.playerKey && document.activeElement === frame) pressOutside(data.playerKey);
    if (!data.playerHeight) return;
    frame.style.height = `${data.playerHeight + 1}px`;
    filmstrip.style.display = "none";
  });
  frame.onload = followTheme;
  holder.append(frame);
}
