// Entering hands, calls and play by clicking. The fields hold the truth, and the server checks them.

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

function append(name, word) {
  field(name).value = `${field(name).value} ${word}`.trim();
  field(name).form.elements.step.value = "";
  field(name).form.requestSubmit();
}

export function showPack() {
  if (!field("picking")) return;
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

export function pickCard(card) {
  const target = document.querySelector("#picking :checked").value;
  if (target === "play") return append("play", card);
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
}

export function pickCall(call) {
  if (!field("dealer").value) field("dealer").value = "S";
  append("calls", call);
}
