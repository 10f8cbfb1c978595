// Opens the views of results and cases in the drawer.
const drawer = byId("drawer");
// The drawer's history since it opened. Each entry is a function that shows that view again.
const trail = [];

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function unpack(batch) {
  if (batch.type === "text/html") return batch.text;
  const bytes = Uint8Array.from(atob(batch.text), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

async function view(id) {
  if (!byId(id)) {
    const batch = document.querySelector(`[data-views~="${id}"]`);
    batch.insertAdjacentHTML("afterend", await unpack(batch));
  }
  return byId(id).content.cloneNode(true);
}

function show(views, again) {
  if (!drawer.open) trail.length = 0;
  trail.push(again);
  byId("back").hidden = trail.length < 2;
  byId("result").replaceChildren(...views);
  if (!drawer.open) drawer.showModal();
  drawer.scrollTop = 0;
  byId("close").focus();
}

function caseTitlesAfter(mark) {
  const titles = [...header.cells].slice(mark.cellIndex + 1);
  const end = titles.findIndex((title) => !isCase(title));
  return end < 0 ? titles : titles.slice(0, end);
}

async function resultView(mark) {
  const result = await view(mark.dataset.result);
  const ids = new Map(caseTitlesAfter(mark).map((title) => [title.textContent, title.dataset.view]));
  for (const item of result.querySelectorAll(".case")) {
    const name = item.querySelector("b");
    const link = element("button", { className: "link" }, "view case");
    link.dataset.view = ids.get(name.textContent) ?? "";
    if (link.dataset.view) name.parentElement.append(" ", link);
  }
  return result;
}

// A case belongs to the mark on its left; a name or total stands for all of the student's marks.
function marksOf(cell) {
  while (isCase(cell)) cell = cell.previousElementSibling;
  const marks = cell.matches(".mark") ? [cell] : [...cell.parentElement.cells];
  return marks.filter((mark) => mark.dataset.result);
}

async function openResults(cell) {
  const results = await Promise.all(marksOf(cell).map(resultView));
  if (results.length === 0) return;
  show(results, () => openResults(cell));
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

// The students who fail a case are read from the grid, to avoid storing every name for every case.
async function openCase(id) {
  const shown = await view(id);
  const title = header.querySelector(`[data-view="${id}"]`);
  const cells = title ? rows.map((row) => row.cells[title.cellIndex]) : [];
  const judged = cells.filter((cell) => verdictOf(cell) && !cell.matches(".SKIP, .JE"));
  const failing = judged.filter((cell) => !cell.matches(".AC"));
  shown.querySelector(".tally").textContent = `${failing.length} of ${judged.length} fail it`;
  const listed = [...failing, ...cells.filter((cell) => cell.matches(".JE"))];
  if (listed.length > 0) shown.querySelector(".who").append(element("h3", {}, "Who fails it"));
  for (const verdict of new Set(listed.map(verdictOf))) {
    const group = listed.filter((cell) => verdictOf(cell) === verdict);
    const meaning = document.querySelector(`.legend .${verdict}`).parentElement.cloneNode(true);
    const links = group.map((cell) => {
      const properties = { className: "link", onclick: () => openResults(cell) };
      return element("li", {}, element("button", properties, cell.parentElement.cells[0].textContent));
    });
    shown.querySelector(".who").append(element("h4", {}, meaning, ` (${group.length})`), element("ul", {}, ...links));
  }
  show([shown], () => openCase(id));
}

function openStudent({ student, problem }) {
  const row = rows.find((row) => row.cells[0].textContent === student);
  const title = [...header.querySelectorAll(".mark")].find((title) => title.firstChild.textContent === problem);
  if (row) openResults(row.cells[title?.cellIndex ?? 0]);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("button.link")?.dataset;
  if (link?.view) openCase(link.view);
  else if (link?.student) openStudent(link);
});
byId("back").addEventListener("click", () => trail.splice(-2)[0]());
byId("close").addEventListener("click", () => drawer.close());

// A drag that only begins or ends on the backdrop, as a selection may, also counts as a click on it.
let staysOutside = false;
drawer.addEventListener("pointerdown", (event) => (staysOutside = event.target === drawer));
drawer.addEventListener("pointerup", (event) => (staysOutside &&= event.target === drawer));
drawer.addEventListener("click", (event) => event.target === drawer && staysOutside && drawer.close());

// If the first click of a double click has opened the drawer, the second must not act on the drawer.
let wasClosedAtFirstClick = false;
function ignoreSecondClick(event) {
  if (event.type === "mousedown" && event.detail === 1) wasClosedAtFirstClick = !drawer.open;
  if (event.detail < 2 || !wasClosedAtFirstClick || !drawer.open) return;
  event.preventDefault();
  event.stopPropagation();
}
for (const type of ["mousedown", "click"]) document.addEventListener(type, ignoreSecondClick, { capture: true });
