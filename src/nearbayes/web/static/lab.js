// The helpers that the script of an interactive lab imports.
import { Unanswered, complain, keepFields, pause, request } from "/static/site.js";

export { recall, remember } from "/static/site.js";

const stale = new Set();

// Call one of the functions that the lab's Python file lists.
export async function act(name, settings, extraSeconds = 0) {
  const body = JSON.stringify(settings);
  return JSON.parse((await request(`${location.pathname}/${name}`, { method: "POST", body, extraSeconds })).text);
}

// Run `task` one at a time. Calls made meanwhile become one more run, so the last one always shows.
// Until a failed task has succeeded, whatever has `data-live` is greyed out.
export function latest(task) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      const error = await task().then(() => null, (error) => error);
      if (error) stale.add(task);
      else stale.delete(task);
      if (error || !stale.size) complain(error?.message);
      document.body.classList.toggle("stale", stale.size > 0);
      if (error instanceof Unanswered) {
        wanted = true;
        await pause(1);
      }
    }
    running = false;
  };
}

// Return a form's inputs by name: sliders as numbers, switches as booleans.
export function values(form) {
  const read = { range: (input) => input.valueAsNumber, checkbox: (input) => input.checked };
  const inputs = [...form.querySelectorAll("input:not([type=radio]), input:checked")];
  return Object.fromEntries(inputs.map((input) => [input.name, read[input.type]?.(input) ?? input.value]));
}

function showSliders() {
  for (const slider of document.querySelectorAll(".slider")) {
    slider.querySelector("output").value = slider.querySelector("input").value;
  }
}

const controls = document.getElementById("controls");
if (controls) keepFields(controls, "controls");
showSliders();
document.addEventListener("input", showSliders);
document.addEventListener("reset", ({ target }) => {
  setTimeout(() => target.dispatchEvent(new Event("input", { bubbles: true })));
});
