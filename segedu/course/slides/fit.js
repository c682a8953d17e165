// Fits a slide to the screen. Nothing shrinks under 18px: what still does not fit is shown a view at a time.
"use strict";

const ROOM = { width: 1220, height: 690 };
const SMALLEST_TYPE = 18, TEXT = { largest: 28, smallest: 20 };
const PICTURE = { tallest: 620, usual: 300, shortest: 220 };
const BLOCKS = ".cell, .input, .output_area, .rendered_html > *, .rendered_html li, tr";

// Sets a picture's or a player's height as near to `wanted` as its width and its lettering allow.
function resize(picture, wanted) {
  const within = (least, most) => `${Math.min(Math.max(wanted, least), most, ROOM.height - 12)}px`;
  if (picture.matches("iframe")) return picture.style.setProperty("--height", within(...(picture.range ?? [500, 500])));
  const { naturalWidth, naturalHeight, dataset } = picture;
  const least = (naturalHeight * SMALLEST_TYPE) / (dataset.smallestType ?? Infinity);
  if (picture.matches(".output_subarea > img")) picture.style.height = within(least, (ROOM.width * naturalHeight) / naturalWidth);
  else Object.assign(picture.style, { maxHeight: within(0, Infinity), objectFit: "contain" });
}

// Pictures give way first, then the text, and then the pictures again.
function fit(slide) {
  const content = slide.querySelector(".content"), pictures = content.querySelectorAll("iframe, img:not(.segedu-player img)");
  let size = TEXT.largest, height = content.querySelector("iframe") ? ROOM.height : PICTURE.tallest;
  for (;;) {
    content.style.fontSize = `${size}px`;
    for (const picture of pictures) resize(picture, height);
    if (content.offsetHeight <= ROOM.height) return;
    if (height > (size > TEXT.smallest ? PICTURE.usual : PICTURE.shortest)) height -= 10;
    else if (size > TEXT.smallest) size -= 1;
    else return;
  }
}

// The top and bottom of an element, in the slide's pixels from the top of its content.
function extent(element) {
  const content = element.closest(".content");
  const [box, whole] = [element, content].map((each) => each.getBoundingClientRect());
  return [box.top, box.bottom].map((y) => Math.round(((y - whole.top) * content.offsetWidth) / whole.width));
}

// The stretches of a slide that show one `part` of it in turn, the last with as much of what came before as fits.
function viewsOf(part) {
  const content = part.parentNode, [start, end] = extent(part);
  const shown = (selector) => [...content.querySelectorAll(selector)].filter((block) => block.offsetHeight);
  const breaks = [0, start, ...shown(BLOCKS).map((block) => extent(block)[0])];
  for (const listing of shown("pre").filter((pre) => pre.offsetHeight > ROOM.height - 100)) {
    const [top, bottom] = extent(listing), { lineHeight, paddingTop } = getComputedStyle(listing);
    for (let y = top + parseFloat(paddingTop); y < bottom - 20; y += parseFloat(lineHeight)) breaks.push(y);
  }
  breaks.sort((a, b) => a - b);
  const last = breaks.find((y) => y >= end - ROOM.height && y < end) ?? Math.max(0, end - ROOM.height), views = [];
  for (let top = start; top < last; top = views.at(-1)[1]) {
    views.push([top, breaks.findLast((y) => y > top + 20 && y <= top + ROOM.height) ?? top + ROOM.height]);
  }
  return [...views, [last, end]];
}

function showView(slide, [top, bottom], continues) {
  const clipPath = `polygon(-5% ${top}px, 105% ${top}px, 105% ${bottom}px, -5% ${bottom}px)`;
  Object.assign(slide.querySelector(".content").style, { top: `${-top}px`, clipPath });
  slide.classList.toggle("continues", continues);
}
