// Saves each reply to a graded quiz as it is given. Without this script, the Save button does it.
import { Unanswered, complain, pause, request } from "./site.js";

const form = document.getElementById("paper");
const status = document.getElementById("saved");
const questions = [...form.querySelectorAll("[data-question]")];
let changed = false;
let saving = false;
let pressed = null;

async function save() {
  const body = new URLSearchParams(new FormData(form));
  const { text } = await request(form.action, { method: "POST", body, keepalive: true });
  const answer = JSON.parse(text);
  for (const question of questions) {
    const id = question.dataset.question;
    const inputs = [...question.querySelectorAll("[name^='reply/']")];
    const sent = body.getAll(`reply/${id}`).join(",").trim();
    const stored = Object.hasOwn(answer.replies, id) ? answer.replies[id] : "";
    // Show what another tab has saved, unless this reply has been changed again meanwhile.
    const adopts = stored !== sent && new FormData(form).getAll(`reply/${id}`).join(",").trim() === sent;
    for (const input of adopts ? inputs : []) {
      if (input.type === "text") input.value = stored;
      else input.checked = stored.split(",").includes(input.value);
    }
    form.elements[`was/${id}`].value = adopts ? stored : sent;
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

async function keepSaving() {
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
  pressed?.click();
  pressed = null;
}

form.addEventListener("input", keepSaving);

// A button waits for the replies to be saved, or leaving the page while offline would lose them.
form.addEventListener("submit", (event) => {
  if (!saving) return;
  event.preventDefault();
  pressed = event.submitter;
});

// Wait for the click that moved the focus to end, or the message would move its target.
form.addEventListener("focusout", () => setTimeout(showProblems, 300));
addEventListener("beforeunload", (event) => saving && event.preventDefault());
