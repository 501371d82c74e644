// The header, and which view each address has.

import { go, link } from "./address.js";
import { currentDesk } from "./api.js";
import { caseView } from "./case.js";
import { compareView } from "./compare.js";
import { curateView } from "./curate.js";
import { el, form } from "./elements.js";
import { fileView } from "./file.js";
import "./keys.js";
import { diseaseIn, diseaseInput, problem } from "./names.js";
import { patternsView } from "./patterns.js";
import { reviewsView } from "./reviews.js";
import { start } from "./screen.js";
import { startView } from "./start.js";
import { symptomsView } from "./symptoms.js";

// A view takes { address, disease, desk, isWanted }, and gives the nodes to show.
const VIEWS = {
  curate: { label: "Curate", build: curateView, needsDisease: true },
  file: { label: "File", build: fileView, needsDisease: true },
  symptoms: { label: "Symptoms", build: symptomsView, needsDisease: true },
  compare: { label: "Compare", build: compareView, needsDisease: true },
  case: { label: "Case", build: caseView },
  patterns: { label: "Patterns", build: patternsView, usesDisease: true },
  reviews: { label: "Reviews", build: reviewsView },
};
let view = "curate";

const [input, options] = diseaseInput("disease", "Disease");
const search = ({ disease }) =>
  go({ view: VIEWS[view].needsDisease || VIEWS[view].usesDisease ? view : "curate", disease });
const nav = el("nav", { "aria-label": "Views" });
const header = document.querySelector("header");
header.append(
  el("h1", link("a", {}, "symptomine")),
  form("form.search", search, input, options, el("button", "Open")),
  nav,
);

function drawTabs({ disease }, waiting) {
  const tab = ([name, { label }]) => {
    const badge = name === "reviews" && waiting > 0 && el("span.badge", waiting);
    return link("a", { view: name, disease }, { "aria-current": name === view && "page" }, label, badge);
  };
  nav.replaceChildren(...Object.entries(VIEWS).map(tab));
}

let typed = null;
start(async (address, isWanted) => {
  view = Object.hasOwn(VIEWS, address.view) ? address.view : "curate";
  const { label, build, needsDisease, usesDisease } = VIEWS[view];
  // A name that is being typed stays, unless the address has gone to another disease.
  if (typed !== (address.disease ?? "")) input.value = typed = address.disease ?? "";
  if (!nav.children.length) drawTabs(address);
  try {
    const desk = await currentDesk();
    if (isWanted()) drawTabs(address, desk.waiting);
    const disease = address.disease && (needsDisease || usesDisease) ? await diseaseIn(address) : null;
    if (isWanted()) {
      document.title = [disease?.name, label, "symptomine"].filter(Boolean).join(" · ");
      if (disease?.id === input.value) input.value = disease.name;
    }
    return [await (needsDisease && !disease ? startView : build)({ address, disease, desk, isWanted })];
  } catch (error) {
    return [problem(error)];
  }
});
