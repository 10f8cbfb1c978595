// Sorts and filters the gradebook, and moves through it by keyboard.
const byId = (id) => document.getElementById(id);
const table = byId("gradebook");
const header = table.tHead.rows[0];
const body = table.tBodies[0];
const toolbar = document.querySelector(".toolbar");
const rows = [...body.rows];
const isCase = (cell) => cell.classList.contains("c");
const verdictOf = (cell) => cell.classList[1];

// The whole table is one Tab stop, and `current` is the cell that gets the focus.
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

// ASCII spellings of the letters that Unicode does not decompose.
const PLAIN_LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", đ: "d", ð: "d", þ: "th", ł: "l", ı: "i", ς: "σ" };

// Removes accents and apostrophes. Hangul is decomposed, so that a half-typed syllable matches.
function folded(text) {
  const bare = text.normalize("NFKD").toLowerCase().replace(/[\p{M}'’]/gu, "");
  return bare.replace(/[^ -~]/gu, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

function filter() {
  const words = folded(byId("search").value).split(/[\s\p{P}]+/u).filter(Boolean);
  const verdict = byId("verdict").value;
  const isNamed = (row) => {
    const labels = [...row.querySelectorAll(".name, .id")].map((cell) => folded(cell.textContent));
    return words.every((word) => labels.some((label) => label.includes(word)));
  };
  for (const row of rows) {
    row.hidden = (words.length > 0 && !isNamed(row)) || (verdict !== "" && !row.querySelector(`.${verdict}`));
  }
  table.classList.toggle("without-cases", !byId("show-cases").checked);
  byId("count").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  if (!isShown(current)) makeCurrent(header.cells[0]);
}

function isShown(cell) {
  return !cell.parentElement.hidden && (byId("show-cases").checked || !isCase(cell));
}

function activate(cell) {
  makeCurrent(cell);
  cell.focus();
  if (cell.dataset.view) openCase(cell.dataset.view);
  else if (cell.parentElement === header) sortBy(cell);
  else openResults(cell);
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
  // Focusing does not scroll a cell that is partly visible, or that is behind the fixed name column.
  current.focus({ preventScroll: true });
  current.scrollIntoView({ block: "nearest", inline: "nearest" });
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
// Tooltips are made on demand, to avoid storing every case's name for every student.
table.addEventListener("mouseover", (event) => {
  const cell = event.target.closest(".c, .name, .id");
  if (!cell) return;
  const source = isCase(cell) ? header.cells[cell.cellIndex] : cell;
  cell.title = `${source.textContent} ${verdictOf(cell) ?? ""}`.trim();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || drawer.open || event.target === byId("search")) return;
  event.preventDefault();
  byId("search").focus();
  toolbar.scrollIntoView();
});
toolbar.addEventListener("input", () => {
  filter();
  table.parentElement.scrollTop = 0;
  toolbar.scrollIntoView();
});
// After Back, a browser restores the controls late and sends no event for it.
addEventListener("pageshow", () => setTimeout(filter));
filter();
