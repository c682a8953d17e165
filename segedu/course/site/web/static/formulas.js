// A formula that is cut off can look complete, and be wrong. So one that is too wide is made smaller.
// If it would become too small to read, segedu.css shows that it scrolls.
{
  const SMALLEST = 0.65;
  const fit = (holder) => {
    const formula = holder.querySelector("mjx-math, svg");
    if (!formula || !holder.clientWidth) return;
    holder.style.fontSize = "";
    const zoom = (holder.clientWidth - 4) / formula.getBoundingClientRect().width;
    if (zoom < 1) holder.style.fontSize = `${100 * Math.max(zoom, SMALLEST)}%`;
    holder.classList.toggle("too-wide", zoom < SMALLEST);
  };
  const fitAll = () => document.querySelectorAll("div.math").forEach(fit);
  addEventListener("load", () => window.MathJax?.startup?.promise.then(() => document.fonts.ready).then(fitAll));
  addEventListener("resize", fitAll);
  addEventListener("toggle", fitAll, true);
}
