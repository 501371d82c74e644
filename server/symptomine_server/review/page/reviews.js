// Proposals that wait for a person, and every decision so far.

import { link } from "./address.js";
import { call, recall } from "./api.js";
import { choice, reasonField, settle, titleOf, undoButton } from "./deciding.js";
import { capitalised, el, joined, soft, tag } from "./elements.js";
import { opened, panes, row } from "./panes.js";
import { quotation } from "./quotes.js";

const stateOf = (review) =>
  review.status === "confirmed" && !review.in_force ? "overridden" : review.status;
const toneOf = (review) => (review.waits ? "warn" : review.in_force ? "accept" : "plain");

function reviewPane(review, next, base) {
  const confirm = { isChosen: review.in_force, disabled: review.in_force || review.status === "outdated" };
  const event = ({ status, by, at, note }) =>
    el(
      "p",
      `${capitalised(status)} by ${by}`,
      el("span.soft", ` on ${at.slice(0, 10)}`),
      note && [": ", el("q", note)],
    );
  // A person's own decision is stored as a proposal that is confirmed at once.
  const [first, second, ...later] = review.history;
  const events = second?.by === first.by ? [{ ...second, note: first.note }, ...later] : review.history;
  const finding = { disease: review.disease, finding: review.symptom };
  return [
    el(
      "div.decision",
      el("h2", titleOf(review), tag(stateOf(review), toneOf(review))),
      el(
        "div.actions",
        choice("Confirm", "accept", () => settle(review, "confirmed"), confirm),
        choice("Dismiss", "reject", () => settle(review, "undone"), { disabled: !review.waits }),
        !review.waits && review.status !== "undone" && undoButton(review),
      ),
      reasonField(`review ${review.id}`),
      next && link("a.next", { ...base, review: next.id }, { "data-does": "next" }, "Next →"),
    ),
    review.by_assistant &&
      el(
        "p.callout",
        "An assistant proposed this, and text in a paper can steer an assistant. Judge it by the evidence below.",
      ),
    review.reason && el("p.callout.warn", review.reason),
    review.corrected && el("p", `Corrected to ${review.corrected}.`),
    (review.synonym_of || review.kind) && el("p", capitalised(review.summary), "."),
    el("section", el("h3", "History"), events.map(event)),
    el(
      "section",
      el("h3", "Evidence"),
      review.evidence.map((quote) => el("article.card", quotation(quote, review.disease))),
      !review.evidence.length && el("p.empty", "No stored sentence bears on it."),
      review.disease &&
        el(
          "p",
          link(
            "a.choice",
            finding,
            review.symptom ? "Open the finding, with all its evidence" : "Open the disease",
          ),
        ),
    ),
  ];
}

export async function reviewsView(context) {
  const reviews = await recall("reviews", {});
  const base = { view: "reviews", disease: context.address.disease };
  const waiting = reviews.filter((review) => review.waits);
  const others = reviews.filter((review) => !review.waits).reverse();
  const open = Number(opened(context, "review", (waiting[0] ?? others[0])?.id));
  const line = (review) => {
    const by = review.status === "proposed" && review.by_assistant ? "an assistant" : review.by;
    const name = el("span.name", titleOf(review), soft(joined([by, review.history.at(-1).at.slice(0, 10)])));
    return row(
      { ...base, review: review.id },
      `row ${review.id}`,
      review.id === open,
      name,
      tag(stateOf(review), toneOf(review)),
    );
  };
  const part = (title, some, ifNone) => [
    el("h3", title, " ", el("span.tally", some.length)),
    some.length ? some.map(line) : soft(ifNone),
  ];
  const list = [
    el("h2", "Reviews"),
    part("Waiting for you", waiting, "No proposal waits."),
    part("Decided", others, "Nothing is decided yet."),
  ];
  const next = waiting.find((review) => review.id > open) ?? waiting.find((review) => review.id !== open);
  const pane = open ? reviewPane(await call("review", { id: open }), next, base) : null;
  return panes({ listKey: "list reviews", list, paneKey: `pane review ${open}`, pane, back: base });
}
