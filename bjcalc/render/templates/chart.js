// A chart is one stop for Tab. Its one panel of values stands beside it or, where there is no
// room for that, below the chosen row. So the panel never covers a cell.
// `onChoose` is told the chosen cell's number, and the result chooses one by its number.
export function attachChart(chart, onChoose = () => {}) {
  const panel = chart.querySelector(".values");
  const side = panel.parentElement;
  const rows = [...chart.querySelectorAll(".grid tr:has(> .cell)")].map((row) => [
    ...row.querySelectorAll(".cell"),
  ]);
  let current = rows[0][0];
  rows.flat().forEach((cell) => (cell.tabIndex = cell === current ? 0 : -1));

  function close() {
    const ownRow = panel.closest(".values-row");
    panel.hidden = true;
    side.append(panel);
    ownRow?.remove();
    current.removeAttribute("aria-selected");
    onChoose("");
  }

  function choose(cell, opens) {
    const top = cell.getBoundingClientRect().top;
    close();
    current.tabIndex = -1;
    current = cell;
    cell.tabIndex = 0;
    if (opens) open(cell);
    scrollBy(0, cell.getBoundingClientRect().top - top); // a panel above it may have gone
    if (opens && panel.closest(".values-row")) panel.scrollIntoView({ block: "nearest" });
    cell.focus({ preventScroll: true });
    cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  function open(cell) {
    panel.querySelector("div").replaceChildren(cell.querySelector("template").content.cloneNode(true));
    panel.hidden = false;
    cell.setAttribute("aria-selected", "true");
    onChoose(`${rows.flat().indexOf(cell)}`);
    if (getComputedStyle(chart).flexDirection === "row") return;
    const row = document.createElement("tr");
    row.className = "values-row";
    Object.assign(row.insertCell(), { colSpan: cell.parentElement.cells.length }).append(panel);
    cell.parentElement.after(row);
  }

  function neighbour(key) {
    const row = rows.findIndex((cells) => cells.includes(current));
    const column = rows[row].indexOf(current);
    const [down, right] = {
      ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
      PageUp: [-10, 0], PageDown: [10, 0], Home: [0, -99], End: [0, 99],
    }[key] ?? [];
    const within = (list, place) => list[Math.max(0, Math.min(place, list.length - 1))];
    return down === undefined ? null : within(within(rows, row + down), column + right);
  }

  chart.addEventListener("click", (event) => {
    const cell = event.target.closest(".cell");
    if (cell) choose(cell, cell !== current || panel.hidden);
    else if (event.target.closest(".values button")) choose(current, false);
  });
  chart.addEventListener("keydown", (event) => {
    const onCell = event.target === current && !(event.altKey || event.ctrlKey || event.metaKey);
    if (event.key === "Escape") choose(current, false);
    else if (onCell && ["Enter", " "].includes(event.key)) choose(current, panel.hidden);
    else if (onCell && neighbour(event.key)) choose(neighbour(event.key), true);
    else return;
    event.preventDefault();
  });
  chart.ownerDocument.body.onkeyup = (event) => event.key === "Escape" && close();
  return (number) => rows.flat()[number] && choose(rows.flat()[number], true);
}
