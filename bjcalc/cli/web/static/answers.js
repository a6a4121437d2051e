// Asking the server, and showing each answer in its place.
const KEPT = 500;
const known = new Map();
const pending = new Map();

export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter(Boolean)); // strings stay text
  return element;
}

// Replaces an element's contents. The focus stays on whatever has the same `data-key`.
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...children.flat().filter(Boolean));
  const keyed = [...element.querySelectorAll("[data-key]")];
  const kept = keyed.find((own) => own.dataset.key === key) ?? keyed.find((own) => key && key.startsWith(own.dataset.key));
  kept?.focus({ preventScroll: true });
}

export const signed = (value, places) => (value < 0 ? "\u2212" : "+") + Math.abs(value).toFixed(places);
export const percent = (value, places) => `${(100 * value).toFixed(places)}%`;
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const addressFor = (path, options) =>
  `${path}?${new URLSearchParams(Object.entries(options).filter(([, value]) => value))}`;

export async function ask(path, options, signal) {
  const address = addressFor(path, options);
  if (known.has(address)) return known.get(address);
  const response = await fetch(address, { signal }).catch(() => {
    throw new Error("bjcalc does not answer; is bjcalc serve still running?");
  });
  const isJson = response.headers.get("Content-Type").includes("json");
  const data = await (isJson ? response.json() : response.text());
  if (!response.ok) throw new Error(data.error);
  if (known.size > KEPT) known.clear();
  known.set(address, { data, command: decodeURIComponent(response.headers.get("Bjcalc-Command")) });
  return known.get(address);
}

// Ends the work that was last begun under this name, so that it cannot overwrite what is newer.
export function begin(name) {
  pending.get(name)?.abort();
  pending.set(name, new AbortController());
  return pending.get(name).signal;
}

// Fills an element with what `work` gives, or with why it cannot.
export async function show(id, work) {
  const [element, signal] = [document.getElementById(id), begin(id)];
  element.setAttribute("aria-busy", "true");
  const contents = await work(signal).catch((error) =>
    make("span", { class: "error", role: "alert" }, `${sentence(error.message).replace(/\.?$/, ".")}`),
  );
  if (signal.aborted) return;
  fill(element, contents);
  element.removeAttribute("aria-busy");
}

export function commandOf({ command }) {
  const copy = make("button", { type: "button", "aria-label": "Copy the command" }, "Copy");
  copy.onclick = () => navigator.clipboard.writeText(command).then(() => (copy.textContent = "Copied"));
  return make("p", { class: "command" }, make("code", {}, command), copy);
}
