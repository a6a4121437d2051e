// Shows whatever the address says, and turns the user's choices into a new address.
import { addressFor, ask, begin, clear, commandOf, failure, fill, make, part, percent, request, show, tryAgain } from "./answers.js";
import { attachChart } from "./chart.js";
import { showTable, typeAtTable } from "./follow.js";
import { showPractice, typeInPractice } from "./practice.js";
import { showRules } from "./rules.js";
import { addressOf, change, onChange, remember, state } from "./state.js";

const PAPERS = { a4: "A4", letter: "Letter", pocket: "Pocket card" };
const VIEWS = {
  hand: showTable,
  practice: showPractice,
  rules: showRules,
  chart: () => show("chart", (signal) => chart(state().rules, signal)),
};
const KEYBOARDS = { hand: typeAtTable, practice: typeInPractice };
// Every place that shows a game's figures or advice.
const FIGURES = "edge game call choices dealer-cards hands tools seen count next-edge plays dealer next judged summary marked-chart returns chart".split(" ");
let game = null;
let shownRules = null;
const typedEarly = []; // before the game was known

const viewNow = () => (Object.hasOwn(VIEWS, state().view) ? state().view : "hand");

async function pdf(rules, paper, signal) {
  const response = await request(addressFor("page/chart.pdf", { rules, paper }), signal);
  const href = URL.createObjectURL(await response.blob());
  const name = (game.amended ? rules : game.preset).replace(/[^\w]+/g, "-").slice(0, 60);
  make("a", { href, download: `${name}-chart-${paper}.pdf` }).click();
  return [];
}

async function chart(rules, signal) {
  const answer = await ask("page/chart.html", { rules }, signal);
  const holder = make("div");
  holder.innerHTML = answer.data; // the server has escaped whatever a user typed
  const choose = attachChart(holder.firstElementChild, (cell) => holder.isConnected && remember({ cell }));
  requestAnimationFrame(() => holder.isConnected && choose(state().cell));
  const button = ([paper, name]) => make("button", { onclick: () => show("saving", (own) => pdf(rules, paper, own)) }, name);
  const downloads = make("p", { class: "downloads" }, "Save as PDF:", Object.entries(PAPERS).map(button), make("span", { id: "saving", class: "answer" }));
  return [downloads, holder, commandOf(answer)];
}

async function edge(rules, signal) {
  const answer = await ask("api/edge", { rules }, signal).catch((error) => error);
  if (signal.aborted) return [];
  part("edge-failure").hidden = !(answer instanceof Error);
  if (answer instanceof Error) {
    const command = rules ? `bjcalc edge --rules '${rules.replaceAll("'", "'\\''")}'` : "bjcalc edge";
    fill(part("edge-failure"), failure(`no house edge: ${answer.message}`), commandOf({ command }), tryAgain(render));
    return [];
  }
  const value = answer.data.house_edge;
  return [make("span", {}, value < 0 ? "Player's edge" : "House edge"), make("b", {}, percent(Math.abs(value), 3))];
}

function showChoices({ presets, preset, amended, systems, infinite }) {
  const option = ([value, name]) => make("option", { value, selected: !amended && value === preset }, name);
  const own = amended && make("option", { value: "", selected: true }, preset ? `${presets[preset]}, changed` : "Your own rules");
  fill(part("preset"), own, Object.entries(presets).map(option));
  fill(part("system"), systems.map((name) => make("option", { selected: name === state().system }, name)));
  part("system").disabled = infinite;
}

function showView(view) {
  for (const link of document.querySelectorAll("nav a")) {
    link.href = addressOf({ view: link.dataset.view });
    link.setAttribute("aria-current", link.dataset.view === view ? "page" : "false");
  }
  for (const element of document.querySelectorAll("[data-in]")) element.hidden = !element.dataset.in.split(" ").includes(view);
}

async function describe(rules, view, signal) {
  ["worths", "call", "next", "returns", "chart"].forEach(begin);
  try {
    game = (await ask("page/game", { rules }, signal)).data;
  } catch (error) {
    if (signal.aborted) return [];
    part("rules-line").open = true;
    showChoices({ ...(await ask("page/game", {}, signal)).data, preset: "", amended: true });
    showView("rules"); // where the game can be mended
    throw error;
  }
  if (signal.aborted) return [];
  showChoices(game);
  VIEWS[view](game);
  queueMicrotask(() => typedEarly.splice(0).forEach(type));
  return `${game.words}. ${game.pays}`;
}

function render() {
  const [{ rules }, view] = [state(), viewNow()];
  if (rules !== shownRules) {
    // The rules' choices stay until the new ones come, to keep the focus; their figures go at once.
    FIGURES.forEach(clear);
    document.querySelectorAll("[data-rules]").forEach((mark) => fill(mark));
    game = null;
  }
  shownRules = part("shorthand").value = rules;
  showView(view);
  show("game", (signal) => describe(rules, view, signal), null);
  show("edge", (signal) => edge(rules, signal));
}

// Says whether the key meant anything.
function type(key) {
  if (game) return KEYBOARDS[viewNow()]?.(game, key);
  if (viewNow() === "hand") typedEarly.push(key);
  return false;
}

part("preset").onchange = ({ target }) => change({ rules: target.value });
part("system").onchange = ({ target }) => change({ system: target.value });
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
// Cards typed just after choosing a game go to the table, and not to the list of games.
addEventListener("keydown", (event) => {
  const elsewhere = event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input");
  if (!elsewhere && type(event.key)) event.preventDefault();
});

onChange(render);
render();
