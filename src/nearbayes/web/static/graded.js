// Saves each reply to a graded quiz as it is given. Without this script, the Save button does it.
import { Unanswered, complain, pause, request } from "./site.js";

const form = document.getElementById("paper");
const status = document.getElementById("saved");
const questions = [...form.querySelectorAll("[data-question]")];
const shown = (id) => new FormData(form).getAll(`reply/${id}`).join(",").trim();
const was = (id) => form.elements[`was/${id}`];
const ids = questions.map((question) => question.dataset.question);
let stored = new Map(ids.map((id) => [id, was(id).value]));
let sent = 0;
let unanswered = 0;
let pressed = null;

// Each change is sent at once. If it waited for the last answer, a slow server would make it late.
async function save() {
  const body = new URLSearchParams(new FormData(form));
  const number = ++sent;
  for (const id of ids) was(id).value = shown(id);
  status.textContent = status.dataset.unsaved;
  unanswered += 1;
  let answer;
  let again = false;
  try {
    answer = JSON.parse((await request(form.action, { method: "POST", body, keepalive: true })).text);
    stored = new Map(Object.entries(answer.replies));
    setCountdown(answer.seconds);
  } catch (error) {
    complain(error.message);
    again = error instanceof Unanswered;
    if (again) await pause(2);
    for (const id of ids) if (body.get(`was/${id}`) !== body.getAll(`reply/${id}`).join(",").trim()) was(id).value = stored.get(id) ?? "";
  }
  unanswered -= 1;
  if (unanswered && !again) return;
  // An answer that was overtaken says nothing of the later changes.
  if (again || (answer && number !== sent)) return save();
  if (answer) show(answer);
  pressed?.click();
  pressed = null;
}

// Show the paper as it is stored, with whatever another tab has saved.
function show(answer) {
  for (const question of questions) {
    const id = question.dataset.question;
    const reply = stored.get(id) ?? "";
    if (was(id).value !== shown(id)) continue;
    for (const input of reply === shown(id) ? [] : question.querySelectorAll("[name^='reply/']")) {
      if (input.type === "text") input.value = reply;
      else input.checked = reply.split(",").includes(input.value);
    }
    was(id).value = reply;
    question.querySelector("[data-problem]").textContent = Object.hasOwn(answer.problems, id) ? answer.problems[id] : "";
  }
  if (ids.some((id) => was(id).value !== shown(id))) return;
  status.textContent = answer.status;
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

// The server says how many seconds are left, so this clock need only tell how many have passed.
const countdown = document.getElementById("countdown");
let ends = Infinity;

function setCountdown(seconds) {
  if (countdown) ends = seconds === null ? Infinity : Date.now() + 1000 * seconds;
}

// At zero the page is loaded again: the paper has been handed in, or staff have given more time.
// If a reply came too late, the page stays, so that the student can read that.
function tick() {
  const left = Math.max(Math.ceil((ends - Date.now()) / 1000), 0);
  countdown.textContent = left === Infinity ? "–" : `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  countdown.parentElement.classList.toggle("warn", left <= 60);
  if (left || status.textContent === status.dataset.unsaved) setTimeout(tick, 250);
  else location.reload();
}

if (countdown) {
  setCountdown(Number(countdown.dataset.seconds));
  tick();
  // Saving nothing brings any more minutes that staff have given.
  setInterval(() => unanswered || save(), 60_000);
}

form.addEventListener("input", save);

// A button waits for the replies to be saved, or leaving the page while offline would lose them.
form.addEventListener("submit", (event) => {
  if (!unanswered) return;
  event.preventDefault();
  pressed = event.submitter;
});

// Wait for the click that moved the focus to end, or the message would move its target.
form.addEventListener("focusout", () => setTimeout(showProblems, 300));
addEventListener("beforeunload", (event) => unanswered && event.preventDefault());
