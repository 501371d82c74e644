// Two diseases side by side: the findings that favour each, and those that they share.

import { go, link } from "./address.js";
import { recall } from "./api.js";
import { capitalised, count, el, form, notes, soft } from "./elements.js";
import { diseaseIn, diseaseInput } from "./names.js";
import { backing, inWords } from "./quotes.js";

const LIMIT = 15;

function tally({ papers, curated_in: curated = [] }) {
  const frequency = curated.map((row) => inWords(row.frequency)).find(Boolean);
  return curated.length ? `${papers} (${frequency ?? "curated"})` : papers;
}

// Each side is a disease with its line on the finding. One that lacks the finding has only counts.
function entry(line, sides) {
  const name = el("span.name", el("b", line.name), line.plain_name && soft(line.plain_name));
  const evidence = ([disease, own]) =>
    own.id &&
    el(
      "div.backing",
      link("a", { disease: disease.id, finding: own.id }, `In ${disease.name} →`),
      backing(own, disease.id),
    );
  const papers = el("span.tally", sides.map(([, own]) => tally(own)).join(" vs "));
  return el("details.entry.versus", el("summary", name, papers), sides.map(evidence));
}

function sideBySide(result) {
  const { first, second } = result;
  const column = (title, entries) =>
    el("section", el("h3", title), entries.length ? entries : soft("None that these papers can tell."));
  const favouring = (disease, other, lines) =>
    column(
      `Favours ${disease.name}`,
      lines.map((line) =>
        entry(line, [
          [disease, line],
          [other, line.other],
        ]),
      ),
    );
  const shared = result.shared.map((line) =>
    entry(line, [
      [first, line],
      [second, line.second],
    ]),
  );
  return [
    soft(
      `Figures are papers that report the finding, of ${count(first.papers, "paper")} on ${first.name} and ${second.papers.toLocaleString("en")} on ${second.name}. In brackets is how often HPO's curators say that patients have it.`,
    ),
    el(
      "div.columns.tight",
      favouring(first, second, result.favours_first),
      favouring(second, first, result.favours_second),
    ),
    el("div.tight", column("Both have", shared)),
    notes(result),
  ];
}

export async function compareView({ address, disease }) {
  const second = address.second && (await diseaseIn(address, "second"));
  const asked = { first: disease.id, second: second?.id, limit: LIMIT };
  const result =
    second && (await recall("compare_diseases", asked, { doing: "Comparing" }).catch((error) => error));
  const [input, options] = diseaseInput("second", "Second disease", second?.name);
  input.autofocus = !second;
  return el(
    "section.sheet.wide",
    el("h2", `${capitalised(disease.name)} or ${second?.name ?? "…"}?`),
    form(
      "form.search",
      (fields) => go({ ...address, ...fields }),
      input,
      options,
      el("button.primary", "Compare"),
    ),
    result instanceof Error ? el("p.error", { role: "alert" }, result.message) : result && sideBySide(result),
  );
}
