// What every page shares. Forms and links work without it; this saves them a reload.
const toast = document.getElementById("toast");

export function complain(message) {
  toast.textContent = message ?? "";
  toast.hidden = !message;
}

// Like fetch, but a refusal throws the server's own words.
export async function request(url, options = {}) {
  const headers = { "X-CSRF": document.body.dataset.csrf, "X-Fetch": "1" };
  const response = await fetch(url, { ...options, headers }).catch(() => {
    throw new Error(toast.dataset.offline);
  });
  if (response.ok || response.status === 409) return response;
  const refusal = await response.json().catch(() => ({ error: toast.dataset.offline }));
  throw new Error(refusal.error);
}

function localiseTimes() {
  const style = { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
  for (const time of document.querySelectorAll("time")) {
    const zone = time.dataset.zone === undefined ? {} : { timeZoneName: "short" };
    time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, { ...style, ...zone });
  }
}

// Replace this page's regions by those of the page in the response.
async function swap(response) {
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const folds = [...document.querySelectorAll("details[id][open]")].map(({ id }) => id);
  for (const region of page.querySelectorAll("[data-region]")) {
    document.getElementById(region.id)?.replaceChildren(...region.childNodes);
  }
  for (const id of folds) document.getElementById(id)?.setAttribute("open", "");
  document.dispatchEvent(new Event("swapped"));
  localiseTimes();
}

let following = false;
async function followGrading() {
  if (following) return;
  following = true;
  for (let pending; (pending = document.querySelector("[data-pending]")); ) {
    try {
      await swap(await request(pending.dataset.pending));
      complain();
    } catch (error) {
      complain(error.message);
      await new Promise((resume) => setTimeout(resume, 2000));
    }
  }
  following = false;
}

async function send(form, submitter) {
  const body = new FormData(form, submitter);
  for (const input of form.querySelectorAll("[data-max-bytes]")) {
    if (input.files[0]?.size > input.dataset.maxBytes) throw new Error(input.dataset.tooLarge);
  }
  const response = await request(form.action, { method: "POST", body });
  await swap(response);
  const target = document.getElementById(response.ok ? form.dataset.swap : "late");
  // Stay in the editor, so that the next fix needs no click.
  if (!response.ok || document.activeElement.tagName !== "TEXTAREA") target.focus({ preventScroll: true });
  target.scrollIntoView({ block: target.offsetHeight > innerHeight ? "start" : "nearest" });
  followGrading();
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (submitter?.dataset.confirm && !confirm(submitter.dataset.confirm)) return event.preventDefault();
  if (!form.dataset.swap) return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  complain();
  await send(form, submitter).catch((error) => complain(error.message));
  form.ariaBusy = "false";
});

// A key presses the control that names it: a choice's letter, or a card's rating.
document.addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
  if (ctrlKey || metaKey || altKey || !/^\w$/.test(key) || target.matches("textarea, [type=text]")) return;
  const control = document.querySelector(`[aria-keyshortcuts="${key.toUpperCase()}"]`);
  control?.focus();
  control?.click();
});

toast.addEventListener("click", () => complain());
localiseTimes();
followGrading();
