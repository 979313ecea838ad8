// Entering hands, calls and play by clicking. The fields hold the truth, and the server checks them.

import { ask, form, isOutdated, noteChange } from "./question.js";

const SUITS = "SHDC", RANKS = "AKQJT98765432", SEATS = ["north", "east", "south", "west"];
const field = (name) => document.getElementById(name);

// A hand's cards, or null if it is not written as the clicks write it.
function cardsOf(seat) {
  const text = field(seat).value.trim().toUpperCase().replaceAll("10", "T").replaceAll("-", "");
  const holdings = (text || "...").split(text.includes(".") || !text ? "." : /\s+/);
  if (holdings.length !== 4 || /[^2-9TJQKA]/.test(holdings.join(""))) return null;
  return holdings.flatMap((ranks, suit) => [...ranks].map((rank) => SUITS[suit] + rank));
}

function write(seat, cards) {
  const holdings = [...SUITS].map((suit) => [...RANKS].filter((rank) => cards.includes(suit + rank)).join(""));
  field(seat).value = cards.length ? holdings.join(".") : "";
}

// Change the calls or the play, and look at the deal from their end.
function rewrite(name, text) {
  field(name).value = text.trim();
  field("step").value = field("line").value = "";
  ask();
}

function undo() {
  const name = field("play").value.trim() ? "play" : "calls";
  rewrite(name, field(name).value.replace(/[\s,-]*[^\s,-]+[\s,-]*$/, ""));
}

function showPack() {
  const hands = SEATS.map((seat) => [seat, cardsOf(seat) ?? []]);
  for (const button of document.querySelectorAll("[data-card]")) {
    const [holder] = hands.find(([, cards]) => cards.includes(button.dataset.card)) ?? [""];
    button.dataset.holder = holder.slice(0, 1).toUpperCase();
    button.setAttribute("aria-pressed", Boolean(holder));
  }
  const begun = hands.filter(([, cards]) => cards.length);
  const counts = begun.map(([seat, cards]) => `${seat[0].toUpperCase()}${seat.slice(1)} has ${cards.length}`);
  field("counts").textContent = counts.join(", ");
}

function pickCard(card) {
  const target = document.querySelector("#picking :checked").value;
  if (target === "play") return rewrite("play", `${field("play").value} ${card}`);
  if (!cardsOf(target)) {
    field("counts").textContent = "To click cards into that hand, empty its field or write it as AJ965.K4.A83.Q72.";
    return;
  }
  for (const seat of SEATS) {
    const cards = cardsOf(seat);
    if (cards?.includes(card)) write(seat, cards.filter((other) => other !== card));
    else if (seat === target) write(seat, [...cards, card]);
  }
  showPack();
  if (SEATS.every((seat) => [0, 13, undefined].includes(cardsOf(seat)?.length))) ask();
  else noteChange();
}

function pickCall(key) {
  // Until the server has answered, the box may not know that a call has become legal.
  if (key.ariaDisabled && !isOutdated()) return;
  field("dealer").value ||= "S";
  rewrite("calls", `${field("calls").value} ${key.dataset.call}`);
}

if (field("picking")) {
  form.addEventListener("click", ({ target }) => {
    const key = target.closest("button");
    if (key?.dataset.card) pickCard(key.dataset.card);
    else if (key?.dataset.call) pickCall(key);
    else if (key?.id === "undo") undo();
  });
  form.addEventListener("input", ({ target }) => {
    if (["calls", "play"].includes(target.id)) field("step").value = field("line").value = "";
    showPack();
  });
  form.addEventListener("filled", showPack);
  showPack();
}
