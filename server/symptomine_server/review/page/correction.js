// The form in which a curator accepts with a better term, count, onset or sex.

import { call } from "./api.js";
import { choice, correctionOf, store } from "./deciding.js";
import { button, el, field, form, select, soft, tag } from "./elements.js";
import { isBusy, redraw, say, whileBusy } from "./screen.js";

function termChooser(finding, first) {
  const chosen = el("input", { type: "hidden", name: "store_as" });
  const [shown, list] = [el("p.chosen", { "aria-live": "polite" }), el("div.terms")];
  const choose = (term) => {
    chosen.value = term.id === finding.id ? "" : term.id;
    shown.replaceChildren("Stored as ", el("b", term.name), " ", el("code", term.id));
  };
  const option = (term) =>
    button([term.name, " ", el("code", term.id), term.place && tag(term.place)], () => choose(term));
  const search = el("input", {
    type: "search",
    maxlength: 300,
    placeholder: "A name, or an HP id",
    autocomplete: "off",
  });
  search.oninput = async () => {
    const text = search.value.trim();
    const terms = await call("terms", { finding: finding.id, text }).catch(() => []);
    if (text !== search.value.trim()) return;
    const own = !text && finding.id.startsWith("HP:") ? [{ ...finding, place: "as mined" }] : [];
    list.replaceChildren(...[...own, ...terms].map(option));
    if (!list.children.length) list.append(soft("No HPO term matches."));
  };
  // Enter here must not save the form with the term that was there before.
  search.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    list.querySelector("button")?.focus();
  };
  search.oninput();
  choose(first ?? finding);
  return [field("HPO term", search), list, shown, chosen];
}

// `about` has the subject, its review if any, and for a quote the count that was mined.
function open(about, finding, onsets) {
  if (isBusy()) return;
  const { subject, review } = about;
  const before = correctionOf(review);
  const reason = document.getElementById("reason");
  const problem = el("p.error", { role: "alert" });
  const save = (fields) =>
    isBusy() ||
    whileBusy(async () => {
      const count = fields.count === about.count && !about.is_of_some ? "" : fields.count;
      const message = await store(subject, "accept", { ...fields, count }).catch((error) => {
        problem.textContent = error.message;
      });
      if (!message) return;
      reason.value = "";
      dialog.close();
      await redraw();
      say(message);
    });
  // A subgroup's count is not the disease's, so the curator has to type it.
  const count = before.count ?? (!about.is_of_some && about.count);
  const dialog = el(
    "dialog",
    { "aria-label": "Correct", onclose: () => dialog.remove() },
    form(
      "form",
      save,
      el("h2", `Correct “${finding.name}”`),
      subject.sentence
        ? el("blockquote", subject.sentence)
        : soft("This holds for every accepted row of the finding."),
      termChooser(finding, review?.term),
      el(
        "div.fields",
        subject.document &&
          field("Patients (n/N)", el("input", { name: "count", value: count, placeholder: "3/40", size: 8 })),
        field("Onset", select("onset", [["", "Not given"], ...Object.entries(onsets)], before.onset)),
        field(
          "Sex",
          select(
            "sex",
            [
              ["", "Either"],
              ["female", "Female only"],
              ["male", "Male only"],
            ],
            before.sex,
          ),
        ),
      ),
      field("Why", el("input", { name: "note", value: reason.value, maxlength: 2000, autocomplete: "off" })),
      problem,
      el(
        "div.actions",
        el("button.primary", "Accept as corrected"),
        button("Cancel", () => dialog.close()),
      ),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
}

export function correctButton(about, finding, onsets, disabled = false) {
  return choice("Correct…", "correct", () => open(about, finding, onsets), { disabled });
}
