// Draws the table as the server describes it, for following a round and for practice.
import { fill, make, part, sentence } from "./answers.js";

export const SUITS = { spades: "♠", hearts: "♥", diamonds: "♦", clubs: "♣" };
const LABELS = { insure: "Insure", decline: "No insurance", blackjack: "Dealer blackjack", next: "Next round" };

const label = (command) => LABELS[command] ?? sentence(command);
const withMinus = (count) => count.replace("-", "\u2212");
const spoken = (cards) => cards.map(({ face, suit }) => `${face} ${suit}`.trim()).join(", ");

function held(owner, { cards, total, in_turn, face_down = 0 }) {
  const faces = cards.map(({ face, suit }) => make("b", { class: `card ${suit}` }, face, make("small", {}, SUITS[suit])));
  const backs = Array.from({ length: face_down }, () => make("b", { class: "card back" }));
  const gap = !cards.length && !face_down && make("b", { class: "card gap" });
  const all = [...faces, ...backs, gap].filter(Boolean).map((card) => make("div", {}, card));
  const attributes = { class: "held", role: "img", "aria-label": `${owner}: ${spoken(cards) || "no cards"}. ${total}`, "aria-current": `${in_turn}` };
  return make("div", attributes, make("div", { class: "cards" }, all), make("span", {}, total));
}

export function drawCards(view) {
  fill(part("dealer-cards"), held("Dealer", view.dealer));
  fill(part("hands"), view.hands.map((hand, n) => held(view.hands.length > 1 ? `Hand ${n + 1}` : "Your hand", hand)));
  const inTurn = part("hands").querySelector("[aria-current=true]");
  if (inTurn) part("hands").scrollLeft = inTurn.offsetLeft - part("hands").offsetLeft;
  const { running, true: trueCount, decks_left } = view.count ?? {};
  fill(part("count"), view.count && ["Running ", make("b", {}, withMinus(running)), " · true ", make("b", { title: `${decks_left} decks left` }, withMinus(trueCount))]);
}

// A button that is not on offer keeps its place and the focus.
export function key(name, text, onclick, { shortcut = "", offered = true, best = false } = {}) {
  const attributes = {
    "data-key": `${name}.`, class: best && "best", "aria-disabled": `${!offered}`, "aria-keyshortcuts": shortcut || false, onclick: offered ? onclick : null,
  };
  return make("button", attributes, text, shortcut && make("kbd", { "aria-hidden": "true" }, shortcut.length > 1 ? shortcut : shortcut.toUpperCase()));
}

export function commandKey(game, view, command, take, best) {
  return key(command, label(command), () => take(command), { shortcut: game.keys[command], offered: view.commands.includes(command), best: command === best });
}

// What the table says in large type. A screen reader is also told the cards.
export function call(view, title, lead, ...lines) {
  const hands = view.hands.filter(({ in_turn }) => in_turn || view.net !== null).map(({ cards }) => spoken(cards));
  const cards = [["You", hands.join(" and ")], ["Dealer", spoken(view.dealer.cards)]].filter(([, text]) => text);
  return [
    make("span", { class: "unseen" }, cards.map(([owner, text]) => `${owner}: ${text}. `)),
    make("h2", {}, sentence(title), " ", make("small", {}, lead)),
    ...lines.filter(Boolean).map((line) => make("p", {}, line)),
  ];
}
