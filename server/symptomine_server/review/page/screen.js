// Draws the view that the address names. Nothing can be decided while the screen is behind it.

import { here } from "./address.js";

const main = document.querySelector("main");
const otherTabs = new BroadcastChannel("symptomine");
let build;
let latest = 0;
let busy = 0;

export const isBusy = () => busy > 0;

export function say(message, isError = false) {
  const status = document.getElementById("status");
  status.replaceChildren(...[message].flat());
  status.classList.toggle("error", isError);
}

export async function whileBusy(work) {
  document.body.ariaBusy = String(++busy > 0);
  try {
    await work();
  } catch (error) {
    say(error.message, true);
  } finally {
    document.body.ariaBusy = String(--busy > 0);
  }
}

// An element's `data-key` says what it shows. One that shows the same keeps its focus, its scroll
// position and what was typed in it. This gives the element that is to have the focus again.
function replace(nodes) {
  const keyed = () =>
    new Map([...main.querySelectorAll("[data-key]")].map((node) => [node.dataset.key, node]));
  const before = [...keyed()].map(([key, node]) => ({ key, top: node.scrollTop, value: node.value }));
  const focused = document.activeElement.closest("main [data-key]");
  const does = document.activeElement.dataset.does;
  main.replaceChildren(...nodes.flat().filter(Boolean));
  const after = keyed();
  for (const { key, top, value } of before.filter(({ key }) => after.has(key))) {
    after.get(key).scrollTop = top;
    if (value) after.get(key).value = value;
  }
  const same = focused && after.get(focused.dataset.key);
  return (same && does && same.querySelector(`[data-does=${does}]:enabled`)) || same;
}

function draw(hasMoved) {
  const turn = ++latest;
  return whileBusy(async () => {
    const nodes = await build(here(), () => turn === latest);
    if (turn !== latest) return;
    const subject = () => main.querySelector(".pane, .sheet[data-key]")?.dataset.key;
    const before = subject();
    const focused = replace(nodes);
    // An address that only shows more of the same thing leaves the reader where they are.
    if (!hasMoved || (focused && before === subject())) return focused?.focus({ preventScroll: true });
    for (const scrolled of [window, main]) scrolled.scrollTo(0, 0);
    const wanted = [".row[aria-current]", ".pane", "[autofocus]"].map((selector) =>
      main.querySelector(selector),
    );
    wanted.find((node) => node?.checkVisibility())?.focus();
  });
}

// After a write: this tab and the others show the index as it is now.
export function redraw() {
  otherTabs.postMessage("changed");
  return draw(false);
}

// `builder(address, isWanted)` gives the nodes for `main`. A later address makes `isWanted()` false.
export function start(builder) {
  build = builder;
  otherTabs.onmessage = () => draw(false);
  addEventListener("addresschange", () => {
    say("");
    document.querySelector("dialog")?.close();
    main.querySelector(".pane")?.classList.add("stale");
    draw(true);
  });
  draw(true);
}
