// Keeps a page up to date, counts down to deadlines, and sends forms without losing what was typed.
// Every page also works without this script.

const RETRY_MS = 2000;
const SOON_MS = 5 * 60_000;
// Countdowns follow the server's clock, since the clock of this computer may be wrong.
const clockOffset = Number(document.body.dataset.rendered) - Date.now();
export const byId = (id) => document.getElementById(id);
const parse = (html) => new DOMParser().parseFromString(html, "text/html");

// When the server made what the page now shows.
let rendered = document.body.dataset.rendered;
// The HTML that the server last sent for each live part, by the part's ID.
const received = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.innerHTML]));

function isBeingEdited(part) {
  const isEdited = (field) => field.value !== field.defaultValue || field === document.activeElement;
  return part.matches("[aria-busy=true], :has([aria-busy=true])") || [...part.querySelectorAll("textarea, input:not([type=hidden])")].some(isEdited);
}

// Replaces a part's content, and keeps the keyboard's focus on the same control.
function replace(part, fresh) {
  const controls = () => [...part.querySelectorAll("a, button, select, summary, [tabindex]")];
  const nameOf = (control) => `${control.tagName} ${control.href ?? control.value ?? control.textContent}`;
  const focused = controls().find((control) => control === document.activeElement);
  const scrolled = part.querySelector(".scroll")?.scrollLeft;
  received.set(part.id, fresh.innerHTML);
  part.replaceChildren(...fresh.childNodes);
  if (scrolled) part.querySelector(".scroll")?.scrollTo(scrolled, 0);
  if (focused) controls().find((control) => nameOf(control) === nameOf(focused))?.focus({ preventScroll: true });
}

function show(page) {
  if (page.body.dataset.account !== document.body.dataset.account) return showSignedOut();
  if (Number(page.body.dataset.rendered) < Number(rendered)) return;
  rendered = page.body.dataset.rendered;
  for (const part of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(part.id);
    if (fresh && fresh.innerHTML !== received.get(part.id) && !isBeingEdited(part)) replace(part, fresh);
  }
  showTimeLeft();
  document.dispatchEvent(new Event("updated"));
}

function showSignedOut() {
  byId("signed-out").hidden = false;
  byId("signed-out").querySelector("a").search = new URLSearchParams({ next: location.pathname });
  events?.close();
}

let isRefreshing = false;
let isOutOfDate = false;
export async function refresh() {
  isOutOfDate = true;
  if (isRefreshing) return;
  isRefreshing = true;
  while (isOutOfDate) {
    isOutOfDate = false;
    const response = await fetch(location.pathname + location.search).catch(() => null);
    const html = await response?.text().catch(() => null);
    byId("offline").hidden = Boolean(html) && response.status < 500;
    if (html && response.ok) show(parse(html));
  }
  isRefreshing = false;
}

// A browser opens only six connections to one server, so a page listens only while it can be seen.
let events;
function listen() {
  events?.close();
  if (document.hidden || !byId("signed-out").hidden) return;
  const own = (events = new EventSource(`/events?${new URLSearchParams({ page: location.pathname, since: rendered })}`));
  own.onmessage = refresh;
  own.onopen = () => (byId("offline").hidden = true);
  own.onerror = () => {
    own.close();
    setTimeout(() => events === own && refresh().then(listen), RETRY_MS * Math.random());
  };
}

function inWords(milliseconds) {
  const seconds = Math.ceil(milliseconds / 1000);
  const [days, hours, minutes] = [seconds / 86400, (seconds / 3600) % 24, (seconds / 60) % 60].map(Math.floor);
  if (days > 0) return `${days} d ${hours} h`;
  if (hours > 0) return `${hours} h ${minutes} min`;
  return minutes > 0 ? `${minutes} min ${seconds % 60} s` : `${seconds} s`;
}

function showTimeLeft() {
  let hasPassed = false;
  for (const element of document.querySelectorAll("[data-until]")) {
    const left = Number(element.dataset.until) - (Date.now() + clockOffset);
    element.textContent = left > 0 ? `(${inWords(left)} left)` : "";
    element.classList.toggle("soon", left < SOON_MS);
    hasPassed ||= left < 0;
  }
  return hasPassed;
}

// Pasted code is kept for this tab only, because the next student may use the same computer.
const upload = byId("upload");
if (upload) {
  const { code, file, problem } = upload.elements;
  const key = `${document.body.dataset.account} ${problem.value}`;
  code.value ||= sessionStorage.getItem(key) ?? "";
  code.oninput = () => sessionStorage.setItem(key, code.value);
  code.ondragover = (event) => event.dataTransfer.types.includes("Files") && event.preventDefault();
  code.ondrop = (event) => {
    if (event.dataTransfer.files.length === 0) return;
    event.preventDefault();
    file.files = event.dataTransfer.files;
  };
  upload.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) upload.requestSubmit();
  };
}

// The code that was submitted last. It stays in the box for the next attempt, but gives way to a file.
let submittedCode = null;
function uploadBody(data) {
  const size = data.getAll("file").reduce((sum, file) => sum + file.size, 0);
  const max = Number(upload.dataset.maxBytes);
  if (size > max) throw new RangeError(`An upload may hold at most ${max / 2 ** 20} MiB. Submit only your source files.`);
  if (upload.elements.file.files.length > 0 && upload.elements.code.value === submittedCode) data.delete("code");
  return data;
}

async function send(form, button) {
  const data = new FormData(form, button);
  const body = form === upload ? uploadBody(data) : new URLSearchParams(data);
  const response = await fetch(form.getAttribute("action"), { method: "POST", body, headers: { accept: "application/json" } });
  if (!response.ok) {
    const refusal = await response.json().catch(() => ({ message: `The server answered ${response.status}. Try again.` }));
    throw new RangeError(refusal.message);
  }
  if (form === upload) {
    submittedCode = upload.elements.code.value;
    // A browser would send a chosen file as it was, or fail, after the student has edited it.
    upload.elements.file.value = "";
    show(parse(await response.text()));
    byId("latest").scrollIntoView({ block: "nearest" });
  } else if (!response.redirected) {
    byId("content").replaceChildren(...parse(await response.text()).getElementById("content").childNodes);
    byId("content").focus();
    scrollTo(0, 0);
  } else if (response.url === location.href.split("#")[0]) {
    form.reset();
    location.reload();
  } else {
    location.assign(response.url);
  }
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.id === "sign-out") sessionStorage.clear();
  const error = form.querySelector(".error");
  if (!error) return;
  event.preventDefault();
  const warning = event.submitter?.dataset.confirm;
  if (form.ariaBusy === "true" || (warning && !confirm(warning))) return;
  [form.ariaBusy, error.textContent] = ["true", ""];
  const noAnswer = "The server did not answer, so this may not have been saved. Check whether it was, and try again.";
  await send(form, event.submitter).catch((cause) => (error.textContent = cause instanceof RangeError ? cause.message : noAnswer));
  form.ariaBusy = "false";
});

document.addEventListener("visibilitychange", listen);
// A part is not replaced while one of its fields has the focus, so it may have missed an update.
document.addEventListener("focusout", (event) => event.target.matches("[data-live] :is(input, textarea)") && setTimeout(refresh, 300));
setInterval(() => showTimeLeft() && !document.hidden && byId("signed-out").hidden && refresh(), 1000);
showTimeLeft();
listen();
