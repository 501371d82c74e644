// A list beside the item that is open. A narrow screen shows one of the two at a time.

import { complete, link } from "./address.js";
import { el } from "./elements.js";

const isWide = () => matchMedia("(min-width: 801px)").matches;

// Which item is open. Where there is room the first is, and the address then says so.
export function opened({ address, isWanted }, part, first) {
  if (address[part] || !first || !isWide()) return address[part];
  if (isWanted()) complete({ [part]: first });
  return (address[part] = String(first));
}

export function row(address, key, isOpen, ...children) {
  const node = link(
    "a.row",
    address,
    { "data-key": key, "aria-current": isOpen && "true", tabindex: isOpen ? 0 : -1 },
    children,
  );
  // The mark moves at once, so that the next key goes on from here however slow the reply is.
  node.addEventListener("click", (event) => {
    if (!event.defaultPrevented) return;
    for (const other of document.querySelectorAll(".row[aria-current]"))
      other.removeAttribute("aria-current");
    node.ariaCurrent = "true";
  });
  return node;
}

export function panes({ listKey, list, paneKey, pane, back }) {
  const left = el("section.list", { "data-key": listKey, "aria-label": "List" }, list);
  if (!left.querySelector(".row[aria-current]")) left.querySelector(".row")?.removeAttribute("tabindex");
  const attributes = { "data-key": paneKey, "aria-label": "Details", tabindex: -1 };
  const right = el("section.pane", attributes, pane && link("a.back", back, "← Back to the list"), pane);
  return el(pane ? "div.panes.open" : "div.panes", left, right);
}
