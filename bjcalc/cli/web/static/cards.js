// Picking cards for the hand, for the dealer, and to take out of the shoe.
import { fill, make } from "./answers.js";
import { change, state } from "./state.js";

const SUITS = { s: ["♠", "spades"], h: ["♥", "hearts"], d: ["♦", "diamonds"], c: ["♣", "clubs"] };
const OPTIONS = { after_split: "After a split", free: "On a free bet", doubled: "Doubled" };
let suit = "";

export const cardsOf = (text) => text.match(/(?:1[01]|[1-9atjqk])[shdc]?|[^\s,]/gi) ?? [];

// Those that this game has, each with the most cards that it takes.
export function slotsOf(game) {
  return [
    { name: "up", label: "Dealer", most: game.dealer_shows },
    { name: "hand", label: "Your hand", most: 21 },
    { name: "other", label: "Other hand", most: game.switch ? 2 : 0 },
    { name: "seen", label: "Seen cards", most: game.infinite && !state().seen ? 0 : Infinity },
  ].filter((slot) => slot.most);
}

function chosenSlot(game) {
  const slots = slotsOf(game);
  return slots.find(({ name }) => name === state().slot) ?? slots.find(({ name }) => name === "hand");
}

export function addCard(game, face) {
  const { name, most } = chosenSlot(game);
  const card = face + (game.suits && name === "hand" ? suit : "");
  change({ [name]: [...cardsOf(state()[name]), card].slice(-most).join(" ") });
}

export function removeCard(game, name = chosenSlot(game).name, place = -1) {
  change({ [name]: cardsOf(state()[name]).toSpliced(place, 1).join(" "), slot: name });
}

function cardButton(game, slot, card, place, copies) {
  const [, face, letter] = card.match(/^(.+?)([shdc]?)$/i);
  const [symbol, name] = SUITS[letter.toLowerCase()] ?? [];
  const attributes = {
    class: `card ${name ?? ""}`,
    "data-key": `${slot.name} ${place}`,
    "aria-label": `${slot.label}: take back ${face} ${name ?? ""}${copies > 1 ? `, one of ${copies}` : ""}`,
    onclick: () => removeCard(game, slot.name, place),
  };
  return make("button", attributes, face.toUpperCase(), make("small", {}, copies > 1 ? `×${copies}` : symbol));
}

function slotRow(game, slot) {
  const cards = cardsOf(state()[slot.name]);
  const grouped = slot.name === "seen";
  const buttons = (grouped ? [...new Set(cards)] : cards).map((card, place) =>
    grouped
      ? cardButton(game, slot, card, cards.indexOf(card), cards.filter((own) => own === card).length)
      : cardButton(game, slot, card, place, 1),
  );
  const choose = () => change({ slot: slot.name }, { passing: true });
  const clear = () => change({ [slot.name]: "", slot: slot.name });
  const chosen = slot.name === chosenSlot(game).name;
  return make(
    "div",
    { class: `slot ${slot.name}`, onclick: (event) => event.target.closest("button") || choose() },
    make("button", { class: "name", "data-key": slot.name, "aria-pressed": `${chosen}`, onclick: choose }, slot.label),
    make("div", { class: "cards" }, buttons, !cards.length && make("span", {}, grouped ? "None: the shoe is full" : "No cards yet")),
    cards.length > 1 &&
      make("button", { class: "clear", "data-key": `${slot.name} clear`, "aria-label": `Clear: ${slot.label}`, onclick: clear }, "Clear"),
  );
}

function suitButton(game, letter, [symbol, name]) {
  const choose = () => {
    suit = letter;
    showCards(game);
  };
  const attributes = { "data-key": name, "aria-label": name, "aria-pressed": `${suit === letter}`, onclick: choose };
  return make("button", attributes, symbol);
}

function optionBox(name) {
  const toggle = (event) => change({ [name]: event.target.checked ? "true" : "" });
  const box = make("input", { type: "checkbox", "data-key": name, checked: !!state()[name], onchange: toggle });
  return make("label", {}, box, OPTIONS[name]);
}

export function showCards(game) {
  const part = (id) => document.getElementById(id);
  const slot = chosenSlot(game);
  const suits = game.suits && slot.name === "hand" ? [["", ["Any", "any suit"]], ...Object.entries(SUITS)] : [];
  const key = (face) => make("button", { class: "card", "data-key": face, onclick: () => addCard(game, face) }, face);
  fill(part("slots"), slotsOf(game).map((own) => slotRow(game, own)));
  fill(part("suits"), suits.map(([letter, names]) => suitButton(game, letter, names)));
  fill(part("keys"), game.faces.map(key));
  part("keys").setAttribute("aria-label", `Add a card to: ${slot.label}`);
  fill(part("hand-options"), game.hand_options.map(optionBox));
}
