// The model answer opens only after the learner has written something, which is then locked.
import "/static/site.js"; // which has put back the kept words, and whether the model answer was shown

const words = document.querySelector("textarea[name=reply]");
const model = document.querySelector("details");
const shown = document.getElementById("shown");

function showModel() {
  words.readOnly = model.open = shown.checked = true;
  shown.dispatchEvent(new Event("input", { bubbles: true }));
  document.getElementById("model").focus();
}

if (shown?.checked) showModel();

words?.addEventListener("input", () => words.setCustomValidity(""));

model?.querySelector("summary").addEventListener("click", (event) => {
  event.preventDefault();
  words.setCustomValidity(words.value.trim() ? "" : words.dataset.blank);
  if (words.reportValidity()) showModel();
});

// A rating's key does nothing until the model answer has been seen.
model?.closest("form").addEventListener("submit", (event) => model.open || event.preventDefault());
