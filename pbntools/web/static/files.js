// Handing files to the server, and showing how its reading of them stands.

import { NOT_RUNNING, showProgress } from "./answers.js";
import { ask, redraw, showTrouble } from "./question.js";

const [strip, sending, reading] = ["strip", "sending", "reading"].map((id) => document.getElementById(id));
let handovers = Promise.resolve(), unsent = 0, nextLook;

export async function watchReading() {
  clearTimeout(nextLook);
  let state;
  try {
    state = await (await fetch(`/reading?seen=${reading.dataset.version}`)).json();
  } catch {
    return reading.querySelector(".status") && showTrouble(NOT_RUNNING);
  }
  if (state.strip !== null) {
    reading.innerHTML = state.strip;
    reading.dataset.version = state.version;
  }
  const counted = document.getElementById("outcome")?.dataset.files;
  if (counted && counted !== state.stamp) await redraw();
  if (state.progress) {
    const status = reading.querySelector(".status");
    if (status) showProgress(status, state.progress);
    clearTimeout(nextLook);
    nextLook = setTimeout(watchReading, 400);
  }
}

export async function post(address) {
  await handovers;
  await fetch(address, { method: "POST", redirect: "manual" }).catch(() => showTrouble(NOT_RUNNING));
  await watchReading();
}

// Yield the path and the file of everything below a folder, apart from hidden folders.
async function* filesIn(folder, path = "") {
  const reader = folder.createReader();
  for (let entries; (entries = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const entry of entries) {
      if (entry.isFile) yield [path + entry.name, await new Promise((...ends) => entry.file(...ends))];
      else if (!entry.name.startsWith(".")) yield* filesIn(entry, `${path}${entry.name}/`);
    }
  }
}

// Return the body and the query of a request, as uploads.py describes them.
async function packed(given) {
  let body = given;
  try {
    if (given.isDirectory) {
      const files = [];
      for await (const each of filesIn(given)) files.push(each);
      const listing = JSON.stringify(files.map(([path, file]) => [path, file.size]));
      body = new Blob([listing, "\n", ...files.map(([, file]) => file)]);
    }
    if (body.size > strip.dataset.most * 1e6) return [null, { large: 1 }];
    return [await body.arrayBuffer(), given.isDirectory ? { folder: 1 } : {}];
  } catch {
    return [null, { unreadable: 1 }];
  }
}

async function handOver(given, batch) {
  Object.assign(sending, { hidden: false, textContent: `Taking in ${given.name}…` });
  const [body, query] = await packed(given);
  let shownAt;
  try {
    const address = `/upload?${new URLSearchParams({ name: given.name, batch, ...query })}`;
    // Once the server answers, it has the file, and reads it whatever becomes of this page.
    const response = await fetch(address, { method: "POST", body: body && new Blob([body]) });
    await response.body.cancel();
    shownAt = response.headers.get("Location");
  } catch {
    showTrouble(NOT_RUNNING);
  }
  sending.hidden = !--unsent;
  if (shownAt && !unsent) location.assign(shownAt); // It was a convention card, or a library.
  watchReading();
}

// Have a page that can choose among the files go back to its usual choice, which takes in new ones.
export function chooseNewFiles() {
  const games = document.getElementById("games");
  if (!games?.value) return;
  games.value = "";
  ask();
}

// Send files, and folders as a drop gives them, one after another.
export function upload(files) {
  document.documentElement.classList.add("was-given-files");
  unsent += files.length;
  chooseNewFiles();
  const batch = Date.now();
  for (const given of files) handovers = handovers.then(() => handOver(given, batch));
}

export const isSending = () => unsent > 0;

export async function handedOver() {
  while (unsent) await handovers;
}
