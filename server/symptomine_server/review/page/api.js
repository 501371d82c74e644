// Calls to the server. One that takes a while shows its progress.

import { key } from "./address.js";
import { button, el } from "./elements.js";

const POLL_MILLISECONDS = 400;
const [untilAWrite, byEdition] = [new Map(), new Map()];
let state;

async function post(name, given, ticket) {
  const headers = {
    authorization: `Bearer ${key()}`,
    "content-type": "application/json",
    "x-ticket": ticket,
  };
  const reply = await fetch(`api/${name}`, { method: "POST", headers, body: JSON.stringify(given) }).catch(
    () => {
      throw new Error("The server does not answer. Run symptomine review --web again.");
    },
  );
  if (reply.status === 401) throw new Error("Open the whole address that symptomine review --web printed.");
  if (reply.status === 413) throw new Error("That text is too long.");
  const result = await reply.json().catch(() => ({ error: `The server answered ${reply.status}.` }));
  if (!reply.ok) throw Object.assign(new Error(result.error), { choices: result.choices });
  return result;
}

export async function call(name, given = {}, { doing = "Loading", canStop = false } = {}) {
  const ticket = crypto.randomUUID();
  const words = el("span", doing);
  const stop = canStop && button("Stop", () => post("stop", {}, ticket));
  const line = el("p", el("progress", { "aria-label": doing }), words, stop);
  let timer;
  const poll = async () => {
    if (!line.isConnected) document.getElementById("progress").append(line);
    const { message } = await post("progress", {}, ticket).catch(() => ({}));
    if (message) words.textContent = message;
    if (line.isConnected) timer = setTimeout(poll, POLL_MILLISECONDS);
  };
  timer = setTimeout(poll, POLL_MILLISECONDS);
  try {
    return await post(name, given, ticket);
  } finally {
    clearTimeout(timer);
    line.remove();
  }
}

// For an answer that several addresses share. It is kept until the next write, or if it has an
// `edition`, for as long as that stays the same.
export function recall(name, given, { edition, ...options } = {}) {
  const request = JSON.stringify([name, given, edition]);
  const kept = edition === undefined ? untilAWrite : byEdition;
  if (!kept.has(request)) {
    kept.set(request, call(name, given, options));
    kept.get(request).catch(() => kept.delete(request));
  }
  return kept.get(request);
}

// Whoever has written to the index, be it this tab, a command or an assistant, its state says so.
export async function currentDesk() {
  const desk = await call("desk", {}, { doing: "Opening the index" });
  if (desk.state !== state) untilAWrite.clear();
  state = desk.state;
  return desk;
}
