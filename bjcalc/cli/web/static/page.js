// Shows whatever the address says, and turns the user's choices into a new address.
import { addressFor, ask, begin, commandOf, fill, make, percent, show } from "./answers.js";
import { addCard, cardsOf, removeCard, showCards } from "./cards.js";
import { attachChart } from "./chart.js";
import { showHand } from "./hand.js";
import { showRules } from "./rules.js";
import { addressOf, change, onChange, remember, state } from "./state.js";

const PAPERS = { a4: "A4", letter: "Letter", pocket: "Pocket card" };
const TYPED = { 1: "A", 0: "10", T: "10" };
const part = (id) => document.getElementById(id);
const VIEWS = {
  hand: (game) => [showCards(game), showHand(game)],
  rules: showRules,
  chart: () => show("chart", (signal) => chart(state().rules, signal)),
};
let game = null;

async function chart(rules, signal) {
  const answer = await ask("page/chart.html", { rules }, signal);
  const holder = make("div");
  holder.innerHTML = answer.data; // the server has escaped whatever a user typed
  const choose = attachChart(holder.firstElementChild, (cell) => holder.isConnected && remember({ cell }));
  requestAnimationFrame(() => holder.isConnected && choose(state().cell));
  const link = ([paper, name]) => make("a", { href: addressFor("page/chart.pdf", { rules, paper }), download: "chart.pdf" }, name);
  return [make("p", { class: "downloads" }, "Save as PDF:", Object.entries(PAPERS).map(link)), holder, commandOf(answer)];
}

async function edge(rules, signal) {
  const answer = await ask("api/edge", { rules }, signal).catch(() => null);
  const value = answer?.data.house_edge;
  return [make("span", {}, value < 0 ? "Player's edge" : "House edge"), make("b", {}, answer ? percent(Math.abs(value), 3) : "none")];
}

function showPresets({ presets, preset, amended }) {
  const option = ([value, name]) => make("option", { value, selected: !amended && value === preset }, name);
  const own = amended && make("option", { value: "", selected: true }, preset ? `${presets[preset]}, changed` : "Your own rules");
  fill(part("preset"), own, Object.entries(presets).map(option));
}

function showView(view) {
  for (const link of document.querySelectorAll("nav a")) {
    link.href = addressOf({ view: link.dataset.view });
    link.setAttribute("aria-current", link.dataset.view === view ? "page" : "false");
    part(`${link.dataset.view}-view`).hidden = link.dataset.view !== view;
  }
}

async function describe(rules, view, signal) {
  ["worths", "plays", "dealer", "next", "returns", "chart"].forEach(begin);
  try {
    game = (await ask("page/game", { rules }, signal)).data;
  } catch (error) {
    if (signal.aborted) return [];
    showPresets({ ...(await ask("page/game", {}, signal)).data, preset: "", amended: true });
    showView("rules"); // where the game can be mended
    fill(part("returns"));
    throw error;
  }
  if (signal.aborted) return [];
  showPresets(game);
  VIEWS[view](game);
  return `${game.words}. ${game.pays}`;
}

function render() {
  const { rules } = state();
  const view = Object.hasOwn(VIEWS, state().view) ? state().view : "hand";
  part("shorthand").value = rules;
  showView(view);
  show("game", (signal) => describe(rules, view, signal));
  show("edge", (signal) => edge(rules, signal));
}

part("preset").onchange = async ({ target: { value: rules } }) => {
  const signal = begin("preset");
  const { dealer_shows: shows, faces } = (await ask("page/game", { rules }, signal)).data;
  const held = cardsOf(state().up).filter((card) => faces.includes(card));
  const up = held.length === shows ? held.join(" ") : ["", "6", "6 8"][shows];
  if (!signal.aborted) change({ rules, up });
};
part("typed").onsubmit = (event) => {
  event.preventDefault();
  change({ rules: part("shorthand").value.trim() });
};
part("more").ontoggle = () => change({ more: part("more").open ? "true" : "" }, { passing: true });
document.querySelector("nav").onclick = (event) => {
  if (!event.target.dataset.view || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  change({ view: event.target.dataset.view });
};
addEventListener("keydown", (event) => {
  const elsewhere = event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select");
  if (!game || elsewhere || part("hand-view").hidden) return;
  const face = TYPED[event.key.toUpperCase()] ?? event.key.toUpperCase();
  if (game.faces.includes(face)) addCard(game, face);
  else if (["10", "J", "Q", "K"].includes(face)) addCard(game, game.faces.at(-1));
  else if (event.key === "Backspace") removeCard(game);
});

onChange(render);
render();
