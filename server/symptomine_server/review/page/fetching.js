// The only thing here that uses the network, and only when its button is pressed.

import { call } from "./api.js";
import { button, count } from "./elements.js";
import { redraw, say } from "./screen.js";

let isFetching = false;

async function fetchPapers(request) {
  if (isFetching) return say("Papers are being fetched already.");
  isFetching = true;
  const outcome = await call("fetch", request, { doing: "Fetching papers from PubMed", canStop: true }).then(
    (added) => [[`${count(added.added, "paper")} added.`, ...added.notes].join(" ")],
    (error) => [error.message, true],
  );
  isFetching = false;
  await redraw();
  say(...outcome);
}

// The request is { query: a disease's id } or { pmids }.
export const fetchButton = (label, request, kind) => button(label, () => fetchPapers(request), { kind });
