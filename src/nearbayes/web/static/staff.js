// Sends a staff form without leaving its page, so that a refusal keeps all that was typed or chosen.
import { SLOWEST_UPLOAD, complain, pause, request } from "./site.js";

function showRefusal(form, submitter, message) {
  const notice = Object.assign(document.createElement("p"), { className: "notice bad refused", role: "alert", textContent: message });
  (submitter?.closest(".row, .scroll") ?? form.lastElementChild).before(notice);
  notice.scrollIntoView({ block: "nearest" });
}

// What was typed into the page's other forms is put back once the page has loaded again. Their
// hidden fields go with it, so that it is saved only for the work and the marks that were seen.
const kept = `nearbayes/forms/${location.pathname}`;
const keptForms = [...document.querySelectorAll("form[data-act]:has([name^='was:'])")];

function keepOtherForms(sent) {
  const isEdited = (form) => [...form.querySelectorAll("[name^='was:']")].some((was) => form.elements[was.name.slice(4)].value !== was.value);
  const others = keptForms.filter((form) => form !== sent && isEdited(form));
  sessionStorage.setItem(kept, JSON.stringify(others.map((form) => [form.getAttribute("action"), [...new FormData(form)]])));
}

for (const [action, fields] of JSON.parse(sessionStorage.getItem(kept) ?? "[]")) {
  const form = keptForms.find((each) => each.getAttribute("action") === action);
  for (const [name, value] of fields) if (form?.elements[name]) form.elements[name].value = value;
}
sessionStorage.removeItem(kept);

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (!("act" in form.dataset) || event.defaultPrevented) return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  for (const old of document.querySelectorAll(".refused")) old.remove();
  const body = new FormData(form, submitter);
  const bytes = [...body.values()].reduce((sum, value) => sum + (value.size ?? 0), 0);
  const url = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  try {
    const { text } = await request(url, { method: "POST", body, extraSeconds: 30 + bytes / SLOWEST_UPLOAD });
    keepOtherForms(form);
    location.assign(JSON.parse(text).go);
  } catch (error) {
    showRefusal(form, submitter, error.message);
    form.ariaBusy = "false";
  }
});

// Back may bring the page as it was left.
addEventListener("pageshow", () => document.querySelectorAll("[data-act]").forEach((form) => (form.ariaBusy = "false")));

// While a job runs, replace only the list of jobs, so that the forms keep their values.
while (document.querySelector("#jobs .spinner")) {
  await pause(1);
  try {
    const { text } = await request(location.href);
    document.getElementById("jobs").replaceWith(new DOMParser().parseFromString(text, "text/html").getElementById("jobs"));
    complain();
  } catch (error) {
    complain(error.message);
  }
}
