// The page's whole state, which lives in its address.
const DEFAULTS = { view: "hand", rules: "", steps: "", system: "hi-lo", more: "", cell: "" };
const PLACES = { seen: "x", up: "u", hand: "p", other: "p" };
const listeners = [];

// A link may give a hand as `bjcalc ev` takes it: ?hand=A7&up=9.
function stepsOfHand(query) {
  const cards = (name) => (query.get(name) ?? "").match(/(?:10|[2-9atjqk])[shdc]?/gi) ?? [];
  return Object.entries(PLACES).flatMap(([name, place]) => cards(name).map((card) => place + card)).join(" ");
}

export function state() {
  const query = new URLSearchParams(location.search);
  if (!query.has("steps")) query.set("steps", stepsOfHand(query));
  return Object.fromEntries(Object.entries(DEFAULTS).map(([key, usual]) => [key, query.get(key) ?? usual]));
}

export function addressOf(changes) {
  const said = Object.entries({ ...state(), ...changes }).filter(([key, value]) => value !== DEFAULTS[key]);
  return said.length ? `?${new URLSearchParams(said)}` : location.pathname;
}

// A `passing` change is not worth a step back.
export function change(changes, { passing = false } = {}) {
  const address = addressOf("rules" in changes ? { cell: "", ...changes } : changes);
  if (address === addressOf({})) return;
  history[passing ? "replaceState" : "pushState"](null, "", address);
  listeners.forEach((listener) => listener());
}

// For what the page already shows.
export function remember(changes) {
  history.replaceState(null, "", addressOf(changes));
}

export function onChange(listener) {
  listeners.push(listener);
  addEventListener("popstate", listener);
}
