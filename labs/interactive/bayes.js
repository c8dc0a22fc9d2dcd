// Shows what bayes.py derives.
import { act, latest, values } from "/static/lab.js";

const $ = (id) => document.getElementById(id);
const controls = $("controls");

function noteFor({ email, smoothed }) {
  if (email.includes("meeting")) return smoothed ? "rescued" : "zero";
  if (email.includes("quantum")) return "dropped";
  return smoothed ? "idle" : "";
}

const update = latest(async () => {
  const inputs = values(controls);
  const { steps, spam, percents } = await act("derive", inputs);
  for (const [name, lines] of Object.entries(steps)) $(name).innerHTML = lines.join("");
  [$("spam").textContent, $("ham").textContent] = percents;
  $("share").style.width = `${100 * spam}%`;
  for (const note of document.querySelectorAll("[data-note]")) {
    note.hidden = note.dataset.note !== noteFor(inputs);
  }
});

controls.addEventListener("input", update);
update();
