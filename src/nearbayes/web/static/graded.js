// Saves each reply to a graded quiz as it is given. Without this script, the Save button does it.
import { Unanswered, complain, pause, request } from "./site.js";

const form = document.getElementById("paper");
const status = document.getElementById("saved");
const questions = [...form.querySelectorAll("[data-question]")];
let changed = false;
let saving = false;

async function save() {
  const body = new URLSearchParams(new FormData(form));
  const { text } = await request(form.action, { method: "POST", body, keepalive: true });
  const answer = JSON.parse(text);
  for (const question of questions) {
    const id = question.dataset.question;
    form.elements[`was/${id}`].value = body.getAll(`reply/${id}`).join(",").trim();
    const problem = question.querySelector("[data-problem]");
    problem.textContent = Object.hasOwn(answer.problems, id) ? answer.problems[id] : "";
  }
  if (!changed) status.textContent = answer.status;
  showProblems();
  complain();
}

// A number that is still being typed is not a typo yet.
function showProblems() {
  for (const question of questions) {
    const problem = question.querySelector("[data-problem]");
    problem.hidden = !problem.textContent || (problem.hidden && question.matches(":focus-within"));
  }
}

form.addEventListener("input", async () => {
  changed = true;
  status.textContent = status.dataset.unsaved;
  if (saving) return;
  saving = true;
  while (changed) {
    changed = false;
    await save().catch(async (error) => {
      complain(error.message);
      if (!(error instanceof Unanswered)) return;
      changed = true;
      await pause(2);
    });
  }
  saving = false;
});

// Wait for the click that moved the focus to end, or the message would move its target.
form.addEventListener("focusout", () => setTimeout(showProblems, 300));
addEventListener("beforeunload", (event) => saving && !form.dataset.sent && event.preventDefault());
addEventListener("submit", (event) => (form.dataset.sent = event.defaultPrevented ? "" : "yes"));
