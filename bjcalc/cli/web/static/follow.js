// Following a real round. Each key or tap adds a step to the address, and the server reads them all.
import { ask, clear, commandOf, failure, fill, make, note, part, show, signed } from "./answers.js";
import { bars, choiceValues, dealerEndings } from "./bars.js";
import { change, remember, state } from "./state.js";
import { call, commandKey, drawCards, key, SUITS } from "./table.js";

const PLACES = { "to-dealer": "u", "to-seen": "x" };
const FACES = { 0: "10", 1: "A", t: "10", ...Object.fromEntries([..."a23456789jqk"].map((face) => [face, face.toUpperCase()])) };
let place = ""; // where the user sends cards, if not where the round needs them
let beforeOne = null; // the steps before a typed 1, which is an ace unless a 0 follows

function sendCardsTo(chosen) {
  place = chosen;
  for (const [id, letter] of Object.entries(PLACES)) part(id).setAttribute("aria-pressed", `${place === letter}`);
}

const toggle = (id) => sendCardsTo(place === PLACES[id] ? "" : PLACES[id]);
const add = (step, steps = state().steps) => change({ steps: `${steps} ${step}`.trim() });
const undo = () => change({ steps: state().steps.replace(/ ?(hit )?\S+$/, "") }); // a hit goes with its card

function addCard(face) {
  add(place + face);
  if (place === PLACES["to-dealer"]) sendCardsTo("");
}

function addCommand(command) {
  sendCardsTo("");
  add(command);
}

export function typeAtTable(game, typed) {
  const [one, letter] = [beforeOne, typed.toLowerCase()];
  const maySuit = game.suits && "shdc".includes(letter);
  beforeOne = typed === "1" ? { steps: state().steps, place } : null;
  if (typed === "0" && one) add(`${one.place}10`, one.steps);
  else if (Object.hasOwn(FACES, letter)) addCard(FACES[letter]);
  else if (typed === "Backspace") undo();
  else if (letter === "u" || letter === "v") toggle(letter === "u" ? "to-dealer" : "to-seen");
  else if (maySuit) add(letter);
  else if (Object.values(game.keys).includes(letter)) addCommand(letter);
  else return false;
  return true;
}

function drawKeys(game) {
  part("keys").style.setProperty("--across", Math.ceil(game.faces.length / 2));
  fill(part("keys"), game.faces.map((face) => key(face, face, () => addCard(face))));
  const suitKey = ([suit, sign]) => Object.assign(key(suit, sign, () => add(suit)), { ariaLabel: suit });
  fill(part("suits"), game.suits && Object.entries(SUITS).map(suitKey));
  part("suit-tip").hidden = !game.suits;
}

async function nextRound(rules, seen, signal) {
  clear("next-edge");
  if (!seen) return [];
  const full = await ask("api/edge", { rules }, signal);
  const now = await ask("api/edge", { rules, seen }, signal);
  if (signal.aborted) return [];
  const reach = Math.max(0.01, Math.abs(full.data.ev), Math.abs(now.data.ev));
  const row = (name, { ev }) => ({ name, value: ev, text: `${signed(100 * ev, 4)}%`, tone: ev < 0 ? "loses" : "wins" });
  fill(part("next-edge"), "Next round ", make("b", {}, `${signed(100 * now.data.ev, 2)}%`));
  return [
    make("h2", {}, `The next round favours ${now.data.ev > 0 ? "you" : "the house"}`),
    bars([row("Full shoe", full.data), { ...row("Now", now.data), strong: true }], -reach, reach),
    note("Your edge under best play, with the seen cards and those on the table out of the shoe."),
    commandOf(now),
  ];
}

async function table(game, signal) {
  const { rules, steps, system } = state();
  const answer = await ask("page/follow", { rules, steps, system }, signal).catch((error) => {
    if (!signal.aborted) ["plays", "dealer", "next", "next-edge", "count"].forEach(clear);
    throw error;
  });
  if (signal.aborted || steps !== state().steps) return [];
  const { advice, prompt, refused, ...view } = answer.data;
  remember({ steps: view.steps });
  drawCards(view);
  const button = (command) => commandKey(game, view, command, addCommand, advice.best);
  fill(part("choices"), game.choices.filter((choice) => choice !== "decline").map(button));
  fill(part("tools"), key("undo", "Undo", undo, { shortcut: "Backspace", offered: !!view.steps }), ["clear", "shuffle", "next"].map(button));
  fill(part("seen"), view.seen.map(([rank, copies]) => `${rank}×${copies}`).join(" · ") || "None yet");
  fill(part("plays"), advice.bars && choiceValues(advice.title, advice));
  fill(part("dealer"), advice.dealer && dealerEndings(advice.dealer));
  show("next", (own) => nextRound(rules, view.cards_out, own));
  const problem = refused || advice.error;
  return call(view, advice.best ?? prompt.title, advice.lead, problem && failure(problem), advice.insurance, prompt.detail);
}

export function showTable(game) {
  drawKeys(game);
  show("call", (signal) => table(game, signal));
}

for (const id of Object.keys(PLACES)) part(id).onclick = () => toggle(id);
