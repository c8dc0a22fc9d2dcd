// Keeps the draft of a written answer, and previews its formulas.
import { keepDrafts, savedCode } from "/static/drafts.js";
import { pause, request } from "/static/site.js";

const form = document.getElementById("answer");
const preview = document.getElementById("preview");

form.text.addEventListener("input", async () => {
  const text = form.text.value;
  await pause(0.5);
  if (text !== form.text.value) return;
  const body = new URLSearchParams({ text });
  const answer = text !== savedCode() && (await request(form.dataset.preview, { method: "POST", body }).catch(() => null));
  if (text !== form.text.value) return;
  preview.hidden = !answer;
  preview.lastElementChild.innerHTML = answer?.text ?? "";
});

// The server trims an answer. Without this, the spaces would stay behind as a draft.
form.addEventListener("submit", () => {
  form.text.value = form.text.value.trim();
  form.text.dispatchEvent(new Event("input"));
});
keepDrafts(form.text);
