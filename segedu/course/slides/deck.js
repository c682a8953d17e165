// Starts reveal.js, and gives the presenter's keys their meaning in slides, players and the speaker's window.
"use strict";

const PAGE_UP = 33, PAGE_DOWN = 34, C = 67;
const DIRECTIONS = { [PAGE_DOWN]: 1, 32: 1, 39: 1, 40: 1, [PAGE_UP]: -1, 37: -1, 38: -1 }; // with Space and the arrows

// The speaker's window holds two more copies of this page. The projector's copy alone decides what is shown:
// the preview of the current slide sends it every key and step, and follows it.
const isCopy = /receiver/.test(location.search) && parent !== window;
const projector = isCopy && /postMessageEvents/.test(location.search) ? parent.opener : null;
let preview = null;

const players = [...document.querySelectorAll(".segedu-player iframe")];
const state = { view: 0, withCode: false, steps: players.map(() => 0) }; // what reveal.js does not know of

function currentPart() {
  const parts = Reveal.getCurrentSlide().querySelectorAll(".content > :is(:first-child, .visible)");
  return parts[parts.length - 1];
}

function refresh() {
  if (!Reveal.isReady?.()) return;
  const slide = Reveal.getCurrentSlide();
  document.body.classList.toggle("with-code", state.withCode);
  fit(slide);
  const views = viewsOf(currentPart()), index = Math.min(state.view, views.length - 1);
  showView(slide, views[index], index < views.length - 1);
  preview?.postMessage({ deckState: state }, "*");
}

// With a `step` of null, the player stays where it is, and keeps playing.
function direct(frame, step = null) {
  if (step !== null) state.steps[players.indexOf(frame)] = step;
  frame.contentWindow.postMessage({ playerSlide: { step, withCode: state.withCode } }, "*");
}

// One press: a step of the player on view, or else the slide's next view, or else what reveal.js has next.
function move(direction, stepsPlayers) {
  const views = viewsOf(currentPart()), view = Math.min(state.view, views.length - 1);
  const stepOf = (frame) => state.steps[players.indexOf(frame)] + direction;
  const ready = [...currentPart().querySelectorAll(".segedu-player iframe")].filter((frame) => {
    const [top, bottom] = extent(frame), isOnView = top >= views[view][0] - 1 && bottom <= views[view][1] + 1;
    return stepsPlayers && isOnView && stepOf(frame) >= 0 && stepOf(frame) <= frame.last;
  });
  const frame = ready.at(direction > 0 ? 0 : -1);
  if (frame) direct(frame, stepOf(frame));
  else if (views[view + direction]) state.view = view + direction;
  else if (direction > 0) Reveal.next();
  else if (!Reveal.isFirstSlide() || Reveal.availableFragments().prev) {
    Reveal.prev();
    state.view = Infinity; // going back, a slide is entered at its end
  }
  refresh();
}

// Sees each key before reveal.js does, and returns whether reveal.js should have it.
function press(event) {
  const { keyCode } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return !isCopy;
  if (isCopy) projector?.postMessage({ deckKey: keyCode }, "*");
  else if (keyCode === C) {
    state.withCode = !state.withCode;
    players.forEach((frame) => direct(frame));
    refresh();
  } else if (keyCode in DIRECTIONS && !Reveal.isOverview() && !Reveal.isPaused()) {
    move(DIRECTIONS[keyCode], keyCode === PAGE_DOWN || keyCode === PAGE_UP);
    event.preventDefault?.();
  } else return true;
  return false;
}

function hearPlayer(frame, { playerLast, playerRange, playerStep }) {
  const index = players.indexOf(frame);
  if (playerLast !== undefined && frame.last === undefined) {
    frame.last = playerLast;
    direct(frame, state.steps[index]);
  }
  if (playerRange && String(playerRange) !== String(frame.range)) {
    frame.range = playerRange;
    refresh();
  }
  if (playerStep === undefined) return;
  state.steps[index] = playerStep;
  (projector ?? preview)?.postMessage({ deckStep: [index, playerStep] }, "*");
}

function hearCopy(source, { deckKey, deckStep, deckState }) {
  if (!isCopy) preview = source;
  if (deckKey) Reveal.triggerKey(deckKey);
  if (deckStep) return direct(players[deckStep[0]], deckStep[1]);
  if (deckState) {
    const before = state.steps;
    Object.assign(state, deckState);
    players.forEach((frame, index) => direct(frame, before[index] === state.steps[index] ? null : state.steps[index]));
  }
  refresh();
}

addEventListener("message", ({ source, data }) => {
  const frame = players.find((player) => player.contentWindow === source);
  const isInSpeakerWindow = source?.parent !== source && source?.parent?.opener === window;
  if (frame) hearPlayer(frame, data);
  else if (isInSpeakerWindow || (projector && source === projector)) hearCopy(source, data);
});
players.forEach((frame) => direct(frame)); // one that has started already answers with its size

// The page travels alone, so a link to a file beside the notebook would lead nowhere.
for (const link of document.querySelectorAll('a[href]:not([href*=":"])')) link.removeAttribute("href");

window.MathJax = {
  tex: { inlineMath: [["$", "$"], ["\\(", "\\)"]] },
  svg: { fontCache: "none" }, // so that a formula survives being copied to the speaker's window
  options: { enableMenu: false },
  startup: { pageReady: () => MathJax.startup.defaultPageReady().then(start) },
};

async function start() {
  // The speaker's window lacks the style that hides each formula's twin for screen readers.
  for (const twin of document.querySelectorAll(".notes mjx-assistive-mml")) twin.remove();
  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    center: false,
    hash: true,
    slideNumber: "c/t",
    transition: "none",
    controls: false,
    scrollActivationWidth: null,
    keyboardCondition: press,
    postMessage: isCopy,
    plugins: [RevealNotes],
  });
  Reveal.registerKeyboardShortcut("C", "Show the code behind pictures");
  Reveal.registerKeyboardShortcut("Page Down, Page Up", "Step a player, and then move on");
  for (const event of ["slidechanged", "fragmentshown", "fragmenthidden"]) {
    Reveal.on(event, () => {
      if (!isCopy) state.view = 0;
      if (players.includes(document.activeElement)) document.activeElement.blur();
      refresh();
    });
  }
  if (projector) Reveal.configure({ postMessageEvents: false }); // or the speaker's window would echo each move
  projector?.postMessage({}, "*");
  refresh();
}
