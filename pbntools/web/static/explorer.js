// Moving between pages without losing one's place. Every page is also a plain address.

import { complain, follow, stopAll } from "./answers.js";
import { pickCall, pickCard, showPack } from "./pack.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
let visit = 0;

async function go(address, { isNew = true } = {}) {
  const mine = ++visit;
  stopAll();
  let response, page;
  try {
    response = await fetch(address);
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    return location.assign(address);
  }
  if (mine !== visit) return;
  const isSamePart = new URL(response.url).pathname === location.pathname;
  if (isNew && response.url !== location.href) history.pushState(null, "", response.url);
  const [focused, scrolled] = [document.activeElement.id, scrollY];
  const wasInGrid = document.activeElement.closest("[data-grid]");
  const picking = document.querySelector("#picking :checked")?.value;
  const wasOpen = isSamePart && document.querySelector(".more")?.open;
  page.querySelector("main").style.minHeight = isSamePart ? `${scrolled + innerHeight}px` : "";
  document.title = page.title;
  document.body.replaceWith(page.body);
  if (wasOpen) document.querySelector(".more").open = true;
  document.querySelector(`#picking [value="${picking}"]`)?.click();
  begin();
  const again = document.getElementById(focused) ?? (wasInGrid && document.querySelector(".box [tabindex='0']"));
  (document.querySelector("[aria-invalid]:not(.hands *)") || again || document.querySelector("main")).focus({ preventScroll: true });
  scrollTo(0, isSamePart ? scrolled : 0);
}

// An address with whatever has been typed since the page came, but for fields that it changes itself.
function withTyping(address) {
  const [url, before] = [new URL(address), new URLSearchParams(location.search)];
  const form = document.querySelector("main form:not([method])");
  const typed = new FormData(form ?? undefined);
  for (const { name } of form?.elements ?? []) {
    if (!name || url.searchParams.get(name) !== before.get(name)) continue;
    if (typed.get(name)) url.searchParams.set(name, typed.get(name));
    else url.searchParams.delete(name);
  }
  return url.href;
}

async function begin() {
  const mine = visit;
  for (const details of document.querySelectorAll("[data-open-if-wide]")) details.open ||= innerWidth > 900;
  // A grid is one stop for the Tab key, and the arrows move within it.
  for (const grid of document.querySelectorAll("[data-grid]")) {
    grid.querySelectorAll("a, button").forEach((key, place) => (key.tabIndex = place ? -1 : 0));
  }
  showPack();
  // One at a time, with a pause, so that the first is quick and a quick next click wastes no work.
  for (const section of document.querySelectorAll("[data-answer]")) {
    const last = await follow(section, section.dataset.answer);
    if (last.reload && mine === visit) return go(withTyping(location.href));
    await new Promise((resolve) => setTimeout(resolve, 200));
    if (mine !== visit) return;
  }
}

async function upload(files) {
  if (location.pathname !== "/") await go("/");
  const mine = visit, refusals = [];
  let section = document.getElementById("upload");
  section.querySelector(".answer").replaceChildren();
  for (const file of files) {
    if (file.size > section.dataset.most * 1e6) {
      refusals.push(`${file.name} is over ${section.dataset.most} MB. Zip it, or give it to 'pbntools serve'.`);
      continue;
    }
    const last = await follow(section, `/upload?name=${encodeURIComponent(file.name)}`, { method: "POST", body: file });
    if (last.error) refusals.push(last.error);
    else if (!last.reload) return;
  }
  if (mine !== visit) return;
  await go("/");
  section = document.getElementById("upload");
  for (const refusal of refusals) complain(section, refusal);
}

document.addEventListener("click", (event) => {
  const key = event.target.closest("a, button");
  if (!key || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (key.dataset.card) pickCard(key.dataset.card);
  else if (key.dataset.call) pickCall(key.dataset.call);
  else if (key.origin === location.origin && !key.hash && !("file" in key.dataset)) {
    event.preventDefault();
    const isSamePart = key.pathname === location.pathname && !("afresh" in key.dataset);
    const address = isSamePart ? withTyping(key.href) : key.href;
    if (!isSamePart) history.replaceState(null, "", withTyping(location.href));
    go(address);
  }
});

document.addEventListener("submit", (event) => {
  if (event.target.method !== "get") return;
  event.preventDefault();
  const filled = [...new FormData(event.target)].filter(([, value]) => value.trim());
  go(`${event.target.getAttribute("action")}?${new URLSearchParams(filled)}`);
});

document.addEventListener("input", ({ target }) => {
  if (target.closest(".hands")) showPack();
  if (["calls", "play"].includes(target.id)) target.form.elements.step.value = "";
});

document.addEventListener("change", ({ target }) => {
  if (target.id === "file") upload([...target.files]);
});

document.addEventListener("keydown", (event) => {
  const arrow = ARROWS[event.key], grid = event.target.closest("[data-grid]");
  if (!arrow || event.altKey || event.metaKey || event.target.matches("input, select, textarea, .scroll")) return;
  if (!grid) return arrow[0] && document.querySelector(arrow[0] < 0 ? "[rel=prev]" : "[rel=next]")?.click();
  event.preventDefault();
  const keys = [...grid.children], from = keys.indexOf(event.target), stride = arrow[0] + arrow[1] * grid.dataset.grid;
  let place = Math.min(from + stride, keys.length - 1);
  while (keys[place]?.matches("span")) place += Math.sign(stride);
  keys[place]?.focus();
});

document.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  upload([...event.dataTransfer.files]);
});

addEventListener("popstate", () => location.hash || go(location.href, { isNew: false }));
addEventListener("pagehide", stopAll);
addEventListener("pageshow", (event) => event.persisted && go(location.href));
begin();
