// The page for marking one student: its keys, the chosen line, and saving each change at once.
import { byId, refresh } from "./site.js";

const RETRY_MS = 1000;
const TIMEOUT_MS = 15_000;
const PRESENCE_MS = 15_000;
const panel = byId("panel");
const { url, account, version } = panel.dataset;
const tab = (sessionStorage.tab ??= String(Math.random()));
const all = (selector) => [...document.querySelectorAll(selector)];

// Sends one action. Throws a RangeError if the server refuses it, and another error if it may work later.
async function post(fields) {
  const body = new URLSearchParams({ account, version, tab, reply: "json", ...fields });
  const response = await fetch(url, { method: "POST", body, headers: { accept: "application/json" }, signal: AbortSignal.timeout(TIMEOUT_MS) });
  const answer = await response.json();
  if (response.ok) return answer;
  throw new (response.status >= 500 || [401, 408, 429].includes(response.status) ? Error : RangeError)(answer.message, { cause: response.status });
}

function showState(state, error) {
  byId("save-state").textContent = state;
  byId("save-state").className = error ? "trouble" : "fine";
  byId("save-error").textContent = error;
}

// Changes are sent one after another. One that gets no answer is sent again until it gets one.
let lastSave = Promise.resolve();
let unsaved = 0;
// The message of a refused change. It stays until the marker makes a new change.
let refusal = "";
const undoable = [];

// `fieldsOf` is called when the change's turn has come. Resolves to the answer, or to null if it is refused.
function save(fieldsOf) {
  if (unsaved++ === 0) refusal = "";
  if (!byId("save-error").textContent || unsaved === 1) showState("Saving…", "");
  return (lastSave = lastSave.then(async () => {
    const fields = fieldsOf();
    let answer = fields ? undefined : null;
    while (answer === undefined) {
      answer = await post(fields).catch(async (error) => {
        if (error instanceof RangeError) return (refusal = error.message), null;
        showState("Not saved", `${error.cause ? error.message : "The server does not answer."} Keep this page open; it keeps trying.`);
        await new Promise((wake) => setTimeout(wake, RETRY_MS));
      });
    }
    if (answer?.saved.action && fields.action !== "undo") undoable.push(answer.saved.action);
    unsaved -= 1;
    showState(refusal ? "Not saved" : unsaved > 0 ? "Saving…" : "Saved", refusal);
    if (fields?.action !== "next") setTimeout(refresh);
    return answer;
  }));
}

async function saveField(field) {
  const { value } = field;
  if (value === (field.sent ?? field.defaultValue)) return;
  [field.sent, field.ariaBusy] = [value, "true"];
  const answer = await save(() => ({ action: "set", subject: field.dataset.subject, value, seen: field.dataset.seen }));
  field.ariaBusy = "false";
  if (answer) {
    field.dataset.seen = answer.saved.revision ?? 0;
    if (field.value === value) field.defaultValue = value;
  } else {
    // The field goes back to the stored value, which the next update brings.
    [field.value, field.sent] = [field.defaultValue ?? "", undefined];
    field.blur();
  }
}

// Does not leave the page if a change before it was refused.
async function goToNext() {
  const answer = await save(() => !refusal && { action: "next" });
  if (answer) location.assign(answer.url);
}

// The chosen line, as its file's name and its number, or null for the whole submission.
let place = null;
const placeOf = (item) => ({ file: item.closest("details").querySelector("summary").textContent, line: String([...item.parentNode.children].indexOf(item) + 1) });
function chosenItem() {
  const listing = all("#source details").find((file) => file.querySelector("summary").textContent === place?.file);
  return listing?.querySelector("ol").children[place.line - 1];
}

function choose(item) {
  place = item ? placeOf(item) : null;
  all("#source [aria-current]").forEach((old) => old.removeAttribute("aria-current"));
  item?.setAttribute("aria-current", "true");
  byId("target").textContent = place ? `line ${place.line} of ${place.file}` : "the whole submission";
}

function moveChoice(step) {
  const items = all("#source li");
  choose(items[Math.min(Math.max(items.indexOf(chosenItem()) + step, 0), items.length - 1)]);
  chosenItem()?.scrollIntoView({ block: "nearest" });
}

function toggleComment(comment) {
  const { file, line } = place ?? { file: "", line: "" };
  const isGiven = all("[data-action=take-back]").some(({ dataset }) => dataset.comment === comment && dataset.file === file && dataset.line === line);
  save(() => ({ action: isGiven ? "take-back" : "give", comment, file, line }));
}

const writeComment = () => byId("new-comment").elements.text.focus();
const emptyRubricField = () => all("input.rubric").find((field) => field.value === "");

byId("new-comment").onsubmit = async (event) => {
  event.preventDefault();
  const form = event.target;
  const typed = Object.fromEntries(new FormData(form));
  const fields = { action: "give", ...typed, ...place };
  form.reset();
  document.activeElement.blur();
  if (!(await save(() => fields))) for (const [name, value] of Object.entries(typed)) form.elements[name].value ||= value;
};
byId("next").onclick = goToNext;
byId("source").onclick = (event) => {
  const item = event.target.closest("li");
  if (!item || !getSelection().isCollapsed) return;
  choose(item === chosenItem() ? null : item);
  if (place) writeComment();
};
panel.onchange = ({ target }) => target.dataset.subject && saveField(target);
panel.onclick = (event) => {
  const data = event.target.closest("button")?.dataset;
  if (data?.action) save(() => ({ ...data }));
  else if (data?.comment) toggleComment(data.comment);
};

// Keys are told by their place on the keyboard, so that they also work while it is set to Hangul.
const KEYS = {
  KeyJ: () => moveChoice(1),
  KeyK: () => moveChoice(-1),
  KeyC: writeComment,
  KeyN: goToNext,
  KeyU: () => save(() => undoable.length > 0 && { action: "undo", undone: undoable.pop() }),
};

document.addEventListener("keydown", (event) => {
  const { target, key, code } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (key === "Escape") return target.matches("input") ? target.blur() : choose(null);
  if (key === "Enter" && target.matches("input.rubric") && target.value !== "") {
    saveField(target);
    return emptyRubricField() ? emptyRubricField().focus() : goToNext();
  }
  if (target.matches("input, select, textarea")) return;
  // The digit is then typed into the field.
  if (/^\d$/.test(key)) {
    const field = emptyRubricField() ?? all("input.rubric")[0];
    field?.focus();
    return field?.select();
  }
  const comment = all("[data-key]").find(({ dataset }) => code === `Key${dataset.key.toUpperCase()}`)?.dataset.comment;
  const action = comment ? () => toggleComment(comment) : KEYS[code];
  if (!action || (event.repeat && !["KeyJ", "KeyK"].includes(code))) return;
  event.preventDefault();
  action();
});

document.addEventListener("updated", () => {
  choose(chosenItem());
  const hasNewFiles = byId("summary").querySelector("[data-version]").dataset.version !== version;
  if (hasNewFiles && unsaved === 0) showState("", "This student has new files. Load the page again before you mark them.");
});
addEventListener("beforeunload", (event) => {
  if (unsaved > 0 || all("input[data-subject]").some((field) => field.value !== (field.sent ?? field.defaultValue))) event.preventDefault();
});

const reportPresence = () => document.hidden || post({ action: "visit" }).catch(() => {});
setInterval(reportPresence, PRESENCE_MS);
reportPresence();
panel.dataset.ready = "true";
