// Decisions. Each button holds the subject that was drawn with it, and no decision moves the screen.

import { key } from "./address.js";
import { call } from "./api.js";
import { button, capitalised, el, joined, tag } from "./elements.js";
import { isBusy, redraw, say, whileBusy } from "./screen.js";

// What would take back each of this tab's decisions. It outlives a reload.
const undoable = () => JSON.parse(sessionStorage.getItem(key()) ?? "[]");
const keep = (steps) => sessionStorage.setItem(key(), JSON.stringify(steps));
let lastWrite = Promise.resolve();

export function titleOf(review) {
  const [finding, disease] = [review.symptom, review.disease].map((id) => review.names?.[id] ?? id);
  const pair = [finding, disease].filter(Boolean).join(" in ");
  const thing = review.subject === "association" ? [] : [`the ${review.subject}`, review.detail];
  const words = [
    review.decision,
    ...thing,
    review.disease ? review.document && `(${review.document}) for` : `“${review.text}”`,
    pair,
  ];
  return capitalised(words.filter(Boolean).join(" "));
}

// The reason belongs to what is open, and is gone when something else is.
export function reasonField(about) {
  const attributes = { id: "reason", "data-key": `reason ${about}`, "aria-label": "Reason", maxlength: 2000 };
  return el("input", { ...attributes, placeholder: "Reason for your next decision", autocomplete: "off" });
}

function write(work) {
  if (isBusy()) return say("The page was still loading, so nothing was decided.", true);
  const reason = document.getElementById("reason");
  lastWrite = whileBusy(async () => {
    const message = await work(reason?.value ?? "");
    if (reason) reason.value = "";
    await redraw();
    say(message);
  });
  return lastWrite;
}

export async function store(subject, decision, fields) {
  const [review] = await call("decide", { ...subject, decision, ...fields }, { doing: "Saving" });
  keep([...undoable(), { id: review.id, status: "undone" }]);
  return `Saved: ${titleOf(review)}.`;
}

export const decide = (subject, decision) => write((note) => store(subject, decision, { note }));

export function settle(review, status) {
  return write(async (note) => {
    await call("settle", { id: review.id, status, note }, { doing: "Saving" });
    const isDismissed = status === "undone";
    keep([...undoable(), { id: review.id, status: isDismissed ? review.history.at(-1).status : "undone" }]);
    return `${isDismissed ? "Dismissed" : "Confirmed"}: ${titleOf(review)}.`;
  });
}

function takeBack(step) {
  return write(async () => {
    const [review, standing] = await call("settle", step, { doing: "Undoing" });
    keep(undoable().filter(({ id }) => id !== step.id));
    const back =
      step.status === "undone" && standing ? ` An earlier decision stands again: ${titleOf(standing)}.` : "";
    return `${step.status === "undone" ? "Undone" : "Restored"}: ${titleOf(review)}.${back}`;
  });
}

export async function undoLast() {
  await lastWrite;
  const step = undoable().at(-1);
  return step ? takeBack(step) : say("You have decided nothing in this tab that is left to undo.");
}

export const undoButton = (review, label = "Undo") =>
  button(label, () => takeBack({ id: review.id, status: "undone" }), { kind: "quiet" });

// The keys press these same buttons, by `data-does`.
export function choice(label, does, action, { isChosen = false, disabled = false } = {}) {
  return button(label, action, {
    kind: does,
    "data-does": does,
    "aria-pressed": isChosen && "true",
    disabled,
  });
}

// A review's correction, as the fields of a decision.
export function correctionOf(review) {
  const { hpo_id: term, n, total, onset, sex } = review?.correction ?? {};
  return { store_as: term, count: total && `${n}/${total}`, onset, sex };
}

export function acceptOrReject(subject, review, disabled = false) {
  return ["accept", "reject"].map((decision) => {
    const state = { isChosen: !disabled && review?.decision === decision, disabled };
    // Accepting again keeps what was corrected.
    const kept = decision === "accept" ? correctionOf(review) : {};
    return choice(capitalised(decision), decision, () => decide({ ...subject, ...kept }, decision), state);
  });
}

export function standing(review, what = "") {
  if (!review) return null;
  const label = capitalised(`${what} ${review.decision}ed by ${review.by}`.trim());
  const said = joined([review.corrected && `Corrected to ${review.corrected}`, review.note]);
  return el("p.standing", tag(label, review.decision), el("span", said), undoButton(review));
}
