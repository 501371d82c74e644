// One finding: what HPO has, all the evidence, and the rows that the decisions on it give.

import { link } from "./address.js";
import { correctButton } from "./correction.js";
import { acceptOrReject, decide, reasonField, standing, titleOf } from "./deciding.js";
import { button, capitalised, count, el, joined, soft, table, tag } from "./elements.js";
import { fetchButton } from "./fetching.js";
import { frequencyPlot } from "./plot.js";
import { annotation, citation, quotation } from "./quotes.js";

const SECTIONS = {
  frequencies: ["Frequency by study"],
  supports: ["In support"],
  negated: ["Against", "To record an absence, use Correct and give a count such as 0/12."],
  cited: [
    "Cited, but not fetched",
    "A pack of mined facts cites these. Fetch a paper to read and decide on its sentence, or open a page by its link.",
  ],
  conditions: ["When, where and how"],
  others: [
    "Other mentions",
    "These were not read as support. One gives a row only if you give it a count with Correct.",
  ],
};
const CURATED_AT_FIRST = 4;

function inHpo(curated) {
  const line = (row) =>
    el(
      "p",
      "HPO has ",
      el("b", row.name),
      row.is_absent && " as absent",
      el("span.soft", " · ", annotation(row)),
    );
  const rest = curated.slice(CURATED_AT_FIRST);
  return [
    curated.slice(0, CURATED_AT_FIRST).map(line),
    rest.length > 0 && el("details", el("summary", `${rest.length} more`), rest.map(line)),
  ];
}

function card(about, { finding, disease }, onsets) {
  const { quote, subject, review, detail } = about;
  // A rejected paper takes its quotes with it, and a rejected quote its figures.
  const what = review && review.subject !== (detail?.kind ?? "quote") ? review.subject : "";
  const wholePaper = { disease: subject.disease, document: subject.document };
  const rejectPaper = button("Reject paper", () => decide(wholePaper, "reject"), {
    kind: "quiet",
    title: `Leave ${quote.document} out of every finding of this disease`,
  });
  const key = ["card", ...Object.values(subject)].join(" ");
  return el(
    `article.card.${review?.decision ?? "undecided"}`,
    { tabindex: -1, "data-key": key },
    detail &&
      el(
        "p",
        el("b", capitalised(detail.label)),
        about.is_of_some && tag("not all the disease's patients", "warn"),
      ),
    about.is_doubtful && el("p", tag("doubtful", "warn")),
    quotation(quote, disease.id, detail),
    about.further?.length > 0 &&
      el(
        "details",
        el("summary", "Also in this paper"),
        about.further.map((other) => quotation(other, disease.id)),
      ),
    el(
      "div.actions",
      acceptOrReject(subject, review, Boolean(what)),
      correctButton(about, finding, onsets, Boolean(what)),
      what !== "paper" && rejectPaper,
    ),
    standing(review, what),
  );
}

function section(name, evidence, { address, desk }) {
  const { total, cards } = evidence.sections[name];
  if (!total) return null;
  const all = [address.all, name].filter(Boolean).join(",");
  const { unfetched } = evidence;
  const [title, about] = SECTIONS[name];
  return el(
    `section.${name}`,
    el("h3", title, " ", el("span.tally", total)),
    about && soft(about),
    name === "frequencies" && frequencyPlot(evidence.plot, evidence.pooled),
    name === "cited" &&
      unfetched.length > 0 &&
      el(
        "p",
        fetchButton(`Fetch ${count(unfetched.length, "cited paper")}`, { pmids: unfetched }, "primary"),
      ),
    cards.map((each) => (name === "cited" ? citation(each) : card(each, evidence, desk.onsets))),
    cards.length < total && el("p", link("a.choice", { ...address, all }, `Show all ${total}`)),
  );
}

function rowsFor({ rows, review, finding }, onsets) {
  if (!rows.length) {
    const lacks = finding.id.startsWith("HP:")
      ? "it needs a supporting paper with a PMID"
      : "choose an HPO term with Correct";
    return (
      review?.decision === "accept" && el("p.callout.warn", `This gives no row in the file yet: ${lacks}.`)
    );
  }
  const cells = (row) => [
    [row.term.name, " ", el("code", row.term.id)],
    row.references.join(", "),
    row.evidence,
    row.frequency,
    onsets[row.onset],
    row.sex,
  ];
  return el(
    "section.rows",
    el("h3", "Accepted rows"),
    table(["Term", "References", "Evidence", "Frequency", "Onset", "Sex"], rows.map(cells)),
  );
}

export function findingPane(evidence, context) {
  const { finding, subject, review, can_be_judged: canBeJudged } = evidence;
  const { address, desk, line, group, onward } = context;
  const term = review?.term ?? finding;
  const storedAs = term.id.startsWith("HP:")
    ? ["Stored as ", el("b", term.name), " ", el("code", term.id)]
    : ["HPO has no term for this. Choose one with Correct. ", el("code", term.id)];
  const proposal = (each) => {
    const open = link("a", { view: "reviews", disease: address.disease, review: each.id }, "Open it");
    return el(
      "p.callout",
      each.status === "proposed" ? "An assistant proposes: " : "An outdated decision waits: ",
      titleOf(each),
      ". ",
      open,
    );
  };
  const order =
    group?.name === "contradicted" ? ["negated", ...Object.keys(SECTIONS)] : Object.keys(SECTIONS);
  const sections = [...new Set(order)].map((name) => section(name, evidence, context));
  return [
    el(
      "div.decision",
      el("h2", finding.name, group && tag(group.label, "accent")),
      el(
        "div.actions",
        acceptOrReject(subject, review, !canBeJudged),
        correctButton(evidence, finding, desk.onsets, !canBeJudged),
      ),
      reasonField(`${subject.disease} ${subject.symptom}`),
      link("a.next", onward[1], { "data-does": "next" }, `${onward[0]} →`),
    ),
    standing(review),
    el(
      "div.compared",
      el(
        "p",
        joined([storedAs, finding.plain_name && `in plain words: ${finding.plain_name.toLowerCase()}`]),
      ),
      line && [inHpo(line.curated), line.reasons.map((reason) => el("p", reason))],
    ),
    evidence.proposals.map(proposal),
    sections.some(Boolean)
      ? sections
      : el("p.empty", "No paper in this index speaks of this finding in this disease."),
    rowsFor(evidence, desk.onsets),
  ];
}
