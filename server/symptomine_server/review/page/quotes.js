// A quote with its source, and the abstract or table around it.

import { call } from "./api.js";
import { button, el, joined, soft, table, tag } from "./elements.js";
import { say } from "./screen.js";

const STANCES = {
  negated: ["says it is absent", "reject"],
  hedged: ["only raises it", "warn"],
  treatment_effect: ["effect of a treatment", "warn"],
  unrelated: ["does not link the two", "warn"],
};
const BANDS = {
  "HP:0040280": "always",
  "HP:0040281": "80–99%",
  "HP:0040282": "30–79%",
  "HP:0040283": "5–29%",
  "HP:0040284": "1–4%",
  "HP:0040285": "never",
};
// The passages that the reader has opened stay open when the page is drawn again.
const passages = new Map();

// The server's offsets count code points, and a JavaScript string's do not.
const length = (text) => [...text].length;

// Each span is [start, end, element name], in the stored text. `offset` is where this text starts.
function marked(text, offset, spans) {
  const letters = [...text];
  const parts = [];
  let done = 0;
  for (const [from, to, name] of spans.filter(Boolean).sort((a, b) => a[0] - b[0])) {
    const [start, end] = [from - offset, to - offset];
    if (start < done || end > letters.length) continue;
    parts.push(letters.slice(done, start).join(""), el(name, letters.slice(start, end).join("")));
    done = end;
  }
  return [...parts, letters.slice(done).join("")];
}

function sentenceOf(quote, detail) {
  const spanOf = (words, name, known) => {
    const [before, ...after] = words ? quote.sentence.split(words) : [];
    if (!after.length || (known == null && after.length > 1 && name !== "mark")) return null;
    const start = known ?? quote.start + length(before);
    return [start, start + length(words), name];
  };
  const other = detail ? [detail.start, detail.end, "mark.figure"] : spanOf(quote.cue, "mark.cue");
  return marked(quote.sentence, quote.start, [
    spanOf(quote.symptom_text, "mark", quote.symptom_start),
    other,
  ]);
}

function source({ document, url }) {
  const isLink = /^https?:\/\//.test(url ?? "");
  return isLink
    ? el("a", { href: url, target: "_blank", rel: "noreferrer" }, document)
    : el("span", document);
}

function tableOf({ title, headings, rows, quoted, footnotes }) {
  const cells = rows.map((row, place) => row.map((cell) => (place === quoted ? el("mark", cell) : cell)));
  return [el("p", title), table(headings, cells), footnotes.map((note) => soft(note))];
}

function passageOf(quote, passage) {
  const span = [quote.start, quote.start + length(quote.sentence), "mark"];
  const body = passage.table
    ? tableOf(passage.table)
    : [el("p.text", marked(passage.text, passage.start, [span]))];
  return [el("p", el("b", passage.title), " ", el("i", passage.journal)), ...body.flat()];
}

function context(quote) {
  const key = `${quote.document} ${quote.start} ${quote.sentence}`;
  const shown = el("div.passage");
  const show = () => {
    toggle.ariaExpanded = String(passages.has(key));
    shown.replaceChildren(...(passages.has(key) ? passageOf(quote, passages.get(key)) : []));
  };
  const flip = async () => {
    if (!passages.delete(key))
      passages.set(key, await call("passage", { document: quote.document, offset: quote.start }));
    show();
  };
  const label = quote.table ? `Show ${quote.table}` : "Show in context";
  const toggle = button(label, () => flip().catch((error) => say(error.message, true)), { kind: "quiet" });
  show();
  return [toggle, shown];
}

// `asked` is the id of the disease in question. A quote on another says which.
export function quotation(quote, asked, detail = null) {
  const [toggle, passage] = context(quote);
  const study = quote.study && quote.study !== "other" && quote.study.replaceAll("_", " ");
  const subtype = quote.disease_id && quote.disease_id !== asked && quote.disease;
  const groups = (quote.groups ?? []).map((group) => tag(group.replace("_", " ")));
  const stance = STANCES[quote.stance] && tag(...STANCES[quote.stance]);
  return [
    quote.table && soft(joined([quote.table, quote.caption, quote.column && `column: ${quote.column}`])),
    el("blockquote", sentenceOf(quote, detail)),
    quote.disease_named_in && soft("The disease is named in: ", el("q", quote.disease_named_in)),
    el(
      "p.source",
      el("span", joined([source(quote), quote.year, study])),
      subtype && tag(subtype),
      groups,
      stance,
      toggle,
    ),
    passage,
  ];
}

export function citation(cited) {
  const stance = STANCES[cited.stance] && tag(...STANCES[cited.stance]);
  return el(
    "p.source",
    el("span", joined([source(cited), cited.year])),
    cited.disease && tag(cited.disease),
    stance,
  );
}

// A band comes as its id, or as "Frequent (30-79%)".
export const inWords = (frequency) => BANDS[frequency] ?? frequency?.replace(/.*\((.*)\)/, "$1");

// What a row of HPO's annotations says: its entry, its frequency and its papers.
export function annotation({ id, source: entry = id, frequency, references = [] }) {
  return joined([entry, inWords(frequency), references.filter((each) => each !== entry).join(", ")]);
}

// Whatever stands behind a line of an answer: quotes, a pack's citations, or curators.
export function backing({ evidence = [], cited = [], curated_in: curated = [] }, asked) {
  return [
    evidence.map((quote) => quotation(quote, asked)),
    cited.length > 0 && soft("Cited, but not fetched: ", joined(cited.map(source), ", ")),
    curated.map((row) => soft("Curated in ", annotation(row))),
  ];
}
