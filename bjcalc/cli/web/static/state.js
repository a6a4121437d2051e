// The page's whole state, which lives in its address.
const DEFAULTS = {
  view: "hand", rules: "", hand: "A 7", up: "9", other: "", seen: "", slot: "hand",
  after_split: "", doubled: "", free: "", more: "", cell: "",
};
const listeners = [];

export function state() {
  const query = new URLSearchParams(location.search);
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
