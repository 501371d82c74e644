// The keyboard. A key presses a button that is on screen, so it can do nothing that a click cannot.

import { undoLast } from "./deciding.js";

const ARROWS = { ArrowDown: "j", ArrowUp: "k", ArrowLeft: "h", ArrowRight: "l" };
const all = (selector) => [...document.querySelectorAll(selector)];
const openRow = () => document.querySelector(".row[aria-current]");
const cards = () => all(".card[data-key]");
// Where the focus was when `n` took it to the reason.
let cameFrom = null;

function move(card, step) {
  if (card || !all(".row").length) return cards()[cards().indexOf(card) + step]?.focus();
  const row = all(".row")[all(".row").indexOf(openRow()) + step];
  row?.focus();
  row?.click();
}

function leave(input) {
  const back = [cameFrom, openRow(), document.querySelector(".pane")].find((node) => node?.checkVisibility());
  back ? back.focus() : input.blur();
}

document.addEventListener("focusout", (event) => event.target.id === "reason" && (cameFrom = null));
document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (target.matches("input, textarea, select")) {
    if (event.key !== "Escape" && !(event.key === "Enter" && target.id === "reason")) return;
    // Otherwise Enter would go on to press whatever gets the focus.
    event.preventDefault();
    return leave(target);
  }
  const card = target.closest(".card[data-key]");
  const control = (does, within = card) =>
    (within ?? document.querySelector(".decision"))?.querySelector(`[data-does=${does}]`);
  // A key that is held down decides once.
  const once = (action) => () => event.repeat || action();
  const keys = {
    j: () => move(card, 1),
    k: () => move(card, -1),
    h: () => openRow()?.focus(),
    l: () => cards()[0]?.focus(),
    a: once(() => control("accept")?.click()),
    r: once(() => control("reject")?.click()),
    c: once(() => control("correct")?.click()),
    u: once(undoLast),
    ".": () => control("next", null)?.click(),
    n: () => (document.getElementById("reason")?.focus(), (cameFrom = card)),
    "/": () => document.querySelector("header input").select(),
  };
  const key = (target.matches(".row, .card") && ARROWS[event.key]) || event.key;
  if (Object.hasOwn(keys, key)) {
    event.preventDefault();
    keys[key]();
  }
});
