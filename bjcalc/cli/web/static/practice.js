// Practice. The server deals and judges, and this keeps the score in the browser, for each game.
import { addressFor, ask, fill, make, note, part, percent, request, show } from "./answers.js";
import { choiceValues } from "./bars.js";
import { attachChart } from "./chart.js";
import { state } from "./state.js";
import { call, commandKey, drawCards } from "./table.js";

const RIGHT_ANSWERS_TO_CLEAR = 2; // for each time that a hand was missed
const MOST_LISTED = 5;
let game = null;
let offered = []; // the commands that the table waits for

const fresh = ({ offer = "any", standard = "chart" } = {}) => ({
  offer, standard,
  steps: "", round: null, judged: null,
  choices: 0, mistakes: [], due: {},
  byOffer: {}, // rounds dealt, and the cost of their mistakes weighted by how often such a round comes
});
const storeName = () => `bjcalc practice: ${game.string}`;
const load = () => JSON.parse(localStorage.getItem(storeName())) ?? fresh();
const save = (score) => localStorage.setItem(storeName(), JSON.stringify(score));

function replaceScore(score) {
  save(score);
  showPractice(game);
}

function record(score, { steps, weight, judged }) {
  score.steps = steps;
  if (weight !== undefined) {
    Object.assign(score, { round: { offer: score.offer, weight }, judged: null });
    (score.byOffer[score.offer] ??= { rounds: 0, cost: 0 }).rounds += 1;
  }
  if (!judged) return;
  const { right, topic, cell, hand, detail, cost, cost_a_bet } = judged;
  Object.assign(score, { judged, choices: score.choices + 1 });
  score.due[topic] = (score.due[topic] ?? 0) + (right ? -1 : RIGHT_ANSWERS_TO_CLEAR);
  if (score.due[topic] <= 0) delete score.due[topic];
  if (!right) score.mistakes.push({ cell, hand, detail, cost });
  score.byOffer[score.round.offer].cost += score.round.weight * cost_a_bet;
}

function summary(score) {
  const { choices, mistakes, offer } = score;
  if (!choices) return [make("h2", {}, "Your play"), note("Choose first. You are then told the right play, and what a mistake cost.")];
  const { rounds, cost } = score.byOffer[offer] ?? {};
  const lost = mistakes.reduce((sum, mistake) => sum + mistake.cost, 0);
  const costliest = mistakes.toSorted((a, b) => b.cost - a.cost).slice(0, MOST_LISTED);
  const hands = offer === "any" ? "Your play" : `On ${part("offer").selectedOptions[0].text}, your play`;
  return [
    make("h2", {}, `${choices - mistakes.length} of ${choices} right`),
    rounds && make("p", {}, `${hands} ${cost < 0 ? "takes" : "adds"} about `, make("b", {}, percent(Math.abs(cost) / rounds, 2)), ` ${cost < 0 ? "off" : "to"} the house edge.`),
    rounds && note(`That is an estimate from ${rounds} round${rounds > 1 ? "s" : ""}, each weighted by how often it comes in real play. In all, your mistakes cost ${lost.toFixed(4)} bets.`),
    make("ol", {}, costliest.map(({ hand, detail }) => make("li", {}, make("b", {}, `${hand}. `), detail))),
    make("button", { class: "plain", "data-key": "restart", onclick: () => replaceScore(fresh(score)) }, "Start again"),
  ];
}

async function markedChart(signal) {
  const { standard, mistakes } = load();
  const { rules, system } = state();
  const holder = make("div");
  holder.innerHTML = (await ask("page/practice.html", { rules, standard, system }, signal)).data; // the server has escaped it
  attachChart(holder.firstElementChild);
  for (const cell of holder.querySelectorAll(".cell")) {
    const times = mistakes.filter((mistake) => cell.dataset.cells.split(";").includes(mistake.cell)).length;
    if (times) cell.dataset.missed = times;
  }
  return [note("A number in red says how often you missed that cell."), holder];
}

async function table(choice, signal) {
  const score = load();
  const { steps, offer, standard, due } = score;
  const { rules, system } = state();
  const options = { rules, system, steps, choice, offer, standard, missed: Object.keys(due).join(";") };
  offered = [];
  const slow = setTimeout(() => signal.aborted || fill(part("call"), "Working out this game's chart and indices, just this once…"), 1500);
  const response = await request(addressFor("page/practise", options), signal).finally(() => clearTimeout(slow));
  const view = await response.json();
  if (signal.aborted) return [];
  record(score, view);
  save(score);
  offered = view.commands;
  drawCards(view);
  const commands = [...game.choices.filter((command) => command !== "blackjack"), "next"];
  fill(part("choices"), commands.map((command) => commandKey(game, view, command, choose, "next")));
  const { judged } = score;
  fill(part("judged"), judged && choiceValues(judged.hand, judged));
  fill(part("summary"), summary(score));
  if (part("marked").open) show("marked-chart", markedChart);
  if (!judged) return call(view, view.prompt.title, view.shuffled && "The shoe is freshly shuffled.", view.prompt.detail);
  return call(view, judged.verdict, `${view.prompt.title}${view.net === null ? "" : "."}`, judged.detail);
}

function choose(command) {
  if (offered.includes(command)) show("call", (signal) => table(command, signal));
}

export function typeInPractice(_, typed) {
  const command = offered.find((own) => game.keys[own] === typed.toLowerCase());
  if (command) choose(command);
  return !!command;
}

export function showPractice(chosen) {
  game = chosen;
  const score = load();
  for (const name of ["offer", "standard"]) {
    part(name).value = score[name];
    part(name).onchange = () => replaceScore({ ...load(), [name]: part(name).value });
  }
  show("call", (signal) => table("", signal));
}

part("marked").ontoggle = () => game && part("marked").open && show("marked-chart", markedChart);
