// Every piece of the page is made here. A string always becomes a text node, never markup.

// el("a.row.open", { href }, "text", node, [more]). Children that are false or null are left out.
export function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  if (children[0]?.constructor === Object) {
    for (const [key, value] of Object.entries(children.shift())) {
      if (key.startsWith("on")) node[key] = value;
      else if (value || value === 0) node.setAttribute(key, value);
    }
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

// The second click of a double click does nothing: what lies under it may have changed by then.
export function button(label, action, { kind, ...attributes } = {}) {
  const onclick = (event) => event.detail < 2 && action(event);
  return el(kind ? `button.${kind}` : "button", { type: "button", onclick, ...attributes }, label);
}

export function select(name, options, chosen) {
  const option = ([value, label]) =>
    Object.assign(el("option", label), { value, selected: value === chosen });
  return el("select", { name }, options.map(option));
}

export function form(name, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit(Object.fromEntries([...new FormData(event.target)].map(([key, value]) => [key, value.trim()])));
  };
  return el(name, { onsubmit }, ...children);
}

export function table(headings, rows) {
  const head = el(
    "thead",
    el(
      "tr",
      headings.map((heading) => el("th", heading)),
    ),
  );
  const body = el(
    "tbody",
    rows.map((row) =>
      el(
        "tr",
        row.map((cell) => el("td", [cell])),
      ),
    ),
  );
  return el("div.scrolls", { tabindex: 0 }, el("table", head, body));
}

export function bar(share) {
  const filled = el("span");
  filled.style.width = `${100 * share}%`;
  return el("span.bar", filled);
}

export const field = (label, control) => el("label.field", el("span", label), control);
export const tag = (label, tone = "plain") => el(`span.tag.${tone}`, label);
export const soft = (...children) => el("p.soft", children);
export const notes = (result) =>
  el(
    "div.notes",
    result.notes.map((note) => soft(note)),
  );
export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const joined = (parts, between = " · ") =>
  parts.filter(Boolean).flatMap((part, place) => (place ? [between, part] : [part]));
