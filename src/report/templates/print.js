// Paper does not scroll, so the grid is printed as several tables, each narrow enough for a sheet.
const PROBLEMS_ON_A_SHEET = 3;
const CASES_ON_A_SHEET = 22;

// Splits the items into as few parts as possible, of about equal size and at most `most` each.
function parts(items, most) {
  const count = Math.ceil(items.length / most);
  const edge = (part) => Math.ceil((part * items.length) / count);
  return Array.from({ length: count }, (_, part) => items.slice(edge(part), edge(part + 1)));
}

function printedTable(caption, titles, shown) {
  const copy = (row) => element("tr", {}, ...titles.map((title) => row.cells[title.cellIndex].cloneNode(true)));
  const heading = element("tr", {}, element("th", { className: "caption", colSpan: titles.length }, caption));
  return element("table", {}, element("thead", {}, heading, copy(header)), element("tbody", {}, ...shown.map(copy)));
}

function preparePrint() {
  const shown = [...body.rows].filter((row) => !row.hidden);
  const whom = shown.length < rows.length ? `, filtered to ${shown.length} of ${rows.length}` : "";
  const labels = [...header.querySelectorAll(".name, .id, .total")];
  const problems = [...header.querySelectorAll(".mark")];
  const tables = parts(problems, PROBLEMS_ON_A_SHEET).map((some) => printedTable(`Marks${whom}`, [...labels, ...some], shown));
  for (const problem of byId("show-cases").checked ? problems : []) {
    const entrants = shown.filter((row) => row.cells[problem.cellIndex].dataset.result);
    for (const cases of parts(caseTitlesAfter(problem), CASES_ON_A_SHEET)) {
      tables.push(printedTable(`Cases of ${problem.firstChild.textContent}${whom}`, [labels[0], problem, ...cases], entrants));
    }
  }
  byId("printed").replaceChildren(...tables);
}

addEventListener("beforeprint", preparePrint);
addEventListener("afterprint", () => byId("printed").replaceChildren());
