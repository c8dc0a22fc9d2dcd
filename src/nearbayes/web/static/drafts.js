// Keeps what was typed and not submitted. Text that differs from the server's is a draft.
//
// The newest draft of any tab is in localStorage, and this tab's own in sessionStorage. A draft that
// anything but typing replaces goes into a list of earlier drafts first.
import { localiseTimes } from "/static/site.js";

const MAX_EARLIER = 30;

export const savedCode = () => document.querySelector("#saved input").value.replaceAll("\r\n", "\n");

export function keepDrafts(area) {
  const key = `nearbayes/${area.dataset.draft}`;
  const earlierKey = `nearbayes/earlier/${area.dataset.draft}`;
  const [drafted, replaced, unkept, list] = ["drafted", "replaced", "unkept", "earlier"].map((name) =>
    area.form.querySelector(`[data-${name}]`),
  );
  let saved = savedCode();
  let written = null; // what this tab last put into localStorage, or took from there
  let undone = null;

  // A browser may forbid storage, or have none left.
  function stored(work) {
    try {
      return work();
    } catch {
      unkept.hidden = false;
      return null;
    }
  }

  const earlier = () => JSON.parse(localStorage.getItem(earlierKey)) ?? [];

  function setAside(code) {
    const others = earlier().filter((draft) => draft.code !== code);
    localStorage.setItem(earlierKey, JSON.stringify([{ code, at: Date.now() }, ...others].slice(0, MAX_EARLIER)));
    showEarlier();
  }

  // Each draft is named by the line that the fewest other versions share, and unfolds to all its text.
  function showEarlier() {
    const drafts = earlier();
    const versions = [saved, ...drafts.map(({ code }) => code)].map((code) => new Set(code.split("\n")));
    const sharing = (line) => versions.filter((lines) => lines.has(line)).length;
    const rows = drafts.map(({ code, at }) => {
      const lines = code.split("\n").filter((line) => line.trim());
      const rarest = lines.reduce((best, line) => (sharing(line) < sharing(best) ? line : best), lines[0] ?? "");
      const row = list.querySelector("template").content.cloneNode(true);
      row.querySelector("time").dateTime = new Date(at).toISOString();
      row.querySelector("code").textContent = rarest.trim().slice(0, 100);
      row.querySelector("pre").textContent = code;
      row.querySelector("button").addEventListener("click", () => replace(code));
      return row;
    });
    list.querySelector("ul").replaceChildren(...rows);
    list.hidden = !rows.length;
    localiseTimes();
  }

  function save() {
    const [code, shared] = [area.value, localStorage.getItem(key)];
    const isOthers = ![null, written, code, saved].includes(shared);
    unkept.hidden = true;
    if (code === saved) {
      sessionStorage.removeItem(key);
      if (!isOthers) localStorage.removeItem(key);
      written = null;
      return;
    }
    if (isOthers) setAside(shared);
    localStorage.setItem(key, (written = code));
    sessionStorage.setItem(key, code);
  }

  function replace(code) {
    const before = area.value;
    const hadDraft = before !== saved && before !== code;
    if (hadDraft) stored(() => setAside(before));
    area.value = code;
    area.dispatchEvent(new Event("input"));
    if (hadDraft) [undone, replaced.hidden] = [before, false];
  }

  area.addEventListener("input", () => {
    drafted.hidden = area.value === saved;
    replaced.hidden = true;
    stored(save);
  });
  // Only an upload from this page puts its code over a draft. Without one, follow the server.
  document.addEventListener("swapped", ({ detail: form }) => {
    const [before, now] = [saved, savedCode()];
    const uploaded = form?.querySelector("[type=file]");
    if (!uploaded && now === before) return;
    const hadDraft = area.value !== before;
    saved = now;
    if (!hadDraft) area.value = now;
    if (uploaded) replace(now);
    else area.dispatchEvent(new Event("input"));
  });
  drafted.querySelector("button").addEventListener("click", () => replace(saved));
  replaced.querySelector("button").addEventListener("click", () => replace(undone));
  addEventListener("storage", (event) => event.key === earlierKey && showEarlier());
  addEventListener("beforeunload", (event) => !unkept.hidden && area.value !== saved && event.preventDefault());

  // What was typed before this script had loaded takes the place of a draft, as opened code does.
  const wanted = "opened" in area.dataset || area.value !== area.defaultValue ? area.value : null;
  const draft = stored(() => sessionStorage.getItem(key) ?? (written = localStorage.getItem(key)));
  area.value = draft ?? saved;
  stored(showEarlier);
  replace(wanted ?? area.value);
  if ("opened" in area.dataset) history.replaceState(null, "", location.pathname);
}
