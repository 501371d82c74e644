// The main view: a disease's findings set against HPO's annotations, as a queue to work through.

import { link } from "./address.js";
import { call, recall } from "./api.js";
import { bar, capitalised, count, el, joined, soft } from "./elements.js";
import { fetchButton } from "./fetching.js";
import { findingPane } from "./finding.js";
import { opened, panes, row } from "./panes.js";

const GROUPS = {
  new: ["New", "HPO has nothing like these for the disease. The best attested come first."],
  more_specific: ["More specific", "HPO has only a broader term."],
  contradicted: ["Contradicted", "The papers and HPO disagree on whether these are present."],
  changed: ["Changed", "The papers or HPO's rows have changed since these were decided."],
  confirmed: ["Confirmed", "HPO has these very terms. A paper may add a reference or a count."],
  anecdotal: [
    "Anecdotal",
    "HPO lacks these, but they may be chance: they rest on one patient or one less certain paper, or are everyday complaints.",
  ],
  related: ["Covered", "HPO has a narrower or a kindred term, or has these for a subtype."],
  no_term: ["No HPO term", "These give no row until you choose an HPO term with Correct."],
  no_paper: ["No paper", "Only pages for patients give these. Fetch papers to find a source for a row."],
  doubtful: ["Doubtful", "These are not exported unless you accept them."],
};
const STATES = {
  accept: ["✓", "accepted"],
  accept_quote: ["✓", "a quote accepted"],
  reject: ["✕", "rejected"],
};
const decided = (lines) => lines.filter((line) => line.state).length;

function heading(work, { note }) {
  const against = work.curated_ids.length
    ? `against ${work.curated_ids.join(", ")} in HPO ${work.annotations}`
    : `not annotated in HPO ${work.annotations}`;
  const unfetched = work.unfetched > 0 && `${work.unfetched.toLocaleString("en")} cited, not fetched`;
  return [
    el("h2", capitalised(work.disease.name)),
    soft(joined([work.disease.id, count(work.papers, "paper"), against])),
    note && soft(note),
    el(
      "p.fetch",
      fetchButton("Fetch papers", { query: work.disease.id }, !Object.keys(work.groups).length && "primary"),
      el("span.soft", unfetched),
    ),
  ];
}

function groupTabs(groups, open, base) {
  const tab = ([name, [label]]) => {
    const lines = groups[name] ?? [];
    const tally = el("span.tally", `${decided(lines)}/${lines.length}`);
    const isShown = lines.length || name === "new" || name === open;
    return (
      isShown &&
      link("a.chip", { ...base, group: name }, { "aria-current": name === open && "true" }, label, " ", tally)
    );
  };
  return el("nav.chips", { "aria-label": "Groups" }, Object.entries(GROUPS).map(tab));
}

function lineOf(line, base, open) {
  const [sign, state] = STATES[line.state] ?? ["", "undecided"];
  const mark = el(`span.mark.${line.state ?? "none"}`, { role: "img", "aria-label": state }, sign);
  const name = el("span.name", line.name, line.is_only_cited && el("span.soft", " not fetched"));
  const papers = el("span.tally", { title: "Papers in support" }, line.papers);
  return row({ ...base, finding: line.id }, `row ${line.id}`, line.id === open, mark, name, papers);
}

// The next undecided finding of this group, or else of the groups after it.
function nextAfter(id, groups, group) {
  const names = Object.keys(GROUPS);
  const own = groups[group] ?? [];
  const place = own.findIndex((line) => line.id === id);
  const later = names.slice(names.indexOf(group) + 1).flatMap((name) => groups[name] ?? []);
  return [...own.slice(place + 1), ...own.slice(0, Math.max(place, 0)), ...later].find((line) => !line.state);
}

export async function curateView(context) {
  const { address, disease, desk } = context;
  const work = await recall("worklist", { disease: disease.id }, { doing: "Comparing with HPO" });
  const { groups } = work;
  const base = { disease: address.disease };
  const names = Object.keys(GROUPS).filter((name) => groups[name]);
  const group =
    names.find((name) => groups[name].some((line) => line.id === address.finding)) ??
    (Object.hasOwn(GROUPS, address.group) ? address.group : (names[0] ?? "new"));
  const lines = groups[group] ?? [];
  const open = opened(context, "finding", (lines.find((line) => !line.state) ?? lines[0])?.id);
  const [label, about] = GROUPS[group];
  const list = [
    heading(work, disease),
    groupTabs(groups, group, base),
    soft(about),
    lines.length > 0 &&
      el("p.done", bar(decided(lines) / lines.length), `${decided(lines)} of ${lines.length} decided`),
    lines.map((line) => lineOf(line, base, open)),
    !lines.length &&
      el(
        "p.empty",
        names.length
          ? "None here."
          : "No paper here gives this disease a finding yet. Fetch papers to begin.",
      ),
    work.not_found.length > 0 &&
      el(
        "details",
        el("summary", `In HPO, but in no paper here (${work.not_found.length})`),
        soft(work.not_found.toSorted().join("; "), "."),
      ),
  ];
  let pane = null;
  if (open) {
    const evidence = await call("finding", { disease: disease.id, finding: open, all: address.all });
    const next = nextAfter(open, groups, group);
    const onward = next
      ? ["Next", { ...base, finding: next.id }]
      : ["To the file", { ...base, view: "file" }];
    const line = lines.find((each) => each.id === evidence.finding.id);
    pane = findingPane(evidence, { address, desk, onward, line, group: line && { name: group, label } });
  }
  const back = { ...base, group };
  return panes({
    listKey: `list ${disease.id} ${group}`,
    list,
    paneKey: `pane ${disease.id} ${open}`,
    pane,
    back,
  });
}
