// The marking page's keys and running total. What is entered stays in this tab until it is saved.
const form = document.getElementById("mark");
const keyOf = (student) => `nearbayes/marking/${document.body.dataset.user}/${form.getAttribute("action")}/${form.task.value}/${student}`;
const key = keyOf(form.student.value);
const ticks = [...form.querySelectorAll("[name=item]")];
const boxes = [form.score, form.bonus, form.comment];
const showRestored = (shown) => form.querySelectorAll("[data-restored]").forEach((part) => (part.hidden = !shown));

function showTotal() {
  const ticked = ticks.filter((tick) => tick.checked);
  const [score, bonus] = boxes.map((box) => Number(box.value.normalize("NFKC").replace(",", ".")));
  const total = Math.max(ticked.reduce((sum, tick) => sum + Number(tick.dataset.points), score), 0) + bonus;
  const isGiven = (ticked.length || form.score.value.trim()) && Number.isFinite(total);
  form.querySelector("output").value = isGiven ? +total.toFixed(2) : "–";
}

form.addEventListener("input", () => {
  showTotal();
  sessionStorage.setItem(key, new URLSearchParams(new FormData(form)));
});
form.addEventListener("reset", () => {
  sessionStorage.removeItem(key);
  showRestored(false);
  setTimeout(showTotal);
});

// site.js moves to the control that a key names. The key must not be typed there as well.
document.addEventListener("keydown", (event) => {
  const { key, target, ctrlKey, metaKey, altKey, isComposing, repeat } = event;
  if (isComposing) return;
  if (key === "Escape") target.blur();
  if (key === "Enter" && (target === document.body || (target.form === form && (ctrlKey || metaKey)))) {
    event.preventDefault();
    if (!repeat) form.requestSubmit(form.querySelector("button:not([type])"));
  }
  if (/^[sca]$/i.test(key) && !(ctrlKey || metaKey || altKey || target.matches("textarea, [type=text]"))) event.preventDefault();
});

const address = new URL(location);
sessionStorage.removeItem(keyOf(address.searchParams.get("saved")));
address.searchParams.delete("saved");
history.replaceState(null, "", address);
if (sessionStorage.getItem(key)) {
  const draft = new URLSearchParams(sessionStorage.getItem(key));
  for (const tick of ticks) tick.checked = draft.getAll("item").includes(tick.value);
  for (const box of boxes) box.value = draft.get(box.name);
  form.bonus.closest("details").open ||= Boolean(form.bonus.value);
  showRestored(true);
}
showTotal();
