// The address says what is on screen, so Reload, Back and a second tab all show the same thing.
// Its fragment is the key, which the browser never sends by itself.

import { el } from "./elements.js";

export const key = () => location.hash.slice(1);
export const here = () => Object.fromEntries(new URLSearchParams(location.search));

function hrefOf(address) {
  const query = String(new URLSearchParams(Object.entries(address).filter(([, value]) => value)));
  return `${query ? `?${query}` : "."}${location.hash}`;
}

// `unlisted` goes with the address through Reload and Back, but is not part of it.
export function go(address, unlisted = null) {
  history.pushState(unlisted, "", hrefOf(address));
  dispatchEvent(new Event("addresschange"));
}

// For a view that fills in a default, and is about to show it.
export const complete = (changes) =>
  history.replaceState(history.state, "", hrefOf({ ...here(), ...changes }));

export function link(name, address, ...children) {
  const node = el(name, ...children);
  node.href = hrefOf(address);
  node.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (event.detail < 2) go(address);
  };
  return node;
}

addEventListener("popstate", () => dispatchEvent(new Event("addresschange")));
