// The rows of phenotype.hpoa that the decisions give, to check and to download.

import { link } from "./address.js";
import { call } from "./api.js";
import { button, capitalised, count, el, joined, soft, table } from "./elements.js";

const SUBSETS = {
  accepted: [
    "Accepted",
    ["accepted"],
    "Only the rows that a person has accepted. This is the file to submit.",
  ],
  accepted_new: [
    "Accepted and new",
    ["accepted", "new"],
    "The accepted rows of findings that are new to HPO.",
  ],
  new: ["All new", ["new"], "Every finding that is new to HPO and not rejected. IEA rows are unreviewed."],
  all: ["Everything", [], "Every clear finding that is not rejected. IEA rows are unreviewed."],
};
const HEADINGS = ["Term", "References", "Evidence", "Frequency", "Onset", "Sex", "Modifier", "Curated by"];

function save(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function fileView({ address, desk }) {
  const subset = Object.hasOwn(SUBSETS, address.only) ? address.only : "accepted";
  const [, only, about] = SUBSETS[subset];
  const file = await call("file", { disease: address.disease, only }, { doing: "Writing the rows" });
  const id = file.rows[0]?.database_id;
  const name = `${(id ?? file.disease.id).replace(":", "_")}-${subset}`;
  const chip = (changes, label, isOpen) =>
    link("a.chip", { ...address, ...changes }, { "aria-current": isOpen && "true" }, label);
  const cells = (row) => [
    [row.term.name, " ", el("code", row.hpo_id)],
    row.reference.replaceAll(";", ", "),
    row.evidence,
    row.frequency,
    desk.onsets[row.onset],
    row.sex.toLowerCase(),
    row.modifier.replaceAll(";", ", "),
    row.biocuration.split(";").slice(1).join(", "),
  ];
  const disabled = !file.rows.length;
  return el(
    "section.sheet.wide",
    el("h2", `${capitalised(file.disease.name)}: the file`),
    el(
      "nav.chips",
      { "aria-label": "Rows" },
      Object.entries(SUBSETS).map(([key, [label]]) => chip({ only: key }, label, key === subset)),
    ),
    soft(about),
    id &&
      file.ids.length > 1 &&
      el(
        "nav.chips",
        { "aria-label": "Database id" },
        el("span.soft", "Filed under"),
        file.ids.map((each) => chip({ disease: each }, each, each === id)),
      ),
    el(
      "div.actions",
      button("Download phenotype.hpoa", () => save(`${name}.hpoa`, file.hpoa), { kind: "primary", disabled }),
      button("Download its papers (RIS)", () => save(`${name}.ris`, file.ris), { disabled }),
      el("span.soft", joined([count(file.rows.length, "row"), id])),
    ),
    file.left_out > 0 &&
      el("p.callout.warn", `Left out for want of an HPO term or a PMID: ${count(file.left_out, "finding")}.`),
    disabled
      ? el(
          "p.empty",
          "There is no such row yet. ",
          link("a", { disease: address.disease }, "Decide on the findings"),
          " first.",
        )
      : table(HEADINGS, file.rows.map(cells)),
  );
}
