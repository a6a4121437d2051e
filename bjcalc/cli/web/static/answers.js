// Asking the server, and showing each answer in its place.
const KEPT = 500;
const known = new Map();
const pending = new Map();

export const part = (id) => document.getElementById(id);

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

export async function request(address, signal) {
  const response = await fetch(address, { signal }).catch(() => {
    throw new Error("bjcalc does not answer; is bjcalc serve still running?");
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

export async function ask(path, options, signal) {
  const address = addressFor(path, options);
  if (known.has(address)) return known.get(address);
  const response = await request(address, signal);
  const isJson = response.headers.get("Content-Type").includes("json");
  const data = await (isJson ? response.json() : response.text());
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

export const note = (text) => text && make("p", { class: "muted" }, text);
export const failure = (message) => make("span", { class: "error", role: "alert" }, sentence(message).replace(/[.?]?$/, (end) => end || "."));
export const tryAgain = (onclick) => make("button", { class: "plain", onclick }, "Try again");

// Fills an element with what `work` gives, or with why it cannot and a way to try `again`.
export async function show(id, work, again = () => show(id, work)) {
  const [element, signal] = [part(id), begin(id)];
  element.setAttribute("aria-busy", "true");
  const contents = await work(signal).catch((error) => [failure(error.message), again && tryAgain(again)]);
  if (signal.aborted) return;
  fill(element, contents);
  element.removeAttribute("aria-busy");
}

// Empties an element, and drops any answer that is on its way there.
export function clear(id) {
  begin(id);
  fill(part(id));
  part(id).removeAttribute("aria-busy");
}

export function commandOf({ command }) {
  const copy = make("button", { type: "button", "aria-label": "Copy the command" }, "Copy");
  copy.onclick = () => navigator.clipboard.writeText(command).then(() => (copy.textContent = "Copied"));
  return make("p", { class: "command" }, make("code", {}, command), copy);
}
