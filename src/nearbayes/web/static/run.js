// The editor's Run and Stop buttons.
import { linkLines } from "/static/editor.js";
import { Unanswered, complain, pause, request, reveal, swap } from "/static/site.js";

const [run, stop] = ["[data-run]", "[data-stop]"].map((button) => document.querySelector(button));
const output = document.getElementById("output");
const running = () => output.querySelector("[data-running]")?.dataset.running;
let latest = 0;
let ranCode = "";

function show(answer) {
  swap(answer);
  stop.hidden = !running();
  for (const printed of output.querySelectorAll("pre")) if (running()) printed.scrollTop = printed.scrollHeight;
}

// The server stops a person's earlier run, so a second press needs only to stop following it.
async function start() {
  const mine = ++latest;
  ranCode = run.form.elements.code.value;
  const first = await request(run.formAction, { method: "POST", body: new URLSearchParams({ code: ranCode }) });
  if (mine !== latest) return;
  show(first);
  reveal(output);
  while (mine === latest && running()) {
    try {
      const answer = await request(running());
      complain();
      if (mine === latest) show(answer);
    } catch (error) {
      if (mine !== latest) return;
      complain(error.message);
      if (error instanceof Unanswered) await pause(2);
      else output.querySelector("[data-running]").remove();
    }
  }
  if (mine !== latest) return;
  stop.hidden = true;
  if (output.querySelector(".failure")) reveal(output);
}

if (run) {
  linkLines("#output", () => ranCode);
  // A submission's score takes the place of a finished run's output.
  document.addEventListener("swapped", ({ detail: form }) => {
    if (form?.dataset.swap === "result" && !running()) output.replaceChildren();
  });
  run.form.addEventListener("submit", async (event) => {
    if (event.submitter !== run) return;
    event.preventDefault();
    complain();
    run.ariaBusy = "true";
    const ended = start().catch((error) => complain(error.message));
    const mine = latest;
    await ended;
    if (mine === latest) run.ariaBusy = "false";
  });
  stop.addEventListener("click", () => {
    if (running()) request(`${running()}/stop`, { method: "POST" }).catch((error) => complain(error.message));
  });
}
