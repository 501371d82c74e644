// A disease's findings by role, each with the sentence that says so.

import { link } from "./address.js";
import { recall } from "./api.js";
import { bar, capitalised, count, el, joined, notes, soft, tag } from "./elements.js";
import { fetchButton } from "./fetching.js";
import { backing } from "./quotes.js";

const ROLES = {
  symptom: "What the patient notices",
  sign: "Signs on examination",
  test: "Tests and imaging",
  complication: "Complications",
};
const PAGE = 40;

function entry(line, most, address, disease) {
  const frequency = line.pooled_frequency && tag(`${line.pooled_frequency.percent}% of patients`, "accent");
  const name = el(
    "span.name",
    el("b", line.name),
    frequency,
    line.one_patient && tag("one patient", "warn"),
    line.plain_name && soft(line.plain_name),
  );
  const papers = el("span.tally", line.papers ? count(line.papers, "paper") : "curated");
  return el(
    "details.entry",
    el("summary", name, bar(line.papers / most), papers),
    el(
      "div.backing",
      backing(line, disease.id),
      line.papers > 0 &&
        el("p", link("a", { disease: address.disease, finding: line.id }, "All the evidence →")),
    ),
  );
}

export async function symptomsView({ address, disease }) {
  const pages = [];
  do
    pages.push(
      await recall("find_symptoms", { disease: disease.id, limit: PAGE, offset: PAGE * pages.length }),
    );
  while (pages.length < Number(address.pages) && PAGE * pages.length < pages[0].total);
  const [first] = pages;
  const lines = pages.flatMap((page) => page.symptoms);
  const most = Math.max(1, ...lines.map((line) => line.papers));
  const group = ([role, title]) => {
    const own = lines.filter((line) => line.role === role);
    return (
      own.length > 0 &&
      el(
        "section",
        el("h3", title),
        own.map((line) => entry(line, most, address, disease)),
      )
    );
  };
  const shown = `the first ${lines.length} of ${count(first.total, "finding")}`;
  return el(
    "section.sheet.wide",
    { "data-key": `symptoms ${disease.id}`, tabindex: -1 },
    el("h2", capitalised(disease.name)),
    el(
      "p.fetch",
      el(
        "span.soft",
        joined([disease.id, count(first.papers, "paper"), lines.length < first.total && shown]),
      ),
      fetchButton("Fetch papers", { query: disease.id }),
    ),
    el("div.columns.tight", Object.entries(ROLES).map(group)),
    lines.length < first.total &&
      el("p", link("a.choice", { ...address, pages: pages.length + 1 }, "Show more")),
    notes(first),
  );
}
