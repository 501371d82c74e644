// Wordings that introduce a symptom, and the unknown terms that they lead to.

import { recall } from "./api.js";
import { acceptOrReject, decide, reasonField, standing } from "./deciding.js";
import { button, count, el, notes, soft, tag } from "./elements.js";
import { quotation } from "./quotes.js";

export async function patternsView({ disease, desk }) {
  // Mining takes long, so it is done again only when papers have been added.
  const mined = await recall(
    "mine_patterns",
    { disease: disease?.id, limit: 50 },
    { doing: "Mining the papers", edition: desk.documents },
  );
  const reviews = (await recall("reviews", {})).filter((review) => review.in_force);
  const card = (kind, text, subject, facts, quotes, other) => {
    const review = reviews.find((each) => each.subject === kind && each.text === text);
    return el(
      `article.card.${review?.decision ?? "undecided"}`,
      { tabindex: -1, "data-key": `card ${kind} ${text}` },
      el(
        "p",
        el("b", text),
        facts.map((fact) => tag(fact)),
      ),
      quotes.map((quote) => quotation(quote)),
      el("div.actions", acceptOrReject(subject, review), other),
      standing(review),
    );
  };
  const pattern = ({ items, strength, support, evidence }) =>
    card(
      "pattern",
      items.join(" "),
      { pattern: items.join(" ") },
      [strength, count(support, "sentence")],
      evidence,
    );
  const term = ({ term: text, kind, papers, nearest, evidence }) => {
    const asSynonym =
      nearest &&
      button(`Accept as ${nearest.name}`, () => decide({ term: text, synonym_of: nearest.id }, "accept"));
    return card(
      "term",
      text,
      { term: text, kind },
      [kind, count(papers, "paper")],
      evidence.slice(0, 1),
      asSynonym,
    );
  };
  const column = (title, cards) =>
    el("section", el("h3", title), cards.length ? cards : soft("None in these papers."));
  return el(
    "section.sheet.wide",
    el("h2", `Patterns and new terms in ${disease ? `papers on ${disease.name}` : "the whole index"}`),
    soft("An accepted term joins the vocabulary, and the papers that have it are read again."),
    el("div.decision", reasonField(`patterns ${disease?.id}`)),
    el(
      "div.columns",
      column("New terms", mined.new_terms.map(term)),
      column("Patterns", mined.patterns.map(pattern)),
    ),
    notes(mined),
  );
}
