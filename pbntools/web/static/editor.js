// The editor of convention cards, which has the card checked as it is typed.

import { fill, request } from "./actions.js";
import { showTrouble } from "./question.js";

const [editor, text, numbers] = ["editor", "text", "line-numbers"].map((id) => document.getElementById(id));
let checking = new AbortController(), isSaved = true;

function numberLines() {
  const marks = [...document.querySelectorAll("[data-line]")].reverse();
  const kinds = new Map(marks.map((mark) => [Number(mark.dataset.line), mark.parentElement.className]));
  const lines = text.value.split("\n").map((_, at) => Object.assign(document.createElement("div"), { textContent: at + 1, className: kinds.get(at + 1) ?? "" }));
  const all = document.createDocumentFragment();
  for (const line of lines) all.append(line);
  numbers.replaceChildren(all);
  numbers.scrollTop = text.scrollTop;
}

async function check(pause) {
  checking.abort();
  const { signal } = (checking = new AbortController());
  numberLines();
  await new Promise((resolve) => setTimeout(resolve, pause));
  const last = await request(editor.dataset.check, editor, signal);
  if (last.error) showTrouble(last.error);
  fill(last.fill);
  numberLines();
}

function selectLine(number) {
  const lines = text.value.split("\n"), start = lines.slice(0, number - 1).join("").length + number - 1;
  text.focus();
  text.setSelectionRange(start, start + (lines[number - 1] ?? "").length);
  text.scrollTop = (numbers.children[number - 1]?.offsetTop ?? 0) - text.clientHeight / 2;
}

if (editor) {
  editor.addEventListener("input", ({ target }) => {
    isSaved = false;
    document.getElementById("saved")?.remove();
    if (target === text) check(400);
  });
  editor.addEventListener("done", () => (isSaved = true));
  editor.addEventListener("click", ({ target }) => target.dataset.line && selectLine(Number(target.dataset.line)));
  text.addEventListener("scroll", () => (numbers.scrollTop = text.scrollTop));
  addEventListener("beforeunload", (event) => isSaved || event.preventDefault());
  check(0);
}
