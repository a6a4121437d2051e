// A game's edge, its rules, and what changing each would be worth.
import { ask, begin, commandOf, fill, make, part, percent, sentence, show, signed } from "./answers.js";
import { change, state } from "./state.js";

async function returns(rules, signal) {
  const answer = await ask("api/edge", { rules }, signal);
  const { house_edge: edge, rtp, average_wager: wager } = answer.data;
  const figure = (name, text) => make("div", {}, make("dt", {}, name), make("dd", {}, text));
  return [
    make(
      "dl",
      { class: "figures" },
      figure(edge < 0 ? "Player's edge" : "House edge", percent(Math.abs(edge), 6)),
      figure("Return to player", percent(rtp, 6)),
      figure("Staked a round, in bets", wager.toFixed(6)),
    ),
    make("p", { class: "muted" }, "Exact, under best play, from a freshly shuffled shoe."),
    commandOf(answer),
  ];
}

function ruleGroup({ name, choices }) {
  const choice = ({ meaning, chosen, rules }) =>
    make(
      "label",
      {},
      make("input", { type: "radio", name, checked: chosen, "data-key": `${name}: ${meaning}.`, onchange: () => change({ rules }) }),
      make("span", {}, sentence(meaning)),
      !chosen && make("b", { "data-rules": rules }),
    );
  return make("div", { role: "radiogroup", "aria-label": name.replaceAll("_", " ") }, choices.map(choice));
}

// One game after another, so that nothing else has long to wait.
async function showWorths(rules, signal) {
  const own = await ask("api/edge", { rules }, signal).catch(() => null);
  const marks = document.querySelectorAll("#classic [data-rules], #more[open] [data-rules]");
  for (const mark of own ? marks : []) {
    const other = await ask("api/edge", { rules: mark.dataset.rules }, signal).catch((error) => error);
    if (signal.aborted) return;
    if (other instanceof Error) {
      Object.assign(mark, { textContent: "n/a", title: other.message });
    } else {
      const text = signed(100 * (other.data.house_edge - own.data.house_edge), 3);
      const level = text.slice(1) === "0.000";
      Object.assign(mark, { textContent: level ? "0" : text, className: level ? "" : text[0] === "+" ? "loses" : "wins" });
    }
  }
}

export function showRules(game) {
  const { rules, more } = state();
  const groups = (classic) => game.rules.filter((rule) => rule.classic === classic).map(ruleGroup);
  fill(part("classic"), groups(true));
  fill(part("variants"), groups(false));
  part("more").open = !!more;
  show("returns", (signal) => returns(rules, signal));
  showWorths(rules, begin("worths"));
}
