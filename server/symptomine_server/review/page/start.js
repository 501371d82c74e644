// What is shown until a disease is chosen.

import { link } from "./address.js";
import { count, el, soft } from "./elements.js";

const EXAMPLES = ["Pompe disease", "Marfan syndrome", "Wilson disease", "Migraine"];
const WAYS = [
  [
    "curate",
    "Curate a disease",
    "See what the papers add to HPO's annotations, decide on each finding, and download the rows.",
  ],
  [
    "symptoms",
    "List its symptoms",
    "Symptoms, signs, tests and complications, each with the sentence that says so.",
  ],
  ["compare", "Compare two diseases", "The findings that tell them apart, and those that they share."],
  [
    "case",
    "Start from a case",
    "Paste a description of a patient, and get the diseases that the literature links to it.",
  ],
];

export function startView({ address, desk }) {
  const view = address.view ?? "curate";
  const way = ([name, title, words]) =>
    link(
      "a.way",
      { view: name },
      { "aria-current": name === view && "true" },
      el("b", title),
      el("span.soft", words),
    );
  return el(
    "section.sheet.start",
    el("h2", "What does a disease look like, and who says so?"),
    el("p", "Type a disease's name or id above, or try one of these."),
    el(
      "div.choices",
      EXAMPLES.map((disease) => link("a.choice", { view, disease }, disease)),
    ),
    el("div.ways", WAYS.map(way)),
    soft(
      `Decisions are signed ${desk.by}. This index has the text of ${count(desk.documents, "paper")}; each disease's page can fetch more.`,
    ),
  );
}
