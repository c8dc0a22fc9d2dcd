// What every page shares. Forms and links work without it; this saves them a reload.
const toast = document.getElementById("toast");
const PATIENCE_SECONDS = 20;
export const SLOWEST_UPLOAD = 20_000; // bytes a second

export function complain(message) {
  toast.textContent = message ?? "";
  toast.hidden = !message;
}

export const pause = (seconds) => new Promise((resume) => setTimeout(resume, 1000 * seconds));

// The server gave no answer in time, as opposed to refusing. Trying again may help.
export class Unanswered extends Error {
  message = toast.dataset.offline;
}

// Return the status and the text of an answer. A refusal throws the server's own words.
export async function request(url, { extraSeconds = 0, ...options } = {}) {
  const headers = { "X-CSRF": document.body.dataset.csrf, "X-Fetch": "1" };
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), 1000 * (PATIENCE_SECONDS + extraSeconds));
  let refusal;
  try {
    const response = await fetch(url, { ...options, headers, signal: timeout.signal });
    if (response.ok || response.status === 409) return { ok: response.ok, text: await response.text() };
    refusal = await response.json();
  } catch {
    throw new Unanswered();
  } finally {
    clearTimeout(timer);
  }
  throw new Error(refusal.error);
}

export function localiseTimes() {
  const style = { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
  for (const time of document.querySelectorAll("time[datetime]")) {
    const zone = time.dataset.zone === undefined ? {} : { timeZoneName: "short" };
    time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, { ...style, ...zone });
  }
}

// Replace this page's regions by those of an answer. The event names the form that was sent, if any.
export function swap({ text }, form) {
  const page = new DOMParser().parseFromString(text, "text/html");
  const folds = [...document.querySelectorAll("details[id][open]")].map(({ id }) => id);
  for (const region of page.querySelectorAll("[data-region]")) {
    const isIdleOutput = region.id === "output" && !region.hasChildNodes();
    if (!isIdleOutput) document.getElementById(region.id)?.replaceChildren(...region.childNodes);
  }
  for (const id of folds) document.getElementById(id)?.setAttribute("open", "");
  document.dispatchEvent(new CustomEvent("swapped", { detail: form }));
  localiseTimes();
}

// Scroll no farther than it takes to bring the element's first lines on screen.
export function reveal(element) {
  const { top, height } = element.getBoundingClientRect();
  const below = top + Math.min(height, 150) - innerHeight;
  if (top < 0) scrollBy(0, top - 16);
  else if (below > 0) scrollBy(0, below + 16);
}

// Each call takes over from the last, so that a new score never waits behind an older request.
let follower = 0;
async function followGrading() {
  const mine = ++follower;
  let failed = false;
  for (let pending; mine === follower && (pending = document.querySelector("[data-pending]")); ) {
    try {
      const answer = await request(pending.dataset.pending, { extraSeconds: 30 });
      if (mine !== follower) return;
      if (answer.text && pending.isConnected) swap(answer); // or else a newer answer has come meanwhile
      if (failed) complain();
      failed = false;
    } catch (error) {
      complain(error.message);
      failed = true;
      await pause(2);
    }
  }
}

async function send(form, submitter) {
  const body = new FormData(form, submitter);
  const chooser = form.querySelector("[data-max-bytes]");
  const files = [...(chooser?.files ?? [])];
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  if (bytes > chooser?.dataset.maxBytes) throw new Error(chooser.dataset.tooLarge);
  // A browser will not read a file that was saved again after it was chosen.
  await Promise.all(files.map((file) => file.arrayBuffer())).catch(() => {
    chooser.value = "";
    throw new Error(chooser.dataset.changed);
  });
  const answer = await request(form.action, { method: "POST", body, extraSeconds: bytes / SLOWEST_UPLOAD });
  if (chooser && answer.ok) chooser.value = "";
  swap(answer, answer.ok ? form : undefined);
  const target = document.getElementById(answer.ok ? form.dataset.swap : "late");
  // Stay in the editor, so that the next fix needs no click.
  if (!answer.ok || document.activeElement.tagName !== "TEXTAREA") target.focus({ preventScroll: true });
  reveal(target);
  followGrading();
}

// Signing out erases the drafts in this browser, so its question names them.
function question(form, submitter) {
  const drafts = form.getAttribute("action") === "/signout" ? Object.keys(localStorage) : [];
  const names = drafts.filter((key) => key.startsWith("nearbayes/")).map((key) => key.split("/").at(-1));
  return [submitter.dataset.confirm, ...new Set(names)].join("\n");
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented) return;
  if (submitter?.dataset.confirm && !confirm(question(form, submitter))) return event.preventDefault();
  if (!form.dataset.swap) return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  complain();
  await send(form, submitter).catch((error) => complain((error instanceof Unanswered && form.dataset.unanswered) || error.message));
  form.ariaBusy = "false";
});

// A key presses the control that names it: a choice's letter, or a card's rating.
document.addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey, isComposing }) => {
  if (ctrlKey || metaKey || altKey || isComposing || !/^\w$/.test(key)) return;
  if (target.matches("textarea, [type=text], [type=number]")) return;
  const control = document.querySelector(`[aria-keyshortcuts="${key.toUpperCase()}"]`);
  control?.focus();
  control?.click();
});

// `remember` and `recall` keep a value for this person in this tab, across a reload, a link or a change of language.
const keyOf = (name) => `page:${document.body.dataset.user}:${location.pathname}/${name}`;

export function remember(name, value) {
  try {
    sessionStorage.setItem(keyOf(name), JSON.stringify(value));
  } catch {
    // The browser forbids storage.
  }
}

export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(keyOf(name)));
  } catch {
    return null;
  }
}

// Keep what is entered into a form until it is sent. A form with `data-keep` has this, under that name.
export function keepFields(form, name) {
  const fields = [...form.querySelectorAll("textarea, select, input:not([type=hidden], [type=file])")];
  const property = ({ type }) => (["checkbox", "radio"].includes(type) ? "checked" : "value");
  const kept = recall(name);
  if (kept?.length === fields.length) fields.forEach((field, n) => (field[property(field)] = kept[n]));
  form.addEventListener("input", () => remember(name, fields.map((field) => field[property(field)])));
  addEventListener("submit", (event) => event.target === form && !event.defaultPrevented && remember(name, null));
}
for (const form of document.querySelectorAll("form[data-keep]")) keepFields(form, form.dataset.keep);

// The other language opens the address as it is now: with its section, and without what a script has used up.
const otherLanguage = document.querySelector("#language[href^='?']");
for (const type of ["pointerdown", "click"]) {
  otherLanguage?.addEventListener(type, () => {
    const address = new URL(location);
    address.searchParams.set("lang", new URL(otherLanguage.href).searchParams.get("lang"));
    otherLanguage.href = address;
  });
}

toast.addEventListener("click", () => complain());
localiseTimes();
followGrading();
