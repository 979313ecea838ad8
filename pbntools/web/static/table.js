// The card table: calls and cards by key, and the meaning of the call that is pointed at.

import { request } from "./actions.js";
import * as question from "./question.js";

const felt = document.getElementById("felt");
const PATIENCE = 2500; // Milliseconds, for which the first key of a move waits for the second.
let half = "", forgetting, pointing = new AbortController();

const moves = () => [...document.querySelectorAll("[data-move]")];
const named = (name) => document.getElementById(`move-${name}`);

// Remember the first key of a move, and show which moves it may begin.
function begin(key) {
  half = key;
  for (const move of moves()) move.classList.toggle("is-begun", Boolean(key) && move.dataset.move.includes(key));
  clearTimeout(forgetting);
  if (key) forgetting = setTimeout(begin, PATIENCE, "");
}

function typedCall(key) {
  if (key === "P") return named("Pass");
  if (key === "X" || key === "R") return named("X") ?? named("XX");
  return named(half + (key === "N" ? "NT" : key));
}

// A suit and a rank may come in either order. If only one suit can be played, the rank is enough.
function typedCard(key) {
  const suits = new Set(moves().map((move) => move.dataset.move[0]));
  const isOtherSuit = "SHDC".includes(half || "?") && !suits.has(half);
  return named(half + key) ?? named(key + half) ?? (suits.size === 1 && !isOtherSuit ? named([...suits][0] + key) : null);
}

async function onKey(event) {
  const isTyping = event.target.closest("input, select, textarea");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || event.repeat || !/^[0-9a-z]$/i.test(event.key)) return;
  await question.settled();
  const isBidding = Boolean(named("Pass"));
  const key = event.key === "1" && !isBidding ? "T" : event.key.toUpperCase();
  if (key === "U") return document.getElementById("take-back")?.click();
  const move = isBidding ? typedCall(key) : typedCard(key);
  begin(move || key === "0" ? "" : key);
  move?.click();
}

// Under the auction stands the meaning of the call that is pointed at, or else of the last bid.
function showMeaning(turn) {
  const lines = [...document.querySelectorAll(".meanings li")], place = document.getElementById("would-show");
  const line = turn ? lines[turn - 1] : lines.findLast((each) => !each.matches(".is-pass"));
  if (place) place.innerHTML = line?.querySelector("span[id]").innerHTML ? line.innerHTML.replace(/ id="[^"]*"/, "") : "";
}

async function onPointing({ target }) {
  pointing.abort();
  const call = target.closest(".bid[data-move]")?.dataset.move;
  if (!call) return showMeaning(target.closest("[data-turn]")?.dataset.turn);
  const { signal } = (pointing = new AbortController());
  await new Promise((resolve) => setTimeout(resolve, 150));
  const address = `${document.getElementById("card-table").dataset.fill}&call=${call}`;
  const { fill: parts } = await request(address, question.form, signal);
  if (parts) document.getElementById("would-show").innerHTML = parts["would-show"];
}

if (felt) {
  document.addEventListener("keydown", onKey);
  felt.addEventListener("pointerover", onPointing);
  felt.addEventListener("focusin", onPointing);
  document.addEventListener("drawing", () => pointing.abort());
  for (const name of ["drawn", "filled"]) document.addEventListener(name, () => showMeaning());
}
