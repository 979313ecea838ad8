// Asking the server to do something: when a button is pressed, or when the page itself says to.
//
// The reply is lines of JSON, as an answer's is. The last says where to `go`, which elements to
// `fill`, or that the page is to be drawn again.

import { NOT_RUNNING, events, showProgress } from "./answers.js";
import { chooseNewFiles, handedOver, watchReading } from "./files.js";
import * as question from "./question.js";

const working = document.getElementById("working");
let pressed = null, ofThisDrawing = new AbortController();

// Post a form, and return the last event. It is empty if the request was aborted.
export async function request(address, form, signal, onProgress = () => {}) {
  const body = new URLSearchParams(new FormData(form ?? undefined));
  let last = { error: NOT_RUNNING };
  try {
    for await (last of events(await fetch(address, { method: "POST", body, signal }))) onProgress(last);
  } catch {
    last = { error: NOT_RUNNING };
  }
  return signal?.aborted ? {} : last;
}

export function fill(parts = {}) {
  for (const [id, html] of Object.entries(parts)) {
    const part = document.getElementById(id);
    if (part) part.innerHTML = html;
  }
  document.dispatchEvent(new Event("filled"));
}

async function obey(last, leave) {
  if (last.error) return question.showTrouble(last.error);
  if (last.reload) return location.reload();
  if (last.go) {
    const target = new URL(last.go, location);
    const isSameBoard = target.pathname === location.pathname && target.searchParams.has("line");
    return isSameBoard ? question.askAs(target, { isInPlace: true }) : leave(target);
  }
  if (last.fill) {
    question.showTrouble("");
    return fill(last.fill);
  }
  if (last.reading) watchReading();
  if (last.done) await question.redraw();
}

// Do what a button asks. While that is being done, other buttons do nothing.
export async function act(address, form) {
  if (pressed) return;
  const { signal } = (pressed = new AbortController());
  const slow = setTimeout(() => (working.hidden = false), 400);
  working.querySelector("span").textContent = "Working";
  await handedOver();
  const last = await request(address, form, signal, (event) => showProgress(working, event));
  clearTimeout(slow);
  working.hidden = true;
  if (last.done) form?.dispatchEvent(new Event("done"));
  if (last.done && form?.dataset.resets) {
    form.reset();
    chooseNewFiles();
  }
  await obey(last, (target) => location.assign(target));
  pressed = null;
}

// Do what a page asks for by itself: have the model move, or wait for news of a review.
async function followUp(signal) {
  const { then, pause } = document.getElementById("follow-up")?.dataset ?? {};
  if (!then) return;
  const paused = new Promise((resolve) => setTimeout(resolve, 1000 * pause));
  const [last] = await Promise.all([request(then, question.form, signal), paused]);
  if (last.error) last.error += " Then reload this page to go on.";
  // Back must not return to a page that would at once lead here again.
  if (!signal.aborted) obey(last, (target) => location.replace(target));
}

async function fillTable(signal) {
  const address = document.getElementById("card-table")?.dataset.fill;
  if (!address || !document.querySelector("#solved, .meanings span:empty")) return;
  const last = await request(address, question.form, signal);
  fill(last.fill);
  const solved = document.getElementById("solved");
  if (last.error && solved) solved.textContent = last.error;
}

working?.querySelector("button").addEventListener("click", () => pressed?.abort());
document.addEventListener("drawing", () => ofThisDrawing.abort());
document.addEventListener("drawn", () => {
  const { signal } = (ofThisDrawing = new AbortController());
  followUp(signal);
  fillTable(signal);
});
addEventListener("pagehide", () => ofThisDrawing.abort());
