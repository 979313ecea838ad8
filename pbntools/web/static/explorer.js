// What clicks, keys and drops do on every page.

import { act } from "./actions.js";
import { stopAnswers } from "./answers.js";
import "./editor.js";
import { handedOver, isSending, post, upload, watchReading } from "./files.js";
import "./grids.js";
import "./pack.js";
import * as question from "./question.js";
import "./table.js";

const DOUBLE_CLICK = 300; // Milliseconds. Slower clicks are each meant, as on Pass, Pass, Pass.
const LONGEST_SCRIPT = 1e6; // Bytes.
const outcome = document.getElementById("outcome");
let lastClick = 0, links = Promise.resolve();

// Leave the page, though not before the server has any files that were given to it.
async function leaveFor(address) {
  await handedOver();
  location.assign(address);
}

// Follow a link that the server drew. One that outlasts the drawing gets its new address first.
async function follow(link, isInPlace) {
  if ("drawn" in link.dataset || link.dataset.move) await question.settled();
  if (!link.href || (link.dataset.move && !link.isConnected)) return; // That card was of an earlier moment.
  if (link.pathname === location.pathname && question.form) return void question.askAs(link, { isInPlace });
  if (question.form?.hidden !== false) return leaveFor(link.href); // Nothing can have been typed.
  if (question.isOutdated()) await question.ask();
  if (link.isConnected) leaveFor(link.href);
}

// The second half of a double click would enter a call twice, or take a card back.
document.addEventListener("click", (event) => {
  const isRepeat = event.detail > 1 && event.timeStamp - lastClick < DOUBLE_CLICK;
  lastClick = event.timeStamp;
  if (!isRepeat || !event.target.closest("[data-grid], #undo, #outcome a, #felt, button[data-do]")) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

document.addEventListener("click", (event) => {
  const key = event.target.closest("a, button"), marks = key?.dataset;
  if (!key) return void (outcome?.contains(event.target) && question.isOutdated() && question.ask());
  if ("stop" in marks) return stopAnswers();
  if (marks.post) return void post(marks.post);
  if (marks.do) return void (key.ariaDisabled || (marks.confirm && !confirm(marks.confirm)) || act(marks.do, question.form));
  if (!key.matches("a") || key.hash || "file" in marks) return;
  if ("part" in marks) key.href = question.lastAddress(key.pathname);
  if ((key.href && key.origin !== location.origin) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if ("afresh" in marks) question.forget();
  const isWhole = "part" in marks || "afresh" in marks || !key.closest("#outcome, [data-drawn]");
  if (isWhole && !isSending()) return;
  event.preventDefault();
  if (isWhole) leaveFor(key.href);
  else links = links.then(follow.bind(null, key, Boolean(key.closest("[data-in-place]"))));
});

question.form?.addEventListener("input", question.noteChange);
question.form?.addEventListener("change", ({ target }) => target.matches("select, [type=checkbox]") && question.ask());
document.getElementById("find")?.addEventListener("input", () => question.ask({ isInPlace: true }));
question.form?.addEventListener("submit", async (event) => {
  event.preventDefault();
  await question.ask();
  if (question.form.dataset.do && !document.querySelector("[aria-invalid]")) return act(question.form.dataset.do, question.form);
  // After Enter in a field the caret stays there. After Show, the user wants to see the outcome.
  if (document.activeElement.matches("input, select, textarea")) return;
  const wrong = document.querySelector("[aria-invalid]"), { top } = outcome.getBoundingClientRect();
  if (wrong) wrong.focus();
  else if (top < 0 || top > innerHeight * 0.75) (document.querySelector(".answers > .tabs") ?? outcome.parentElement).scrollIntoView();
});

for (const form of document.querySelectorAll("form[data-do]:not(#question)")) {
  form.addEventListener("onChange" in form.dataset ? "change" : "submit", (event) => {
    event.preventDefault();
    act(form.dataset.do, form);
  });
}

document.getElementById("file")?.addEventListener("change", ({ target }) => {
  upload([...target.files]);
  target.value = ""; // So that the same file can be chosen again.
});

document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: "[rel=prev]", ArrowRight: "[rel=next]" }[event.key];
  if (!step || event.altKey || event.metaKey || event.target.closest("input, select, textarea, .scroll, [data-grid]")) return;
  document.querySelector(`${step}:not([hidden])`)?.click();
});

function takeScript(box, file) {
  const reader = new FileReader();
  reader.onerror = () => question.showTrouble(`The browser could not read ${file.name}.`);
  reader.onload = () => {
    if (reader.result.includes("\0")) return question.showTrouble(`${file.name} is not a script, which is plain text.`);
    box.value = reader.result;
    if (box.form.elements.source) box.form.elements.source.value = "script";
    question.ask();
  };
  if (file.size > LONGEST_SCRIPT) question.showTrouble(`${file.name} is too large to be a script.`);
  else reader.readAsText(file);
}

document.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
document.addEventListener("drop", (event) => {
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  if (!items.length) return;
  event.preventDefault();
  const given = items.map((item) => (item.webkitGetAsEntry()?.isDirectory ? item.webkitGetAsEntry() : item.getAsFile()));
  const box = document.getElementById("script"), [first] = given;
  if (box && !first.isDirectory && (event.target === box || /\.dlr$/i.test(first.name))) takeScript(box, given.shift());
  if (given.length) upload(given);
});

addEventListener("beforeunload", (event) => isSending() && event.preventDefault());
addEventListener("pagehide", () => stopAnswers());
addEventListener("pageshow", (event) => event.persisted && question.redraw());
// Files may have been opened or closed in another tab.
document.addEventListener("visibilitychange", () => document.hidden || watchReading());

for (const details of document.querySelectorAll("[data-open-if-wide]")) details.open ||= innerWidth > 900;
question.begin();
if (document.querySelector("#reading .status")) watchReading();
