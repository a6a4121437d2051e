// Figures as rows with bars.
import { commandOf, make, note, percent, sentence, signed } from "./answers.js";

// A row for each value, with a bar from zero.
export function bars(rows, low, high) {
  const place = (value) => (100 * (value - low)) / (high - low);
  const row = ({ name, value, text, strong, tone }) => {
    const style = `left:${place(Math.min(value, 0))}%;width:${Math.abs(place(value) - place(0))}%`;
    const track = make("div", { class: "track", style: `--zero:${place(0)}%` }, make("i", { class: tone, style }));
    return make("tr", { class: strong ? "strong" : "" }, make("th", { scope: "row" }, sentence(name)), make("td", {}, track), make("td", {}, text));
  };
  return make("table", { class: "bars" }, rows.map(row));
}

export function choiceValues(title, answer) {
  const values = answer.bars.map(({ value }) => value);
  const rows = answer.bars.map((bar) => ({
    ...bar, text: bar.approximate ? `about ${signed(bar.value, 2)}` : signed(bar.value, 6), tone: bar.value < 0 ? "loses" : "wins",
  }));
  const table = bars(rows, Math.min(-0.5, ...values), Math.max(0.1, ...values));
  return [make("h2", {}, title), table, ...answer.notes.map(note), commandOf(answer)];
}

export function dealerEndings(answer) {
  const rows = answer.bars.map(({ name, value, strong }) => ({ name, value, text: percent(value, 3), tone: strong ? "wins" : "" }));
  return [make("h2", {}, "How the dealer ends"), bars(rows, 0, Math.max(...rows.map(({ value }) => value))), commandOf(answer)];
}
