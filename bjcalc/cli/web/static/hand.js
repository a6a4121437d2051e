// What each play is worth, how the dealer ends, and what the seen cards do to the next round.
import { ask, commandOf, make, percent, sentence, show, signed } from "./answers.js";
import { cardsOf, slotsOf } from "./cards.js";
import { state } from "./state.js";

const ENDINGS = { blackjack: "natural" };
const note = (text) => make("p", { class: "muted" }, text);

// A row for each value, with a bar from zero.
function bars(rows, low, high) {
  const place = (value) => (100 * (value - low)) / (high - low);
  const row = ({ name, value, text, strong, tone }) => {
    const style = `left:${place(Math.min(value, 0))}%;width:${Math.abs(place(value) - place(0))}%`;
    const track = make("div", { class: "track", style: `--zero:${place(0)}%` }, make("i", { class: tone, style }));
    return make("tr", { class: strong ? "strong" : "" }, make("th", { scope: "row" }, name), make("td", {}, track), make("td", {}, text));
  };
  return make("table", { class: "bars" }, rows.map(row));
}

function valueBars(values, best) {
  const rows = Object.entries(values).map(([name, value]) => ({
    name: sentence(name), value, text: signed(value, 6), strong: name === best, tone: value < 0 ? "loses" : "wins",
  }));
  return bars(rows, Math.min(-0.5, ...Object.values(values)), Math.max(0.1, ...Object.values(values)));
}

// The options of `bjcalc ev`, as far as this game has them.
function question(game) {
  const names = ["rules", ...slotsOf(game).map(({ name }) => name), ...game.hand_options];
  return Object.fromEntries(names.map((name) => [name, state()[name]]));
}

function missing(game, { hand, up, other }) {
  if (cardsOf(up ?? "").length < game.dealer_shows) return `Give the dealer ${game.dealer_shows > 1 ? "two cards" : "a card"}.`;
  if (cardsOf(hand).length < 2) return "Give your hand two cards or more.";
  return other && cardsOf(other).length < 2 ? "Give the other hand two cards, or none." : "";
}

async function plays(game, asked, signal) {
  if (missing(game, asked)) return [make("h2", {}, "Your plays"), note(missing(game, asked))];
  const answer = await ask("api/ev", asked, signal);
  const { best, margin, ev, after_peek, before_peek, insurance, switch: pairings } = answer.data;
  const better = pairings && (pairings.switch > pairings.keep ? "switch" : "keep");
  return [
    pairings && [make("h2", {}, `Both hands: ${better}`), valueBars(pairings, better)],
    make("h2", { class: "verdict" }, sentence(best), make("small", {}, margin === null ? "is all that is left" : `is best, by ${margin.toFixed(4)} of the bet`)),
    valueBars(ev, best),
    note(`What each play wins on average, in bets${after_peek ? ", once the dealer is known to have no natural" : ""}.`),
    before_peek && note(`Before the peek, playing on is worth ${signed(before_peek.play, 6)}.`),
    insurance && make("p", {}, `Insurance ${insurance.ev > 0 ? "gains" : "loses"} ${percent(Math.abs(insurance.ev), 2)} of its stake.`),
    commandOf(answer),
  ].flat();
}

async function dealer(game, asked, signal) {
  const hand = missing(game, asked) ? null : await ask("api/ev", asked, signal).catch(() => null);
  if (!hand) return [];
  const pairCard = asked.after_split && cardsOf(asked.hand)[0];
  const out = game.infinite ? "" : [asked.seen, asked.hand, pairCard, asked.other].filter(Boolean).join(" ");
  const options = { rules: asked.rules, up: asked.up, seen: out, after_peek: hand.data.after_peek };
  const answer = await ask("api/dealer", options, signal);
  const chances = Object.entries(Object.values(answer.data.upcards)[0]).filter(([, chance]) => chance > 0);
  const rows = chances.map(([name, value]) => ({
    name: sentence(ENDINGS[name] ?? name), value, text: percent(value, 3), tone: name === "bust" ? "wins" : "",
  }));
  const highest = Math.max(...chances.map(([, chance]) => chance));
  return [make("h2", {}, "How the dealer ends"), bars(rows, 0, highest), commandOf(answer)];
}

async function nextRound({ rules, seen }, signal) {
  if (!seen) return [];
  const full = await ask("api/edge", { rules }, signal);
  const now = await ask("api/edge", { rules, seen }, signal);
  const reach = Math.max(0.01, Math.abs(full.data.ev), Math.abs(now.data.ev));
  const row = (name, { ev }) => ({ name, value: ev, text: `${signed(100 * ev, 4)}%`, tone: ev < 0 ? "loses" : "wins" });
  return [
    make("h2", {}, `The next round favours ${now.data.ev > 0 ? "you" : "the house"}`),
    bars([row("Full shoe", full.data), { ...row("Now", now.data), strong: true }], -reach, reach),
    note("Your edge under best play, with the seen cards out of the shoe."),
    commandOf(now),
  ];
}

export function showHand(game) {
  const asked = question(game);
  show("plays", (signal) => plays(game, asked, signal));
  show("dealer", (signal) => dealer(game, asked, signal));
  show("next", (signal) => nextRound(asked, signal));
}
