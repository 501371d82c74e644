// The tools' results as elements. `page` has the means to make an item that can be judged.

import { bar, button, citation, count, el, quotation, tag, years } from "./elements.js";

const NOT_STORED = "These sentences are not stored, so they cannot be reviewed. symptomine fetch gets the papers.";
const notes = (result) => result.notes.map((note) => el("p.soft.more", note));
const section = (title, nodes) => (nodes.length ? [el("h3", title), ...nodes] : []);

export function symptoms(page, result, onMore) {
  const { disease } = result;
  const most = Math.max(1, ...result.symptoms.map((symptom) => symptom.papers));
  const rows = result.symptoms.map((symptom) => {
    const subject = { disease: disease.id, symptom: symptom.id };
    const name = el("span", symptom.name, symptom.curated && tag("curated", "in HPO"), page.verdictOn(subject));
    if (symptom.sentence_stored === false) name.append(tag("cited", "no quote"));
    return page.item("div.row", subject, [name, bar(symptom.papers / most), el("span.number", symptom.papers)]);
  });
  const rejected = page.rejectedFor(disease.id).map(({ symptom, text }) => {
    const subject = { disease: disease.id, symptom };
    return page.item("div", subject, [text, page.verdictOn(subject)]);
  });
  return [
    el("h2", disease.name),
    el("p.soft", `${disease.id} · ${count(result.papers, "paper")} · ${count(result.total, "finding")}`),
    ...section("Ranked findings, and papers in support", rows),
    rows.length < result.total && el("p.more", button("Show more", onMore)),
    ...section("Rejected", rejected),
    ...notes(result).filter((note) => !note.textContent.includes("offset=")),
  ];
}

export function explanation(page, result, onMore) {
  const pair = { disease: result.disease.id, symptom: result.symptom.id };
  const judged = (quote, ...heading) => {
    const subject = { ...pair, document: quote.document };
    const parts = [page.actions(subject), ...heading, ...quotation(quote, pair.disease)];
    parts.findLast((part) => part?.matches(".soft")).append(page.verdictOn(subject, quote.review));
    return page.item("div", subject, parts, quote.review);
  };
  const frequencies = result.frequencies.map((study) => {
    const counted = study.total && study.n ? ` (${study.n}/${study.total})` : "";
    const figure = el("b", `${study.percent}%${counted}`);
    const group = study.group && tag("group", `only: ${study.group}`);
    return judged(study.evidence[0], el("p.row", figure, group, bar(study.percent / 100)));
  });
  const conditions = result.conditions.map((row) =>
    judged(row.evidence[0], el("p", el("b", row.condition), tag(row.type), ` ${count(row.papers, "paper")}`)),
  );
  const cited = (result.cited ?? []).map(citation);
  const stances = Object.entries(result.papers).filter(([stance, n]) => n && stance !== "unrelated");
  const hasMore = result.notes.some((note) => note.includes("other quotes"));
  return [
    page.actions(pair),
    el("h2", result.symptom.name, tag(result.verdict), result.verdict !== "rejected" && page.verdictOn(pair)),
    el("p", result.reason),
    el("p.soft", [result.symptom.id, ...stances.map(([stance, n]) => `${stance.replace("_", " ")}: ${n}`)].join(" · ")),
    ...result.notes.filter((note) => note.startsWith("Support includes")).map((note) => el("p.soft", note)),
    ...section("Papers by year", Object.keys(result.papers_by_year).length ? [years(result.papers_by_year)] : []),
    ...section("Quotes", result.evidence.map((quote) => judged(quote))),
    hasMore && onMore && el("p.more", button("Show more quotes", onMore)),
    ...section("Cited by a pack", cited.length ? [el("p.soft", NOT_STORED), ...cited] : []),
    ...section("Frequency by study", frequencies),
    ...section("When, where and how", conditions),
  ];
}

export function patterns(page, result) {
  const rows = result.patterns.map((pattern) => {
    const subject = { pattern: pattern.items.join(" ") };
    const heading = el("p", el("b", subject.pattern), tag(pattern.strength), page.verdictOn(subject));
    const support = el("p.soft", count(pattern.support, "sentence"));
    return page.item("div", subject, [page.actions(subject), heading, support, ...pattern.evidence.flatMap(quotation)]);
  });
  return [el("h2", "Patterns"), ...rows, ...notes(result)];
}

export function terms(page, result) {
  const rows = result.new_terms.map((term) => {
    const subject = { term: term.term, kind: term.kind };
    const heading = el("p", el("b", term.term), tag(term.kind), page.verdictOn(subject));
    const synonym = term.nearest && button(`Accept as ${term.nearest.name}`, () =>
      page.decide({ term: term.term, synonym_of: term.nearest.id }, "accept"),
    );
    return page.item("div", subject, [page.actions(subject), heading, ...quotation(term.evidence[0]), synonym]);
  });
  return [el("h2", "New terms"), ...(rows.length ? rows : [el("p.soft", "None in these papers.")])];
}

export function reviews(page, list, title, ifEmpty) {
  const rows = list.map((review) => {
    const last = review.history.at(-1);
    const state = review.status === "confirmed" && !review.in_force ? "overridden" : review.status;
    const subject = { review: review.id };
    return page.item("div", subject, [
      page.actions(subject, review.waits ? ["Confirm", "Dismiss"] : ["Confirm", null, "Undo"]),
      el("p", `${review.id}: ${review.summary}`, tag(review.in_force ? review.decision : state, state)),
      el("p.soft", `${last.by}, ${last.at.slice(0, 10)}`, review.note && `: ${review.note}`),
      review.reason && el("p.soft", review.reason),
    ]);
  });
  return [el("h2", title), ...(rows.length ? rows : [el("p.soft", ifEmpty)])];
}
