// A page's question: its form, its address, and what the server draws for them.
//
// The browser loads each part of the explorer as an ordinary page. Within a page, the form and the
// other controls are never replaced, so the caret, the focus and whatever is typed or clicked
// meanwhile stay where they are. Only the elements marked data-drawn follow the server.

import { NOT_RUNNING, fetchAnswers, stopAnswers } from "./answers.js";

const STATE = ["href", "role", "hidden", "aria-current", "aria-disabled", "data-idle", "data-files", "data-fill", "data-then", "data-pause"];
const LONGEST_QUERY = 1.9e6;
const FAILED = "pbntools could not answer that. Load the page again.";
const main = document.querySelector("main");
export const form = document.getElementById("question");
const fields = [...(form?.elements ?? [])].filter((field) => field.name);

// These are queries: of the address that was last drawn, and of the form when it was last asked.
let drawn = location.search;
let asked = typed(asServed());
let request = null, drawing = Promise.resolve();

// The user may have changed the form before this script had loaded.
function asServed() {
  const copy = form?.cloneNode(true);
  copy?.reset();
  return copy;
}

function typed(source = form) {
  const filled = [...new FormData(source ?? undefined)].filter(([, value]) => value.trim());
  return filled.length ? `?${new URLSearchParams(filled)}` : "";
}

// Give the fields the values of a query, or just those in which it differs from another.
function fill(query, other = typed()) {
  const [values, others] = [query, other].map((each) => new URLSearchParams(each));
  for (const field of fields) {
    const value = values.get(field.name);
    if (value === others.get(field.name)) continue;
    if (field.type === "checkbox") field.checked = Boolean(value);
    else field.value = value ?? "";
  }
  form?.dispatchEvent(new Event("filled"));
}

export const isDrawing = () => request !== null;
export const isOutdated = () => isDrawing() || typed() !== asked;

// Show whether the answers fit the form, and keep the form for when the user comes back to it.
export function noteChange() {
  main.classList.toggle("is-outdated", isOutdated());
  main.classList.toggle("is-unasked", typed() !== asked);
  try {
    sessionStorage[location.pathname] = JSON.stringify({ search: location.search, draft: typed() });
  } catch {
    // A huge script is more than the browser will keep, and is still in its box.
  }
}

const remembered = (path) => JSON.parse(sessionStorage[path] ?? "{}");
export const lastAddress = (path) => path + (remembered(path).search ?? "");
export const forget = () => delete sessionStorage[location.pathname];

export function showTrouble(message) {
  const trouble = document.getElementById("trouble");
  if (trouble) Object.assign(trouble, { textContent: message, hidden: !message });
}

function markMistakes() {
  for (const field of fields) {
    const isWrong = !document.getElementById(`${field.name}-error`).hidden;
    field.ariaInvalid = isWrong ? "true" : null;
    if (isWrong) field.closest("details")?.setAttribute("open", "");
  }
}

// If the focus was in the part, it goes to the same control, or else stays at that place in the page.
function replaceContent(part, fresh) {
  const focused = part.contains(document.activeElement) && document.activeElement;
  part.replaceChildren(...fresh.childNodes);
  if (!focused || focused === part) return;
  part.tabIndex = -1;
  (document.getElementById(focused.id) ?? part).focus({ preventScroll: true });
}

function copyDrawn(page) {
  document.title = page.title;
  // A new answer keeps the height of the old until it has come, so that the page does not jump.
  for (const panel of page.querySelectorAll("[data-answer]")) {
    const old = document.getElementById(panel.id);
    if (old) panel.style.minHeight = `${old.offsetHeight}px`;
  }
  for (const part of document.querySelectorAll("[data-drawn]")) {
    const fresh = page.getElementById(part.id);
    for (const name of STATE) {
      if (fresh.hasAttribute(name)) part.setAttribute(name, fresh.getAttribute(name));
      else part.removeAttribute(name);
    }
    if (part.dataset.drawn === "content" && part.innerHTML !== fresh.innerHTML) replaceContent(part, fresh);
  }
  markMistakes();
}

// `remember` is how the browser's history is to take the new address, if at all.
async function fetchPage(query, remember) {
  request?.abort();
  stopAnswers();
  document.dispatchEvent(new Event("drawing"));
  const { signal } = (request = new AbortController());
  noteChange();
  let response, page;
  try {
    response = await fetch(location.pathname + query, { signal });
    // A pasted link stands for a whole new form.
    if (response.redirected) return location.assign(response.url);
    page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!response.ok) throw new Error(response.statusText);
    if (remember && query !== location.search) history[remember](null, "", location.pathname + query);
    drawn = query;
    showTrouble("");
    copyDrawn(page);
    fetchAnswers();
    document.dispatchEvent(new Event("drawn"));
  } catch {
    if (signal.aborted) return;
    asked = null;
    const refusal = page?.getElementById("refusal")?.textContent;
    showTrouble(query.length > LONGEST_QUERY ? "That is too long to be sent." : response ? refusal ?? FAILED : NOT_RUNNING);
  }
  request = null;
  noteChange();
}

// Wait until the page shows what was last asked.
export async function settled() {
  for (let awaited; awaited !== drawing; ) await (awaited = drawing);
}

// A question that is asked in place, as at the card table, leaves nothing for Back to go through.
export function ask({ isInPlace = false } = {}) {
  asked = typed();
  drawing = fetchPage(asked, isInPlace ? "replaceState" : "pushState");
  return settled();
}

// Draw the same question again, as when the files have changed.
export async function redraw() {
  await settled();
  drawing = fetchPage(location.search);
  await settled();
}

// A link to this same page changes only the fields that it means to, and keeps any other typing.
export function askAs(link, how) {
  fill(link.search, drawn);
  return ask(how);
}

export function begin() {
  if (typed() !== asked) return void ask({ isInPlace: true });
  const { search, draft } = remembered(location.pathname);
  if (search === location.search) fill(draft);
  markMistakes();
  noteChange();
  fetchAnswers();
  document.dispatchEvent(new Event("drawn"));
}

addEventListener("popstate", () => {
  if (location.search === drawn && !isDrawing()) return; // Only the part after # has changed.
  fill(location.search);
  asked = typed();
  drawing = fetchPage(location.search);
});
