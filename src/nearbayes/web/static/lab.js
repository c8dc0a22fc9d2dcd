// What the script of an interactive lab needs.
import { complain, request } from "/static/site.js";

// Call one of the functions that the lab's Python file lists.
export async function act(name, settings) {
  const url = `${location.pathname}/${name}`;
  return (await request(url, { method: "POST", body: JSON.stringify(settings) })).json();
}

// Run `task` one at a time. Calls made meanwhile become one more run, so the last one always shows.
export function latest(task) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      await task().then(() => complain(), (error) => complain(error.message));
    }
    running = false;
  };
}

// A form's inputs by name: sliders as numbers, switches as booleans.
export function values(form) {
  const read = { range: (input) => input.valueAsNumber, checkbox: (input) => input.checked };
  const inputs = [...form.querySelectorAll("input:not([type=radio]), input:checked")];
  return Object.fromEntries(inputs.map((input) => [input.name, read[input.type]?.(input) ?? input.value]));
}

document.addEventListener("input", () => {
  for (const slider of document.querySelectorAll(".slider")) {
    slider.querySelector("output").value = slider.querySelector("input").value;
  }
});
document.addEventListener("reset", ({ target }) => {
  setTimeout(() => target.dispatchEvent(new Event("input", { bubbles: true })));
});
