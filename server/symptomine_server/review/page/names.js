// Typing a disease's name, and choosing one where the name is wrong.

import { here, link } from "./address.js";
import { call, recall } from "./api.js";
import { capitalised, el, soft } from "./elements.js";

export function diseaseInput(name, label, value) {
  const options = el("datalist", { id: `${name}-names` });
  const attributes = { name, value, list: options.id, "aria-label": label, maxlength: 300, required: true };
  const input = el("input", {
    ...attributes,
    placeholder: "A disease, such as Pompe disease",
    autocomplete: "off",
  });
  input.oninput = async () => {
    const text = input.value;
    const names = text.trim().length < 3 ? [] : await call("complete", { text }).catch(() => []);
    if (text === input.value) options.replaceChildren(...names.map((each) => el("option", each)));
  };
  return [input, options];
}

// The disease that a part of the address names. A wrong name's error says which part that was.
export function diseaseIn(address, part = "disease") {
  return recall("disease", { disease: address[part] }).catch((error) => {
    throw Object.assign(error, { part });
  });
}

export function problem({ message, choices = [], part = "finding" }) {
  const option = ({ id, name }) =>
    link("a.choice", { ...here(), [part]: id }, capitalised(name), " ", el("code", id));
  const help = choices.length > 0 && soft("Did you mean one of these?");
  return el(
    "section.sheet",
    el("h2", { role: "alert" }, message),
    help,
    el("div.choices", choices.map(option)),
  );
}
