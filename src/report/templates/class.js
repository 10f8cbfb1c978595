// Sorts and filters the gradebook, moves through it by keyboard, and opens results in the drawer.
const byId = (id) => document.getElementById(id);
const table = byId("gradebook");
const drawer = byId("drawer");
const header = table.tHead.rows[0];
const body = table.tBodies[0];
const rows = [...body.rows];
const isCase = (cell) => cell.classList.contains("c");

// The table is one stop for Tab; `current` is the cell that takes it.
let current = header.cells[0];
current.tabIndex = 0;

function makeCurrent(cell) {
  current.removeAttribute("tabindex");
  current = cell;
  cell.tabIndex = 0;
}

const collator = new Intl.Collator(undefined, { numeric: true });

// Null stands for an unknown value, which sorts last in both directions.
function sortKey(cell) {
  const score = cell.dataset.score;
  if (score === undefined) return cell.textContent || null;
  return score === "?" ? null : Number(score);
}

function sortBy(title) {
  const sign = title.ariaSort === "ascending" ? -1 : 1;
  for (const cell of header.cells) cell.ariaSort = null;
  title.ariaSort = sign > 0 ? "ascending" : "descending";
  const keyed = rows.map((row) => [sortKey(row.cells[title.cellIndex]), row]);
  keyed.sort(([a], [b]) => {
    if (a === null || b === null) return (a === null) - (b === null);
    return sign * (typeof a === "number" ? a - b : collator.compare(a, b));
  });
  body.replaceChildren(...keyed.map(([, row]) => row));
}

// Decomposed, so that a Hangul syllable matches while it is still being typed.
const folded = (text) => text.normalize("NFD").toLowerCase();

function filter() {
  const query = folded(byId("search").value.trim());
  const verdict = byId("verdict").value;
  for (const row of rows) {
    const labels = [...row.querySelectorAll(".name, .id")];
    const named = labels.some((cell) => folded(cell.textContent).includes(query));
    row.hidden = !named || (verdict !== "" && !row.querySelector(`.${verdict}`));
  }
  table.classList.toggle("without-cases", !byId("show-cases").checked);
  byId("count").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  if (!isShown(current)) makeCurrent(header.cells[0]);
}

function isShown(cell) {
  return !cell.parentElement.hidden && (byId("show-cases").checked || !isCase(cell));
}

// A case belongs to the mark on its left; a name or total stands for all of the student's marks.
function marksOf(cell) {
  while (isCase(cell)) cell = cell.previousElementSibling;
  const marks = cell.matches(".mark") ? [cell] : [...cell.parentElement.cells];
  return marks.filter((mark) => mark.dataset.result);
}

function open(cell) {
  const results = marksOf(cell).map((mark) => byId(mark.dataset.result).content.cloneNode(true));
  if (results.length === 0) return;
  byId("result").replaceChildren(...results);
  drawer.showModal();
  drawer.scrollTop = 0;
  if (isCase(cell)) reveal(header.cells[cell.cellIndex].textContent);
}

function reveal(name) {
  const cases = [...drawer.querySelectorAll(".case")];
  const chosen = cases.find((item) => item.querySelector("b").textContent === name);
  if (!chosen) return;
  for (const item of cases) item.open = item === chosen;
  const row = chosen.querySelector("summary") ?? chosen;
  row.tabIndex = 0;
  row.scrollIntoView();
  row.focus();
}

function activate(cell) {
  makeCurrent(cell);
  cell.focus();
  if (cell.parentElement === header) sortBy(cell);
  else open(cell);
}

const MOVES = {
  ArrowUp: [-1, 0], ArrowDown: [1, 0], PageUp: [-15, 0], PageDown: [15, 0],
  ArrowLeft: [0, -1], ArrowRight: [0, 1], Home: [0, -Infinity], End: [0, Infinity],
};

function step(items, from, distance) {
  return items[Math.max(0, Math.min(items.length - 1, items.indexOf(from) + distance))];
}

function move([down, right]) {
  const row = step([...table.rows].filter((row) => !row.hidden), current.parentElement, down);
  makeCurrent(step([...row.cells].filter(isShown), row.cells[current.cellIndex], right));
  current.focus();
}

table.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Enter" || event.key === " ") activate(current);
  else if (event.key in MOVES) move(MOVES[event.key]);
  else return;
  event.preventDefault();
});
table.addEventListener("click", (event) => {
  const cell = event.target.closest("th, td");
  if (cell) activate(cell);
});
// Tooltips are made on demand: written out, they would repeat every case's name for every student.
table.addEventListener("mouseover", (event) => {
  const cell = event.target.closest(".c, .name");
  if (!cell) return;
  const source = isCase(cell) ? header.cells[cell.cellIndex] : cell;
  cell.title = `${source.textContent} ${cell.classList[1] ?? ""}`.trim();
});
drawer.addEventListener("click", (event) => {
  if (event.target === drawer || event.target === byId("close")) drawer.close();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || drawer.open || event.target === byId("search")) return;
  event.preventDefault();
  byId("search").focus();
});
document.querySelector(".toolbar").addEventListener("input", filter);
filter();
