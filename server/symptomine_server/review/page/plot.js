// A finding's frequency in each study, as a forest plot.

import { el, joined, soft } from "./elements.js";

const Z = 1.96;

// Wilson's 95% interval, in per cent.
function interval(n, total) {
  const middle = (n + (Z * Z) / 2) / (total + Z * Z);
  const half = (Z * Math.sqrt((n * (total - n)) / total + (Z * Z) / 4)) / (total + Z * Z);
  return [100 * (middle - half), 100 * (middle + half)];
}

function placed(name, from, to = null) {
  const node = el(name);
  node.style.left = `${from}%`;
  if (to !== null) node.style.width = `${to - from}%`;
  return node;
}

function line(kind, label, { percent, n, total }) {
  const isCounted = n != null && total;
  const whisker = isCounted && kind !== "pooled" && placed("span.whisker", ...interval(n, total));
  const figure = `${percent}%${isCounted ? ` (${n}/${total})` : ""}`;
  const track = el("span.track", whisker, placed("span.dot", percent));
  return el(
    `div.study.${kind}`,
    { role: "listitem" },
    el("span.label", label),
    track,
    el("span.figure", figure),
  );
}

export function frequencyPlot(points, pooled) {
  const lines = points.map((point) => {
    const kind = point.is_rejected ? "rejected" : point.group ? "some" : "all";
    return line(kind, joined([point.document, point.year, point.group]), point);
  });
  const ticks = [0, 25, 50, 75, 100].map((tick) =>
    Object.assign(placed("span.tick", tick), { textContent: `${tick}%` }),
  );
  const together =
    pooled && line("pooled", `${pooled.total ? "Pooled" : "Median"}, ${pooled.studies} studies`, pooled);
  const axis = el(
    "div.study.axis",
    { "aria-hidden": "true" },
    el("span.label"),
    el("span.track", ticks),
    el("span.figure"),
  );
  const legend = [
    points.some((point) => point.total) && "Lines are 95% intervals.",
    points.some((point) => point.group) && "A hollow dot counts only a subgroup or subtype.",
  ];
  return el("figure.plot", el("div", { role: "list" }, lines, together), axis, soft(joined(legend, " ")));
}
