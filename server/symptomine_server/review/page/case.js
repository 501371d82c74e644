// From a pasted case to the diseases that the literature links to it.
// A patient's story is kept out of the address, which a browser lists and syncs.

import { go, link } from "./address.js";
import { recall } from "./api.js";
import { capitalised, el, field, form, notes, select, soft, tag } from "./elements.js";
import { backing } from "./quotes.js";

const UNDERSTOOD = {
  symptoms: ["Present", "accept"],
  absent: ["Absent", "reject"],
  past: ["In the past", "plain"],
  uncertain: ["Suspected", "warn"],
  someone_else: ["Someone else's", "plain"],
};
const tags = (names, tone) => (names ?? []).map((name) => tag(name, tone));
const tagged = (label, nodes) => nodes.length > 0 && el("p.source", el("span.label", label), nodes);

function understood(answer) {
  const patient = [
    answer.age != null && `${Math.round(10 * answer.age) / 10} years`,
    answer.sex,
    ...(answer.genes ?? []),
  ];
  const findings = ([part, [label, tone]]) =>
    tagged(
      label,
      tags(
        answer[part]?.map(({ name }) => name),
        tone,
      ),
    );
  const question = ({ name, favours }) => el("p.soft", el("b", name), ` would favour ${favours.join(", ")}.`);
  return [
    el("h3", "What was understood"),
    tagged("Patient", tags(patient.filter(Boolean))),
    Object.entries(UNDERSTOOD).map(findings),
    answer.ask_next && [el("h3", "Worth asking next"), answer.ask_next.map(question)],
  ];
}

function candidate(disease, place) {
  const named = [...disease.evidence, ...(disease.cited ?? []), ...(disease.curated_in ?? [])].map(
    ({ symptom }) => symptom,
  );
  const reason = (symptom) => {
    const own = (part) => [part, (disease[part] ?? []).filter((each) => each.symptom === symptom)];
    return el(
      "div.backing",
      el("b", symptom),
      backing(Object.fromEntries(["evidence", "cited", "curated_in"].map(own)), disease.id),
    );
  };
  return el(
    "article.card",
    el(
      "p",
      `${place + 1}. `,
      link("a", { view: "symptoms", disease: disease.id }, el("b", capitalised(disease.name))),
    ),
    tagged("Explains", tags(disease.matched, "accept")),
    tagged("Not found", tags(disease.not_matched)),
    tagged(
      "Against",
      tags(
        [...(disease.against ?? []).map((name) => `no ${name.toLowerCase()}`), ...(disease.unusual ?? [])],
        "reject",
      ),
    ),
    el("details", el("summary", "Sources"), [...new Set(named)].map(reason)),
  );
}

export async function caseView({ address }) {
  const given = history.state ?? {};
  const result = given.text
    ? await recall("find_diseases", { ...given, full: true }, { doing: "Reading the case" }).catch(
        (error) => error,
      )
    : null;
  const text = el(
    "textarea",
    {
      name: "text",
      rows: 7,
      required: true,
      autofocus: !result,
      placeholder: "A case note, or a list of findings",
    },
    given.text,
  );
  const entry = form(
    "form",
    (fields) => go(address, fields),
    field("The case", text),
    el(
      "div.fields",
      field(
        "Age in years",
        el("input", {
          name: "age",
          type: "number",
          min: 0,
          step: "any",
          value: given.age,
          placeholder: "As in the text",
        }),
      ),
      field(
        "Sex",
        select(
          "sex",
          [
            ["", "As in the text"],
            ["female", "Female"],
            ["male", "Male"],
          ],
          given.sex,
        ),
      ),
    ),
    el(
      "div.actions",
      el("button.primary", "Find diseases"),
      el("span.soft", "The text stays on this machine."),
    ),
  );
  const answer = result instanceof Error ? null : result;
  return el(
    "section.sheet.wide",
    el("h2", "Diseases that fit a case"),
    soft("This is literature, not a diagnosis."),
    el(
      "div.columns",
      el(
        "section",
        entry,
        result instanceof Error && el("p.error", { role: "alert" }, result.message),
        answer && understood(answer),
      ),
      el("section", answer && [answer.diseases.map(candidate), notes(answer)]),
    ),
  );
}
